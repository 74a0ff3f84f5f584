replies:
  - ListCollections: {CollectionSummaries: [{Id: abc123}]}
  - BatchGetCollection:
      CollectionDetails:
        - {Id: abc123, Arn: "arn:aws:aoss:us-east-1:123456789012:collection/abc123", Name: vectors, Status: ACTIVE, KmsKeyArn: 11111111-1111-1111-1111-111111111111, DeletionProtection: ENABLED}
  - BatchGetCollection:
      CollectionDetails: [{Id: abc123, Arn: "arn:aws:aoss:us-east-1:123456789012:collection/abc123", Name: vectors, Status: ACTIVE}]
    after: UpdateCollection
