moto: true
settings:
  fields: {KeyPolicy: Policy, ListKeyPolicies: Policy, PrimaryKeyArn: PrimaryKey}
  waived:
    BypassPolicyLockoutSafetyCheck: it is an option of one call
    PendingWindowInDays: it is an option of one call
    "*Rotation*": KMS keeps it while the key waits to be deleted
    GetPublicKey: KMS keeps it while the key waits to be deleted
    ListGrants: KMS keeps it while the key waits to be deleted
replies:
  - ListKeys: {Keys: [{KeyId: 11111111-1111-1111-1111-111111111111}]}
  - DescribeKey:
      KeyMetadata:
        KeyId: 11111111-1111-1111-1111-111111111111
        Arn: arn:aws:kms:us-east-1:123456789012:key/11111111-1111-1111-1111-111111111111
        AWSAccountId: "123456789012"
        KeyState: Enabled
        Enabled: true
    when: 11111111-1111
  - GetKeyPolicy:
      Policy: >-
        {"Statement": [{"Effect": "Allow", "Action": "kms:*",
        "Principal": {"AWS": ["arn:aws:iam::123456789012:role/app", "arn:aws:iam::123456789012:user/app-user"]}}]}
    when: 11111111-1111
