replies:
  - GetTriggers:
      Triggers: [{Name: nightly, State: ACTIVATED, Schedule: "cron(0 2 * * ? *)", Actions: [{JobName: nightly-load}, {CrawlerName: lake-crawler}]}]
