package aws

import (
	"slices"
	"testing"

	"unsnarl/graph"
)

// TestEveryKindIsWhollyDeclared is the part of conformance that needs no account.
func TestEveryKindIsWhollyDeclared(t *testing.T) {
	if len(Kinds()) < 90 {
		t.Errorf("only %d kinds can be deleted", len(Kinds()))
	}
	for name, k := range registry {
		info := k.info()
		gone, settled := k.watches()
		for fault, has := range map[string]bool{
			"has no noun":                          info.Noun == "",
			"cannot be listed":                     len(k.reads()) == 0,
			"cannot be deleted":                    len(k.writes(graph.Delete)) == 0 && name != graph.Unsupported,
			"takes time, and has no Watch":         info.Wait > 0 && gone == "",
			"settles, and has no Settle":           info.Settles && settled == "",
			"would be given up on before its Wait": info.Deadline > 0 && info.Deadline < 2*info.Wait,
			"is severable, and no attachment":      info.Severable && !info.Attachment,
		} {
			if has {
				t.Errorf("%s %s", name, fault)
			}
		}
		for _, other := range slices.Concat(info.Touches, k.within()) {
			if registry[other] == nil {
				t.Errorf("%s names the unknown kind %s", name, other)
			}
		}
	}
	for _, maker := range interfaceMakers {
		for _, name := range maker.kinds {
			if registry[name] == nil || !registry[name].info().Interfaces {
				t.Errorf("%s makes interfaces, and does not say so", name)
			}
		}
	}
}

func TestKebab(t *testing.T) {
	for name, want := range map[string]string{
		"DeleteDBInstance": "delete-db-instance", "FinalDBSnapshotIdentifier": "final-db-snapshot-identifier", "SecurityGroupRuleIds": "security-group-rule-ids",
		"OpenIDConnectProviderArn": "open-id-connect-provider-arn", "UUID": "uuid", "VPCId": "vpc-id", "DeleteSSHPublicKey": "delete-ssh-public-key",
	} {
		if got := kebab(name); got != want {
			t.Errorf("kebab(%s) = %s, want %s", name, got, want)
		}
	}
}
