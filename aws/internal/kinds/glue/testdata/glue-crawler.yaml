moto: true
replies:
  - GetCrawlers:
      Crawlers:
        - Name: lake-crawler
          State: RUNNING
          Role: service-role/app
          DatabaseName: lake
          Targets:
            S3Targets: [{Path: "s3://app-bucket/raw", EventQueueArn: "arn:aws:sqs:us-east-1:123456789012:app-jobs"}]
            JdbcTargets: [{ConnectionName: warehouse}]
            DynamoDBTargets: [{Path: app-table}]
  - GetCrawler: {Crawler: {State: READY}}
    after: StopCrawler
