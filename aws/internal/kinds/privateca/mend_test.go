package privateca_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/acmpca"
	"github.com/aws/aws-sdk-go-v2/service/acmpca/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const arn = "arn:aws:acm-pca:us-east-1:123456789012:certificate-authority/staff"

var order = IDs(arn).Allowing(graph.Data, graph.Breakage)

func authority(a *sim.Account) *types.CertificateAuthority {
	ca := &types.CertificateAuthority{Arn: new(arn), Status: "ACTIVE"}
	sim.Handle(a, func(*acmpca.ListCertificateAuthoritiesInput) (*acmpca.ListCertificateAuthoritiesOutput, error) {
		return &acmpca.ListCertificateAuthoritiesOutput{CertificateAuthorities: []types.CertificateAuthority{*ca}}, nil
	})
	sim.Handle(a, func(in *acmpca.UpdateCertificateAuthorityInput) (*acmpca.UpdateCertificateAuthorityOutput, error) {
		ca.Status = in.Status
		return nil, nil
	})
	sim.Handle(a, func(*acmpca.DeleteCertificateAuthorityInput) (*acmpca.DeleteCertificateAuthorityOutput, error) {
		ca.Status = "DELETED"
		return nil, nil
	})
	sim.Handle(a, func(*acmpca.RestoreCertificateAuthorityInput) (*acmpca.RestoreCertificateAuthorityOutput, error) {
		ca.Status = "DISABLED"
		return nil, nil
	})
	return ca
}

func TestAnAuthorityThatWasDisabledAndStayedIsEnabledAgain(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		ca := authority(a)
		a.Deny("acmpca:DeleteCertificateAuthority")
		name, _ := w.Record(w.Plan(order), w.Run)
		if r := w.Undo(name); len(r.Mended) != 1 || !r.Complete() || ca.Status != "ACTIVE" {
			t.Errorf("it is %s; the receipt is %+v", ca.Status, r)
		}
	})
}

func TestAnAuthorityComesBackWithItsKey(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		authority(a)
		if r := w.RoundTrip(order); !r.Complete() {
			t.Errorf("restored %+v", r.Restored)
		}
	})
}

func TestParkingAnAuthoritySavesNothing(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		authority(a)
		if plan := w.Plan(order.Parking(14)); len(plan.Steps) != 1 || plan.Monthly != 0 {
			t.Errorf("%d steps save $%v", len(plan.Steps), plan.Monthly)
		}
	})
}
