replies:
  - DescribeReplicationTasks:
      ReplicationTasks:
        - ReplicationTaskArn: arn:aws:dms:us-east-1:123456789012:task:COPY
          ReplicationTaskIdentifier: copy
          Status: running
          ReplicationInstanceArn: arn:aws:dms:us-east-1:123456789012:rep:MOVER
          SourceEndpointArn: arn:aws:dms:us-east-1:123456789012:endpoint:FROM
          TargetEndpointArn: arn:aws:dms:us-east-1:123456789012:endpoint:TO
  - DescribeReplicationTasks:
      ReplicationTasks: [{ReplicationTaskArn: "arn:aws:dms:us-east-1:123456789012:task:COPY", ReplicationTaskIdentifier: copy, Status: stopped}]
    after: StopReplicationTask
