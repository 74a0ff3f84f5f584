package kind

import "testing"

func TestKebabSpellsNamesAsTheCLIDoes(t *testing.T) {
	for name, want := range map[string]string{
		"DBInstanceIdentifier": "db-instance-identifier", "DeleteVpcEndpoints": "delete-vpc-endpoints", "DeleteWebACL": "delete-web-acl",
		"DeleteIPSet": "delete-ip-set", "KMSKeyId": "kms-key-id", "WebACLArn": "web-acl-arn", "DeleteDBProxy": "delete-db-proxy",
		"DeleteOpenIDConnectProvider": "delete-open-id-connect-provider", "DeleteClusterV2": "delete-cluster-v2",
	} {
		if Kebab(name) != want {
			t.Errorf("%s is spelt %s, want %s", name, Kebab(name), want)
		}
	}
}
