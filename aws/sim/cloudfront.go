package sim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	r53 "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// staticSite builds the site of a campaign that has ended. Only its bucket, certificate and distribution could be tagged.
func (a *Account) staticSite(zone string) {
	const host = "spring-sale.example.com"
	tags := Tags{"stack": "spring-sale", "owner": "marketing"}
	bucket, certificate := a.Bucket("spring-sale-site", 24, tags), a.Certificate(host, tags)
	validation := a.Record(zone, "_5d41402abc4b2a76."+host, "CNAME", "_7d793037a0760186.acm-validations.aws.")

	defer a.lock()()
	a.must(certificate, kCertificate).link(a.must(validation, kRecord))
	control := a.add(a.newAccessControl("spring-sale-site"), nil)
	site := a.add(a.newDistribution(host), tags, control, a.must(bucket, kBucket), a.must(certificate, kCertificate))
	for _, recordType := range []r53.RRType{r53.RRTypeA, r53.RRTypeAaaa} {
		a.addRecord(a.must(zone, kZone), r53.ResourceRecordSet{Name: new(host), Type: recordType,
			AliasTarget: &r53.AliasTarget{DNSName: new(dnsName(site.address)), HostedZoneId: new("Z2FDTNDATAQYW2")}})
	}
}

// Distribution makes an enabled distribution that serves a bucket.
func (a *Account) Distribution(host, bucket string) string {
	defer a.lock()()
	return a.add(a.newDistribution(host), nil, a.must(bucket, kBucket)).id
}

func (a *Account) newDistribution(host string) *resource {
	id := "E" + strings.ToUpper(a.hex(13))
	return &resource{kind: kDistribution, id: id, arn: a.globalARN("cloudfront", a.opts.AccountID, "distribution/"+id), name: host,
		address: "d" + a.hex(13) + ".cloudfront.net", state: "Deployed", load: idle}
}

func (a *Account) newAccessControl(name string) *resource {
	return &resource{kind: kAccessControl, id: "E" + strings.ToUpper(a.hex(13)), name: name}
}

// etag changes with each update. A distribution's size field counts its updates.
func (r *resource) etag() *string { return new(fmt.Sprintf("E%dV%d", r.serial, r.size)) }

func checkETag(r *resource, given *string) error {
	if text(given) != *r.etag() {
		return refuse("PreconditionFailed", "The precondition in one or more of the request fields evaluated to false.")
	}
	return nil
}

func (a *Account) distributionConfig(r *resource) *types.DistributionConfig {
	origin := types.Origin{Id: new("site"), DomainName: new(r.one(kBucket).id + ".s3." + a.opts.Region + ".amazonaws.com"),
		OriginAccessControlId: r.one(kAccessControl).ref()}
	return &types.DistributionConfig{
		CallerReference: r.ref(), Comment: new(""), Enabled: new(!r.disabled),
		Aliases:              &types.Aliases{Quantity: new(int32(1)), Items: []string{r.name}},
		Origins:              &types.Origins{Quantity: new(int32(1)), Items: []types.Origin{origin}},
		DefaultCacheBehavior: &types.DefaultCacheBehavior{TargetOriginId: origin.Id, ViewerProtocolPolicy: types.ViewerProtocolPolicyHttpsOnly},
		ViewerCertificate:    &types.ViewerCertificate{ACMCertificateArn: r.one(kCertificate).ref()},
	}
}

func (a *Account) serveDistributions() {
	serve(a, a.listDistributions)
	serve(a, a.updateDistribution)
	serve(a, a.deleteDistribution)
	serve(a, func(in *cloudfront.GetDistributionInput) (*cloudfront.GetDistributionOutput, error) {
		return answerWith(a, kDistribution, in.Id, func(r *resource) cloudfront.GetDistributionOutput {
			return cloudfront.GetDistributionOutput{ETag: r.etag(), Distribution: &types.Distribution{Id: r.ref(), Status: new(r.state)}}
		})
	})
	serve(a, func(in *cloudfront.GetDistributionConfigInput) (*cloudfront.GetDistributionConfigOutput, error) {
		return answerWith(a, kDistribution, in.Id, func(r *resource) cloudfront.GetDistributionConfigOutput {
			return cloudfront.GetDistributionConfigOutput{ETag: r.etag(), DistributionConfig: a.distributionConfig(r)}
		})
	})
	serve(a, func(in *cloudfront.ListTagsForResourceInput) (*cloudfront.ListTagsForResourceOutput, error) {
		return answerWith(a, kDistribution, in.Resource, func(r *resource) cloudfront.ListTagsForResourceOutput {
			items := pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })
			return cloudfront.ListTagsForResourceOutput{Tags: &types.Tags{Items: items}}
		})
	})
	serve(a, func(in *cloudfront.TagResourceInput) (*cloudfront.TagResourceOutput, error) {
		add := tagsFrom(in.Tags.Items, func(tag types.Tag) (key, value *string) { return tag.Key, tag.Value })
		return nil, a.retag(kDistribution, a.idOf(kDistribution, in.Resource), add, nil)
	})
	serve(a, func(in *cloudfront.UntagResourceInput) (*cloudfront.UntagResourceOutput, error) {
		return nil, a.retag(kDistribution, a.idOf(kDistribution, in.Resource), nil, in.TagKeys.Items)
	})
}

func (a *Account) listDistributions(in *cloudfront.ListDistributionsInput) (*cloudfront.ListDistributionsOutput, error) {
	rows, next := a.page(a.all(kDistribution), in.Marker)
	return &cloudfront.ListDistributionsOutput{DistributionList: &types.DistributionList{NextMarker: next, IsTruncated: new(next != nil),
		Items: each(rows, func(r *resource) types.DistributionSummary {
			c := a.distributionConfig(r)
			return types.DistributionSummary{Id: r.ref(), ARN: new(r.arn), DomainName: new(r.address), Status: new(r.state), Enabled: c.Enabled,
				LastModifiedTime: new(r.created), Aliases: c.Aliases, Origins: c.Origins, ViewerCertificate: c.ViewerCertificate}
		})}}, nil
}

// updateDistribution models only the Enabled flag.
func (a *Account) updateDistribution(in *cloudfront.UpdateDistributionInput) (*cloudfront.UpdateDistributionOutput, error) {
	return nil, a.change(kDistribution, in.Id, func(r *resource) error {
		err := checkETag(r, in.IfMatch)
		if err != nil {
			return err
		}
		r.size++
		r.disabled, r.state = !isSet(in.DistributionConfig.Enabled), "InProgress"
		a.after(distributionDeployment, func() { r.state = "Deployed" })
		return nil
	})
}

func (a *Account) deleteDistribution(in *cloudfront.DeleteDistributionInput) (*cloudfront.DeleteDistributionOutput, error) {
	return nil, a.destroy(kDistribution, in.Id, func(r *resource) error {
		if !r.disabled || r.state != "Deployed" {
			return refuse("DistributionNotDisabled", "The distribution you are trying to delete has not been disabled.")
		}
		return checkETag(r, in.IfMatch)
	})
}

func (a *Account) serveAccessControls() {
	serve(a, func(in *cloudfront.ListOriginAccessControlsInput) (*cloudfront.ListOriginAccessControlsOutput, error) {
		rows, next := a.page(a.all(kAccessControl), in.Marker)
		items := each(rows, func(r *resource) types.OriginAccessControlSummary {
			return types.OriginAccessControlSummary{Id: r.ref(), Name: new(r.name), OriginAccessControlOriginType: "s3",
				SigningBehavior: "always", SigningProtocol: "sigv4"}
		})
		list := &types.OriginAccessControlList{Items: items, NextMarker: next, IsTruncated: new(next != nil)}
		return &cloudfront.ListOriginAccessControlsOutput{OriginAccessControlList: list}, nil
	})
	serve(a, func(in *cloudfront.GetOriginAccessControlInput) (*cloudfront.GetOriginAccessControlOutput, error) {
		return answerWith(a, kAccessControl, in.Id, func(r *resource) cloudfront.GetOriginAccessControlOutput {
			return cloudfront.GetOriginAccessControlOutput{ETag: r.etag(), OriginAccessControl: &types.OriginAccessControl{Id: r.ref()}}
		})
	})
	serve(a, func(in *cloudfront.CreateOriginAccessControlInput) (*cloudfront.CreateOriginAccessControlOutput, error) {
		name := text(in.OriginAccessControlConfig.Name)
		if slices.ContainsFunc(a.all(kAccessControl), func(r *resource) bool { return r.name == name }) {
			return nil, refuse("OriginAccessControlAlreadyExists", "An origin access control with the same name already exists.")
		}
		made := a.create(a.newAccessControl(name), nil)
		return &cloudfront.CreateOriginAccessControlOutput{OriginAccessControl: &types.OriginAccessControl{Id: made.ref()}}, nil
	})
	serve(a, func(in *cloudfront.DeleteOriginAccessControlInput) (*cloudfront.DeleteOriginAccessControlOutput, error) {
		return nil, a.destroy(kAccessControl, in.Id, func(r *resource) error {
			if a.usedBy(r, kDistribution) {
				return refuse("OriginAccessControlInUse", "Cannot delete the origin access control because it's in use by one or more distributions.")
			}
			return checkETag(r, in.IfMatch)
		})
	})
}
