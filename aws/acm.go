package aws

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"

	"unsnarl/graph"
)

// Unless every key type is asked for, ACM lists only RSA 1024 and 2048.
var certificateARNs = listBy((*acm.Client).ListCertificates,
	&acm.ListCertificatesInput{MaxItems: new(int32(1000)), Includes: &types.Filters{KeyTypes: types.KeyAlgorithm("").Values()}},
	func(out *acm.ListCertificatesOutput) []*string {
		return mapped(out.CertificateSummaryList, func(c types.CertificateSummary) *string { return c.CertificateArn })
	})

var _ = register(kind[types.CertificateDetail]{
	Kind: graph.Kind{Name: "certificate", Noun: "certificate", Indexed: true, Settles: true, Deadline: 20 * time.Minute},
	List: each(certificateARNs, (*acm.Client).DescribeCertificate,
		func(arn *string) *acm.DescribeCertificateInput {
			return &acm.DescribeCertificateInput{CertificateArn: arn}
		},
		func(_ *string, out *acm.DescribeCertificateOutput) []types.CertificateDetail {
			return single(out.Certificate)
		}),
	Find: under(certificateARNs, func(c types.CertificateDetail) *string { return c.CertificateArn }),
	Tags: tagsFrom((*acm.Client).ListTagsForCertificate, func(r *graph.Resource) *acm.ListTagsForCertificateInput {
		return &acm.ListTagsForCertificateInput{CertificateArn: &r.ID}
	}),
	Describe: func(d *draft, c types.CertificateDetail) {
		d.ID, d.ARN, d.Name, d.Created = str(c.CertificateArn), str(c.CertificateArn), str(c.DomainName), val(cmp.Or(c.CreatedAt, c.ImportedAt))
		d.Busy = strings.Join(c.InUseBy, ", ")
		for _, user := range c.InUseBy {
			// Load balancers and API domains declare their own links, and this list lags behind them.
			if parsed, _ := arn.Parse(user); parsed.Service != "elasticloadbalancing" && parsed.Service != "apigateway" {
				d.heldBy(user, parsed.Service, "it is in use by "+user+", which unsnarl cannot delete")
			}
		}
	},
	Delete: writes(do((*acm.Client).DeleteCertificate, func(c types.CertificateDetail) *acm.DeleteCertificateInput {
		return &acm.DeleteCertificateInput{CertificateArn: c.CertificateArn}
	})),
	Settle: "acm describe-certificate --certificate-arn {id} --query Certificate.InUseBy",
})
