replies:
  - GetResources:
      ResourceTagMappingList:
        - ResourceARN: arn:aws:gamelift:us-east-1:123456789012:fleet/fleet-1
          Tags: [{Key: team, Value: games}]
