package kms_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const keyID = "22222222-2222-2222-2222-222222222222"

// modelledKey is a key whose policy names a role. KMS shows that by its unique id once it has been deleted.
type modelledKey struct {
	state  types.KeyState
	policy string
	// enabledWith is the policy that it had when it was last enabled.
	enabledWith string
}

func keyOf(a *sim.Account, role *graph.Node) *modelledKey {
	k := &modelledKey{state: types.KeyStateEnabled, policy: fmt.Sprintf(`{"Statement": [
		{"Effect": "Allow", "Action": "kms:*", "Principal": {"AWS": "*"}},
		{"Effect": "Deny", "Action": "kms:Decrypt", "Principal": {"AWS": %q}}]}`, role.ARN)}
	a.OnCall(func(call sim.Call) {
		if call.Name == "iam:DeleteRole" {
			k.policy = strings.ReplaceAll(k.policy, role.ARN, role.Version)
		}
	})
	sim.Handle(a, func(*kms.ListKeysInput) (*kms.ListKeysOutput, error) {
		return &kms.ListKeysOutput{Keys: []types.KeyListEntry{{KeyId: new(keyID)}}}, nil
	})
	sim.Handle(a, func(*kms.DescribeKeyInput) (*kms.DescribeKeyOutput, error) {
		return &kms.DescribeKeyOutput{KeyMetadata: &types.KeyMetadata{KeyId: new(keyID), CreationDate: &role.Created, KeyState: k.state,
			Enabled: k.state == types.KeyStateEnabled}}, nil
	})
	sim.Handle(a, func(*kms.GetKeyPolicyInput) (*kms.GetKeyPolicyOutput, error) {
		return &kms.GetKeyPolicyOutput{Policy: new(k.policy)}, nil
	})
	sim.Handle(a, func(in *kms.PutKeyPolicyInput) (*kms.PutKeyPolicyOutput, error) {
		k.policy = val.Str(in.Policy)
		return nil, nil
	})
	sim.Handle(a, func(*kms.ScheduleKeyDeletionInput) (*kms.ScheduleKeyDeletionOutput, error) {
		k.state = types.KeyStatePendingDeletion
		return nil, nil
	})
	sim.Handle(a, func(*kms.CancelKeyDeletionInput) (*kms.CancelKeyDeletionOutput, error) {
		if k.state != types.KeyStatePendingDeletion {
			return nil, sim.Refuse("KMSInvalidStateException", "It is not pending deletion.")
		}
		k.state = types.KeyStateDisabled
		return nil, nil
	})
	sim.Handle(a, func(*kms.EnableKeyInput) (*kms.EnableKeyOutput, error) {
		k.state, k.enabledWith = types.KeyStateEnabled, k.policy
		return nil, nil
	})
	return k
}

func TestARecoveredKeyIsEnabledOnlyOnceItKnowsItsRestoredRole(t *testing.T) {
	for _, lost := range []float64{0, 0.5} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
			role := a.Role("intern", nil)
			k := keyOf(a, w.Find(w.Scan(), role))
			before := k.policy
			run, _ := w.Record(w.Plan(IDs(role, keyID).Allowing(graph.Data)), w.Run)
			a.SetChaos(sim.Chaos{LostReply: lost})
			w.Undo(run)
			a.SetChaos(sim.Chaos{})
			if receipt := w.Undo(run); k.enabledWith != before || !receipt.Complete() {
				t.Errorf("it was enabled with %q: %+v", k.enabledWith, receipt)
			}
		})
	}
}

func TestARecoveredKeyDoesNotAdoptAStrangerOfTheSameName(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		role := a.Role("intern", nil)
		k := keyOf(a, w.Find(w.Scan(), role))
		run, _ := w.Record(w.Plan(IDs(role, keyID).Allowing(graph.Data)), w.Run)
		a.Role("intern", nil)
		receipt := w.Undo(run)
		if len(receipt.Restored) != 1 || !strings.Contains(receipt.Restored[0].Lacks, "its Policy") || strings.Contains(k.policy, "intern") {
			t.Errorf("its policy is %s: %+v", k.policy, receipt)
		}
	})
}

func TestTheReviewNamesAKeyThatWouldNotKnowARestoredRole(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		role := a.Role("intern", nil)
		keyOf(a, w.Find(w.Scan(), role))
		if s := w.Plan(IDs(role)).Steps[0]; s.Reversal == graph.Undoable || !strings.Contains(s.Strands, keyID) {
			t.Errorf("the review says %+v", s.Promise)
		}
	})
}
