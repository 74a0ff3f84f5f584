replies:
  - ListFirewallPolicies: {FirewallPolicies: [{Arn: "arn:aws:network-firewall:us-east-1:123456789012:firewall-policy/strict"}]}
  - DescribeFirewallPolicy:
      FirewallPolicyResponse:
        FirewallPolicyArn: arn:aws:network-firewall:us-east-1:123456789012:firewall-policy/strict
        FirewallPolicyName: strict
        NumberOfAssociations: 1
        EncryptionConfiguration: {KeyId: 11111111-1111-1111-1111-111111111111}
