moto: true
settings:
  fields: {Enabled: State, FunctionName: FunctionArn}
  waived:
    GetEventSourceMapping: it answers what the listing does
    GetResourcePolicy: only a function has one
replies:
  - ListEventSourceMappings:
      EventSourceMappings:
        - UUID: 22222222-2222-2222-2222-222222222221
          EventSourceMappingArn: arn:aws:lambda:us-east-1:123456789012:event-source-mapping:22222222-2222-2222-2222-222222222221
          FunctionArn: arn:aws:lambda:us-east-1:123456789012:function:app-function
          EventSourceArn: arn:aws:sqs:us-east-1:123456789012:app-jobs
          State: Enabled
        - UUID: 22222222-2222-2222-2222-222222222222
          FunctionArn: arn:aws:lambda:us-east-1:123456789012:function:app-function
          State: Enabled
          KMSKeyArn: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
          DestinationConfig: {OnFailure: {Destination: "arn:aws:sqs:us-east-1:123456789012:app-failed"}}
          SourceAccessConfigurations:
            - {Type: VPC_SUBNET, URI: "subnet:subnet-00000001"}
            - {Type: VPC_SECURITY_GROUP, URI: "security_group:sg-00000001"}
            - {Type: BASIC_AUTH, URI: "arn:aws:secretsmanager:us-east-1:123456789012:secret:app-secret-AbCdEf"}
