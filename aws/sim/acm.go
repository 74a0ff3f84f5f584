package sim

import (
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/aws/aws-sdk-go-v2/service/acm/types"
)

// Certificate makes an issued certificate with an RSA_2048 key.
func (a *Account) Certificate(domain string, tags Tags) string {
	return a.addCertificate(domain, types.KeyAlgorithmRsa2048, tags)
}

// ECCertificate makes a certificate with an elliptic-curve key, which ListCertificates hides unless asked.
func (a *Account) ECCertificate(domain string, tags Tags) string {
	return a.addCertificate(domain, types.KeyAlgorithmEcPrime256v1, tags)
}

func (a *Account) addCertificate(domain string, algorithm types.KeyAlgorithm, tags Tags) string {
	defer a.lock()()
	return a.add(&resource{kind: kCertificate, name: domain, class: string(algorithm), arn: a.arn("acm", "certificate/"+a.uuid())}, tags).id
}

func (a *Account) serveCertificates() {
	serve(a, a.listCertificates)
	serve(a, a.describeCertificate)
	serve(a, a.listCertificateTags)
	serve(a, func(in *acm.AddTagsToCertificateInput) (*acm.AddTagsToCertificateOutput, error) {
		return nil, a.retag(kCertificate, in.CertificateArn, fromACM(in.Tags), nil)
	})
	serve(a, func(in *acm.RemoveTagsFromCertificateInput) (*acm.RemoveTagsFromCertificateOutput, error) {
		return nil, a.retag(kCertificate, in.CertificateArn, nil, slices.Collect(maps.Keys(fromACM(in.Tags))))
	})
	serve(a, a.deleteCertificate)
}

// inUseBy lists a certificate's users. As in ACM, a load balancer stays listed for a while after its listener is deleted.
func (a *Account) inUseBy(certificate *resource) []string {
	var arns []string
	for _, user := range certificate.users {
		if user.live() || a.now.Sub(user.removed) < a.paced(CertificateRelease) {
			if user.kind == kListener {
				user = user.parent
			}
			arns = append(arns, user.arn)
		}
	}
	slices.Sort(arns)
	return slices.Compact(arns)
}

func (a *Account) listCertificates(in *acm.ListCertificatesInput) (*acm.ListCertificatesOutput, error) {
	shown := []types.KeyAlgorithm{types.KeyAlgorithmRsa1024, types.KeyAlgorithmRsa2048}
	if in.Includes != nil && len(in.Includes.KeyTypes) > 0 {
		shown = in.Includes.KeyTypes
	}
	rows, next := a.page(where(a.all(kCertificate), func(r *resource) bool {
		return slices.Contains(shown, types.KeyAlgorithm(r.class))
	}), in.NextToken)
	return &acm.ListCertificatesOutput{NextToken: next, CertificateSummaryList: each(rows, func(r *resource) types.CertificateSummary {
		return types.CertificateSummary{
			CertificateArn: r.ref(), DomainName: new(r.name), KeyAlgorithm: types.KeyAlgorithm(r.class), CreatedAt: new(r.created),
			Status: types.CertificateStatusIssued, Type: types.CertificateTypeAmazonIssued, InUse: new(len(a.inUseBy(r)) > 0),
		}
	})}, nil
}

func (a *Account) describeCertificate(in *acm.DescribeCertificateInput) (*acm.DescribeCertificateOutput, error) {
	r, err := a.find(kCertificate, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	return &acm.DescribeCertificateOutput{Certificate: &types.CertificateDetail{
		CertificateArn: r.ref(), DomainName: new(r.name), KeyAlgorithm: types.KeyAlgorithm(r.class), CreatedAt: new(r.created),
		Status: types.CertificateStatusIssued, Type: types.CertificateTypeAmazonIssued, InUseBy: a.inUseBy(r),
		DomainValidationOptions: each(r.many(kRecord), func(proof *resource) types.DomainValidation {
			return types.DomainValidation{DomainName: new(r.name), ValidationMethod: types.ValidationMethodDns,
				ResourceRecord: &types.ResourceRecord{
					Name: proof.record.Name, Type: types.RecordTypeCname, Value: proof.record.ResourceRecords[0].Value,
				}}
		}),
	}}, nil
}

func (a *Account) listCertificateTags(in *acm.ListTagsForCertificateInput) (*acm.ListTagsForCertificateOutput, error) {
	r, err := a.find(kCertificate, in.CertificateArn)
	if err != nil {
		return nil, err
	}
	return &acm.ListTagsForCertificateOutput{Tags: pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })}, nil
}

func fromACM(tags []types.Tag) Tags {
	return tagsFrom(tags, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
}

func (a *Account) deleteCertificate(in *acm.DeleteCertificateInput) (*acm.DeleteCertificateOutput, error) {
	return nil, a.destroy(kCertificate, in.CertificateArn, func(r *resource) error {
		if len(a.inUseBy(r)) > 0 {
			return refuse("ResourceInUseException", "Certificate %s in account %s is in use.", r.id, r.owner)
		}
		return nil
	})
}
