moto: true
replies:
  - GetJobs:
      Jobs:
        - Name: nightly-load
          Role: app
          Command: {ScriptLocation: "s3://app-bucket/load.py"}
          Connections: {Connections: [warehouse]}
          DefaultArguments: {--table: app-table}
  - GetJobRuns: {JobRuns: [{JobRunState: SUCCEEDED, StartedOn: "2020-01-01T00:00:00Z"}]}
