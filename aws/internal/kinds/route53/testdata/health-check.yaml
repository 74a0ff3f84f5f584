moto: true
settings:
  waived:
    HealthCheckTags: they are its tags, which are put back and compared
    GetHealthCheck: the listing has all that it returns
    GetHealthCheckStatus: it is what the checkers see now
    GetHealthCheckLastFailureReason: it is what the checkers saw
replies:
  - ListHealthChecks:
      HealthChecks:
        - &check
          Id: 33333333-3333-3333-3333-333333333331
          HealthCheckConfig: {Type: CLOUDWATCH_METRIC, AlarmIdentifier: {Name: app-alarm, Region: us-east-1}}
        - Id: 33333333-3333-3333-3333-333333333332
          HealthCheckConfig: {Type: CALCULATED, ChildHealthChecks: [33333333-3333-3333-3333-333333333331]}
        - {Id: 33333333-3333-3333-3333-333333333333, HealthCheckConfig: {Type: TCP, IPAddress: 192.0.2.1}}
  - CreateHealthCheck: {HealthCheck: *check}
