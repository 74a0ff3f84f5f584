package secrets_test

import (
	"maps"
	"strings"
	"testing"

	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const arn = "arn:aws:secretsmanager:us-east-1:123456789012:secret:signing-AbCdEf"

func TestASecretThatStayedGetsItsReplicasBackUnderTheirKeys(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		keys := map[string]string{"eu-west-1": "alias/ireland", "eu-north-1": "alias/sweden"}
		before := maps.Clone(keys)
		sim.Handle(a, func(*secrets.ListSecretsInput) (*secrets.ListSecretsOutput, error) {
			entry := types.SecretListEntry{ARN: new(arn), Name: new("signing"), PrimaryRegion: val.When(len(keys) > 0, "us-east-1")}
			return &secrets.ListSecretsOutput{SecretList: []types.SecretListEntry{entry}}, nil
		})
		sim.Handle(a, func(*secrets.DescribeSecretInput) (*secrets.DescribeSecretOutput, error) {
			out := &secrets.DescribeSecretOutput{}
			for region, key := range keys {
				out.ReplicationStatus = append(out.ReplicationStatus, types.ReplicationStatusType{Region: &region, KmsKeyId: &key})
			}
			return out, nil
		})
		sim.Handle(a, func(*secrets.RemoveRegionsFromReplicationInput) (*secrets.RemoveRegionsFromReplicationOutput, error) {
			clear(keys)
			return nil, nil
		})
		sim.Handle(a, func(in *secrets.ReplicateSecretToRegionsInput) (*secrets.ReplicateSecretToRegionsOutput, error) {
			for _, replica := range in.AddReplicaRegions {
				keys[*replica.Region] = val.Str(replica.KmsKeyId)
			}
			return nil, nil
		})
		a.Deny("secretsmanager:DeleteSecret")
		run, _ := w.Record(w.Plan(IDs(arn).Allowing(graph.Data, graph.Breakage)), w.Run)
		left := len(keys)
		if receipt := w.Undo(run); left > 0 || len(receipt.Mended) != 1 || !maps.Equal(keys, before) {
			t.Errorf("the delete left %d replicas, and the undo %v: %+v", left, keys, receipt)
		}
	})
}

func TestTheReviewNamesASecretWhosePolicyAnUndoCouldNotMend(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.Handle(a, func(*secrets.ListSecretsInput) (*secrets.ListSecretsOutput, error) {
			return &secrets.ListSecretsOutput{SecretList: []types.SecretListEntry{{ARN: new(arn), Name: new("signing")}}}, nil
		})
		both := IDs(arn, a.Role("signer", nil)).Allowing(graph.Data)
		warns := func() bool {
			return strings.Contains(strings.Join(w.Plan(both).Warnings, " "), "whose policies were not read")
		}
		whileReadable := warns()
		a.Deny("secretsmanager:GetResourcePolicy")
		if whileReadable || !warns() {
			t.Errorf("it warns while the policy can be read: %t; and once it cannot: %t", whileReadable, warns())
		}
	})
}
