moto: true
replies:
  - DescribeFlowLogs:
      FlowLogs:
        - FlowLogId: fl-00000001
          ResourceId: vpc-00000001
          TrafficType: REJECT
          LogDestinationType: cloud-watch-logs
          LogGroupName: /app/log
          DeliverLogsPermissionArn: "arn:aws:iam::123456789012:role/app"
        - {FlowLogId: fl-00000002, ResourceId: subnet-00000001, LogDestinationType: s3, LogDestination: "arn:aws:s3:::app-bucket/flows"}
  - CreateFlowLogs: {FlowLogIds: [fl-00000001]}
