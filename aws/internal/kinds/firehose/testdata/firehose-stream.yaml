moto: true
replies:
  - ListDeliveryStreams: {DeliveryStreamNames: [app-hose]}
  - DescribeDeliveryStream:
      DeliveryStreamDescription:
        DeliveryStreamName: app-hose
        DeliveryStreamARN: arn:aws:firehose:us-east-1:123456789012:deliverystream/app-hose
        DeliveryStreamStatus: ACTIVE
        DeliveryStreamType: KinesisStreamAsSource
        DeliveryStreamEncryptionConfiguration: {KeyARN: 11111111-1111-1111-1111-111111111111}
        Source:
          DatabaseSourceDescription:
            DatabaseSourceVPCConfiguration: {VpcEndpointServiceName: com.amazonaws.vpce.us-east-1.vpce-svc-00000001}
            DatabaseSourceAuthenticationConfiguration:
              SecretsManagerConfiguration: {SecretARN: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}
          KinesisStreamSourceDescription:
            KinesisStreamARN: arn:aws:kinesis:us-east-1:123456789012:stream/app-stream
            RoleARN: arn:aws:iam::123456789012:role/app
        Destinations:
          - ExtendedS3DestinationDescription:
              BucketARN: arn:aws:s3:::app-bucket
              RoleARN: arn:aws:iam::123456789012:role/app
              CloudWatchLoggingOptions: {LogGroupName: /app/log}
              EncryptionConfiguration: {KMSEncryptionConfig: {AWSKMSKeyARN: 11111111-1111-1111-1111-111111111111}}
              DataFormatConversionConfiguration: {SchemaConfiguration: {DatabaseName: lake}}
              ProcessingConfiguration:
                Processors:
                  - Parameters: [{ParameterName: LambdaArn, ParameterValue: "arn:aws:lambda:us-east-1:123456789012:function:app-function:$LATEST"}]
            AmazonopensearchserviceDestinationDescription:
              VpcConfigurationDescription: {SubnetIds: [subnet-00000001], SecurityGroupIds: [sg-00000001]}
            SplunkDestinationDescription:
              SecretsManagerConfiguration: {SecretARN: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}
