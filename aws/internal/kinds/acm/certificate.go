package acm

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type certificate = types.CertificateDetail

// listed asks for every key type and origin. By default ACM lists only RSA 1024 and 2048 certificates, and none issued through ACME.
func listed(roots ...types.RootHierarchyType) kind.Source[certificate] {
	in := &acm.ListCertificatesInput{MaxItems: new(int32(1000)), Includes: &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()},
		CertificateKeyPairOrigins: types.CertificateKeyPairOrigin("").Values(), RootHierarchyTypes: roots}
	return kind.ListBy((*acm.Client).ListCertificates, in, func(out *acm.ListCertificatesOutput) []certificate {
		return val.Map(out.CertificateSummaryList, func(c types.CertificateSummary) certificate {
			return certificate{CertificateArn: c.CertificateArn, DomainName: c.DomainName}
		})
	})
}

// ACM lists certificates under the N2 roots only in a call that asks for those roots alone.
var summaries = kind.Join(listed(), listed(types.RootHierarchyTypeN2AmazonManaged, types.RootHierarchyTypeN2Sfg2AmazonManaged),
	func(usual, others []certificate) []certificate {
		byARN := val.Index(slices.Concat(usual, others), func(c certificate) *string { return c.CertificateArn })
		return val.Map(slices.Sorted(maps.Keys(byARN)), func(arn string) certificate { return byARN[arn] })
	})

func arnOf(c certificate) string { return val.Str(c.CertificateArn) }

var _ = kind.Register(kind.Spec[certificate]{
	Kind:  graph.Kind{Name: "certificate", Noun: "certificate", Supports: true, Indexed: true, Settles: true, Deadline: 20 * time.Minute},
	Known: kind.Known{ARNs: "acm:certificate", Terraform: "aws_acm_certificate", Stack: "AWS::CertificateManager::Certificate"},
	List: kind.Each(summaries, (*acm.Client).DescribeCertificate,
		func(c certificate) *acm.DescribeCertificateInput {
			return &acm.DescribeCertificateInput{CertificateArn: c.CertificateArn}
		},
		func(_ certificate, out *acm.DescribeCertificateOutput) []certificate { return val.One(out.Certificate) }),
	Find:    kind.Under(summaries, func(c certificate) certificate { return c }),
	Names:   summaries,
	Holders: kind.HoldersUnder[certificate](summaries, arnOf, nil, map[ref.Kind]kind.ParentsOf{ref.DNSRecord: mayBeRenewedThrough}),
	Tags:    kind.TagsByID((*acm.Client).ListTagsForCertificate, "CertificateArn"),
	// These are its users.
	Provenance: []string{"InUseBy"},
	Describe:   describeCertificate,
	Price:      kind.Free[certificate],
	Links: kind.All(
		kind.Uses(ref.DNSRecord, "DomainValidationOptions", "{a} is renewed through {b}", validationRecords, kind.Loose, kind.SweepsB),
		kind.Uses(ref.PrivateCA, "CertificateAuthorityArn", "{a} is renewed by {b}", func(c certificate) []string {
			return val.One(c.CertificateAuthorityArn)
		}),
	),
	Delete: kind.Do((*acm.Client).DeleteCertificate, func(c certificate) *acm.DeleteCertificateInput {
		return &acm.DeleteCertificateInput{CertificateArn: c.CertificateArn}
	}),
	Retag: kind.RetagWith(
		(*acm.Client).AddTagsToCertificate, func(r *graph.Resource, tags map[string]string) *acm.AddTagsToCertificateInput {
			tag := func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }
			return &acm.AddTagsToCertificateInput{CertificateArn: &r.ID, Tags: kind.TagList(tags, tag)}
		},
		(*acm.Client).RemoveTagsFromCertificate, func(r *graph.Resource, keys []string) *acm.RemoveTagsFromCertificateInput {
			tags := val.Map(keys, func(key string) types.Tag { return types.Tag{Key: &key} })
			return &acm.RemoveTagsFromCertificateInput{CertificateArn: &r.ID, Tags: tags}
		}),
	Settle: "acm describe-certificate --certificate-arn {id} --query Certificate.InUseBy",
})

func validationRecords(c certificate) []string {
	return val.Union(val.Flat(c.DomainValidationOptions, func(v types.DomainValidation) []string {
		return val.Map(val.One(v.ResourceRecord), func(r types.ResourceRecord) string { return ref.RecordNamed(ref.DNSName(r.Name)) })
	}))
}

// mayBeRenewedThrough returns every certificate if a record can be for validation, and otherwise none.
// The name of such a record starts with an underscore, and a record's id is ZONE/NAME/TYPE.
func mayBeRenewedThrough(l *kind.Look, records []string) ([]string, error) {
	if !slices.ContainsFunc(records, func(id string) bool { return strings.Contains(id, "/_") }) {
		return nil, nil
	}
	all, err := kind.Fetch(l, summaries)
	return val.Map(all, arnOf), err
}

// linkedUsers are the services whose resources declare their own links to a certificate. ACM's list lags behind them,
// and for an API's or a user pool's domain it names a load balancer or a distribution in one of AWS's own accounts.
var linkedUsers = []string{"elasticloadbalancing", "apigateway", "cloudfront"}

func describeCertificate(d *kind.Draft, c certificate) {
	d.ID, d.ARN, d.Name = val.Str(c.CertificateArn), val.Str(c.CertificateArn), val.Str(c.DomainName)
	d.Created, d.Busy = val.Of(cmp.Or(c.CreatedAt, c.ImportedAt)), strings.Join(c.InUseBy, ", ")
	d.Fact("status", strings.ToLower(string(c.Status)))
	d.Fact("type", strings.ToLower(string(c.Type)))
	if c.NotAfter != nil {
		d.Fact("expires", c.NotAfter.UTC().Format(time.DateOnly))
	}
	for _, user := range c.InUseBy {
		arn, _ := names.ParseARN(user)
		if !slices.Contains(linkedUsers, arn.Service) {
			d.HeldBy(user, arn.Service, "it is in use by "+user+", which unsnarl cannot delete",
				kind.ByHand("give that another certificate or delete it, through "+arn.Service))
		}
	}
	if slices.ContainsFunc(c.InUseBy, func(user string) bool { return !strings.Contains(user, ":"+d.Account+":") }) {
		d.Note("a user in another account is AWS's own, for a custom domain of API Gateway or Cognito; " +
			"if it is still there a day after that domain has gone, only AWS Support can remove it")
	}
	switch {
	case c.CertificateKeyPairOrigin == types.CertificateKeyPairOriginAcme:
		d.Default, d.Locked = true, "it was issued through ACME, and only ACM deletes those, a year after they expire"
	case c.ManagedBy != "":
		d.Default = true
	case len(c.InUseBy) > 0:
	case c.Status == types.CertificateStatusFailed, c.Status == types.CertificateStatusValidationTimedOut:
		d.Orphan("it was never issued, and can no longer be")
	default:
		d.Suspect("nothing in AWS uses it", "it may have been exported, or a template may name it")
		d.OrphanRule.Period = graph.ActivityPeriod
	}
}
