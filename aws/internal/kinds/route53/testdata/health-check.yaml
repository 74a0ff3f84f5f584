moto: true
replies:
  - ListHealthChecks:
      HealthChecks:
        - &check
          Id: 33333333-3333-3333-3333-333333333331
          HealthCheckConfig: {Type: CLOUDWATCH_METRIC, AlarmIdentifier: {Name: app-alarm, Region: us-east-1}}
        - Id: 33333333-3333-3333-3333-333333333332
          HealthCheckConfig: {Type: CALCULATED, ChildHealthChecks: [33333333-3333-3333-3333-333333333331]}
  - CreateHealthCheck: {HealthCheck: *check}
