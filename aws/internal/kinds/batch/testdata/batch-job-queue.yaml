moto: true
settings:
  waived: {GetJobQueueSnapshot: it shows the jobs that are waiting}
replies:
  - DescribeJobQueues:
      JobQueues:
        - JobQueueName: reports
          JobQueueArn: arn:aws:batch:us-east-1:123456789012:job-queue/reports
          State: ENABLED
          Status: VALID
          Priority: 5
          ComputeEnvironmentOrder: [{Order: 1, ComputeEnvironment: "arn:aws:batch:us-east-1:123456789012:compute-environment/workers"}]
