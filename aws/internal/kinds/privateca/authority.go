package privateca

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/acmpca"
	"github.com/aws/aws-sdk-go-v2/service/acmpca/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type authority = types.CertificateAuthority

const (
	priceGeneral, priceShortLived = 400, 50

	// recoveryDays is the longest restore period that AWS offers.
	recoveryDays = 30
)

var _ = kind.Register(kind.Spec[authority]{
	Kind: graph.Kind{Name: "private-ca", Noun: "private certificate authority", Landmark: true, Indexed: true,
		Recovers: true, BilledWhileOff: true},
	Known: kind.Known{
		ARNs: "acm-pca:certificate-authority/*", Terraform: "aws_acmpca_certificate_authority", Stack: "AWS::ACMPCA::CertificateAuthority",
	},
	List: kind.List[authority]((*acmpca.Client).ListCertificateAuthorities, &acmpca.ListCertificateAuthoritiesInput{}),
	Tags: kind.TagsByARN((*acmpca.Client).ListTags, "CertificateAuthorityArn"),
	Policy: kind.Searched((*acmpca.Client).GetPolicy, func(a authority) *acmpca.GetPolicyInput {
		return &acmpca.GetPolicyInput{ResourceArn: a.Arn}
	}),
	Describe: func(d *kind.Draft, a authority) {
		d.ID, d.ARN, d.Created = val.Str(a.Arn), val.Str(a.Arn), val.Of(a.CreatedAt)
		d.Name = val.Str(val.Of(val.Of(a.CertificateAuthorityConfiguration).Subject).CommonName)
		d.State(string(a.Status), "DELETED", "")
		d.Owner(a.OwnerAccount)
		d.Fact("type", strings.ToLower(string(a.Type)))
		d.Running = a.Status == types.CertificateAuthorityStatusActive
		// A disabled authority may still matter: a root is often kept disabled while its subordinates issue certificates.
		if d.Running || a.Status == types.CertificateAuthorityStatusDisabled {
			d.Breaks = "whatever certificates and authorities it has issued"
		}
		if why := idle[a.Status]; why != "" {
			d.Suspect(why, "someone may still need its private key")
			d.OrphanRule.Period = graph.ActivityPeriod
		}
		if !recoverable(a) {
			d.ForGood = "AWS removes at once an authority that was never finished"
			return
		}
		d.Data = "its private key"
		d.Note("it can be restored for %d days, and is billed for them if it is", recoveryDays)
	},
	Price: func(a authority) kind.Cost {
		if a.UsageMode == types.CertificateAuthorityUsageModeShortLivedCertificate {
			return kind.Charged("ShortLivedCertificatePrivateCA", 1, priceShortLived)
		}
		return kind.Cost{USD: priceGeneral}
	},
	Billed: kind.Billed(kind.Months("PaidPrivateCA", ""), kind.Months("ShortLivedCertificatePrivateCA", ""),
		kind.Traffic("*CertificatesIssued"), kind.Traffic("OCSP*")),
	Links: kind.Uses(ref.S3Bucket, "CrlConfiguration.S3BucketName", "{a} publishes its revocations in {b}", func(a authority) []string {
		return val.Strs(val.Of(val.Of(a.RevocationConfiguration).CrlConfiguration).S3BucketName)
	}),
	Delete: kind.Writes(setStatus(types.CertificateAuthorityStatusDisabled),
		kind.Do((*acmpca.Client).DeleteCertificateAuthority, func(a authority) *acmpca.DeleteCertificateAuthorityInput {
			days := val.When(recoverable(a), int32(recoveryDays))
			return &acmpca.DeleteCertificateAuthorityInput{CertificateAuthorityArn: a.Arn, PermanentDeletionTimeInDays: days}
		})),
	Restore: kind.Restore[authority]{Calls: kind.Writes(
		kind.Do((*acmpca.Client).RestoreCertificateAuthority, func(a authority) *acmpca.RestoreCertificateAuthorityInput {
			return &acmpca.RestoreCertificateAuthorityInput{CertificateAuthorityArn: a.Arn}
		}),
		kind.Do((*acmpca.Client).UpdateCertificateAuthority, func(a authority) *acmpca.UpdateCertificateAuthorityInput {
			return val.When(a.Status == types.CertificateAuthorityStatusActive, acmpca.UpdateCertificateAuthorityInput{
				CertificateAuthorityArn: a.Arn, Status: a.Status, RevocationConfiguration: a.RevocationConfiguration,
			})
		}))},
	Mend: kind.Mend[authority]{Calls: kind.Compared((*acmpca.Client).UpdateCertificateAuthority,
		func(was, now authority) []acmpca.UpdateCertificateAuthorityInput {
			disabled := was.Status == types.CertificateAuthorityStatusActive && now.Status == types.CertificateAuthorityStatusDisabled
			return val.One(val.When(disabled, acmpca.UpdateCertificateAuthorityInput{CertificateAuthorityArn: was.Arn, Status: was.Status}))
		})},
	Park: kind.Switch[authority]{Off: setStatus(types.CertificateAuthorityStatusDisabled),
		On: setStatus(types.CertificateAuthorityStatusActive)},
	Retag: kind.RetagWith(
		(*acmpca.Client).TagCertificateAuthority, func(r *graph.Resource, tags map[string]string) *acmpca.TagCertificateAuthorityInput {
			tag := func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }
			return &acmpca.TagCertificateAuthorityInput{CertificateAuthorityArn: &r.ARN, Tags: kind.TagList(tags, tag)}
		},
		(*acmpca.Client).UntagCertificateAuthority, func(r *graph.Resource, keys []string) *acmpca.UntagCertificateAuthorityInput {
			tags := val.Map(keys, func(key string) types.Tag { return types.Tag{Key: &key} })
			return &acmpca.UntagCertificateAuthorityInput{CertificateAuthorityArn: &r.ARN, Tags: tags}
		}),
})

// idle says why an authority issues nothing.
var idle = map[types.CertificateAuthorityStatus]string{
	types.CertificateAuthorityStatusDisabled:           "it is disabled, and still billed",
	types.CertificateAuthorityStatusExpired:            "its certificate has expired",
	types.CertificateAuthorityStatusPendingCertificate: "it was never given a certificate",
	types.CertificateAuthorityStatusFailed:             "AWS failed to create it",
}

func recoverable(a authority) bool {
	return a.Status != types.CertificateAuthorityStatusCreating && a.Status != types.CertificateAuthorityStatusFailed
}

// setStatus makes no call for an authority that was not active to begin with.
func setStatus(status types.CertificateAuthorityStatus) kind.Write[authority] {
	return kind.Do((*acmpca.Client).UpdateCertificateAuthority, func(a authority) *acmpca.UpdateCertificateAuthorityInput {
		return val.When(a.Status == types.CertificateAuthorityStatusActive,
			acmpca.UpdateCertificateAuthorityInput{CertificateAuthorityArn: a.Arn, Status: status})
	})
}
