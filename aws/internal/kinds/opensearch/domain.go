package opensearch

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	"github.com/aws/aws-sdk-go-v2/service/opensearch/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceStorage = 0.122 // for one GiB

type domain struct {
	types.DomainStatus
	unread string // why AWS would not describe it
}

var domainNames = kind.List[types.DomainInfo]((*opensearch.Client).ListDomainNames, &opensearch.ListDomainNamesInput{})

var inBatches = kind.Each(kind.Chunks(domainNames, 5), (*opensearch.Client).DescribeDomains,
	func(batch []types.DomainInfo) *opensearch.DescribeDomainsInput {
		return &opensearch.DescribeDomainsInput{DomainNames: val.Map(batch, func(i types.DomainInfo) string { return val.Str(i.DomainName) })}
	},
	func(_ []types.DomainInfo, out *opensearch.DescribeDomainsOutput) []domain {
		return val.Map(out.DomainStatusList, func(s types.DomainStatus) domain { return domain{DomainStatus: s} })
	})

// listDomains asks again for each domain that the batches lack. A reply leaves a domain out with no error, and one denial fails a batch.
func listDomains(l *kind.Look) ([]domain, error) {
	found, err := kind.Fetch(l, inBatches)
	all, listErr := kind.Fetch(l, domainNames)
	if listErr != nil || err != nil && !errors.Is(err, graph.ErrDenied) {
		return found, err
	}
	described := val.Index(found, func(s domain) *string { return s.DomainName })
	return kind.OneByOne(l, all, func(l *kind.Look, listed types.DomainInfo) ([]domain, error) {
		if known, has := described[val.Str(listed.DomainName)]; has {
			return []domain{known}, nil
		}
		out, err := api.Call(l.Ctx, l.Site, (*opensearch.Client).DescribeDomain, &opensearch.DescribeDomainInput{DomainName: listed.DomainName})
		if err != nil {
			return nil, err
		}
		if out.DomainStatus == nil {
			return []domain{unreadDomain(listed, "AWS left it out of its reply")}, nil
		}
		return []domain{{DomainStatus: *out.DomainStatus}}, nil
	}, unreadDomain)
}

func unreadDomain(listed types.DomainInfo, why string) domain {
	return domain{types.DomainStatus{DomainName: listed.DomainName}, why}
}

var _ = kind.Register(kind.Spec[domain]{
	Kind: graph.Kind{Name: "opensearch-domain", Noun: "OpenSearch domain", Interfaces: true, Live: true, Indexed: true,
		Wait: 15 * time.Minute, Deadline: 90 * time.Minute},
	Known: kind.Known{ARNs: "es:domain", Terraform: "aws_opensearch_domain aws_elasticsearch_domain",
		Stack: "AWS::OpenSearchService::Domain AWS::Elasticsearch::Domain", Words: "elasticsearchdomain opensearchservicedomain"},
	List: kind.NewSource(listDomains, inBatches.Origin, kind.Calling(api.For((*opensearch.Client).DescribeDomain))),
	Tags: kind.TagsFrom((*opensearch.Client).ListTags, func(r *graph.Resource) *opensearch.ListTagsInput {
		return val.When(!r.Deleting, opensearch.ListTagsInput{ARN: &r.ARN})
	}),
	Describe: func(d *kind.Draft, s domain) {
		d.ID, d.Name, d.ARN, d.VPC = val.Str(s.DomainName), val.Str(s.DomainName), val.Str(s.ARN), val.Str(val.Of(s.VPCOptions).VPCId)
		d.Deleting, d.Data = val.Of(s.Deleted), "its indexes, and their automated snapshots"
		d.Running = !d.Deleting
		if s.unread != "" {
			d.NotDescribed(s.unread)
			d.ARN = d.MakeARN("es", "domain/"+d.ID)
			return
		}
		d.Fact("class", string(val.Of(s.ClusterConfig).InstanceType))
		d.Fact("nodes", datastore.Number(val.Of(val.Of(s.ClusterConfig).InstanceCount)))
		d.Fact("engine", val.Str(s.EngineVersion))
		datastore.AnswersAt(d, val.Union(val.Strs(s.Endpoint, s.EndpointV2), slices.Collect(maps.Values(s.Endpoints)))...)
	},
	Price: domain.price,
	Billed: kind.Billed(kind.Hours("ESInstance:*", "node"), kind.Months("ES:GP*-Storage", "GB"),
		kind.Months("ES:PIOPS-Storage", "GB"), kind.Months("ES:Magnetic-Storage", "GB"), kind.Uncounted("ES:ultrawarm*"),
		kind.Uncounted("ES:Managed-Storage"), kind.Uncounted("ES:*PIOPS"), kind.Uncounted("ES:*ThroughPut"),
		kind.Uncounted("OpenSearchExtendedSupport*")),
	Links: kind.All(
		kind.InNetwork("VPCOptions", func(s domain) kind.Network {
			return kind.Network{Subnets: val.Of(s.VPCOptions).SubnetIds, Groups: val.Of(s.VPCOptions).SecurityGroupIds}
		}),
		kind.EncryptedWith("EncryptionAtRestOptions", func(s domain) *string { return val.Of(s.EncryptionAtRestOptions).KmsKeyId }),
		kind.LogsTo("LogPublishingOptions", func(s domain) []string {
			on := val.Where(slices.Collect(maps.Values(s.LogPublishingOptions)), func(o types.LogPublishingOption) bool { return val.Of(o.Enabled) })
			return val.Union(val.Map(on, func(o types.LogPublishingOption) string { return val.Str(o.CloudWatchLogsLogGroupArn) }))
		}),
		kind.Uses(ref.UserPool, "CognitoOptions", "the users of {a} sign in through {b}", func(s domain) []string {
			return val.Strs(val.Of(s.CognitoOptions).UserPoolId)
		}),
		kind.RunsUnder("CognitoOptions", func(s domain) []string { return val.Strs(val.Of(s.CognitoOptions).RoleArn) }),
		kind.Uses(ref.Certificate, "DomainEndpointOptions", "{a} presents {b}", func(s domain) []string {
			return val.Strs(val.Of(s.DomainEndpointOptions).CustomEndpointCertificateArn)
		}),
	),
	Makes:     kind.Makes(`^ES ([a-z][a-z0-9-]+)$`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ domain) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/ES", Dimensions: map[string]string{"DomainName": r.ID, "ClientId": r.Account}, Metrics: []kind.Metric{
			{Name: "SearchRate", Noun: "search request", Peak: true},
			{Name: "IndexingRate", Noun: "indexed document", Peak: true},
		}}
	},
	Delete: kind.Do((*opensearch.Client).DeleteDomain, func(s domain) *opensearch.DeleteDomainInput {
		return &opensearch.DeleteDomainInput{DomainName: s.DomainName}
	}),
	Retag: kind.RetagByARN((*opensearch.Client).AddTags, (*opensearch.Client).RemoveTags, "ARN"),
	Watch: "opensearch describe-domain --domain-name {id} --query DomainStatus.DomainName",
})

func (s domain) price() kind.Cost {
	if s.unread != "" {
		return kind.ChargedUnread("ESInstance:*")
	}
	machines := func(size string, count *int32) kind.Cost {
		return datastore.Nodes("ESInstance:"+datastore.OnBill(strings.TrimSuffix(size, ".search")), "es", size, val.Of(count))
	}
	nodes, disk := val.Of(s.ClusterConfig), val.Of(s.EBSOptions)
	sort := cmp.Or(map[types.VolumeType]string{"gp3": "GP3", "io1": "PIOPS", "standard": "Magnetic"}[disk.VolumeType], "GP2")
	return machines(string(nodes.InstanceType), nodes.InstanceCount).Plus(
		machines(string(nodes.DedicatedMasterType), nodes.DedicatedMasterCount),
		machines(string(nodes.WarmType), nodes.WarmCount),
		kind.Charged("ES:"+sort+"-Storage", float64(val.Of(disk.VolumeSize)*val.Of(nodes.InstanceCount)), priceStorage),
		kind.Lump("OpenSearchExtendedSupport*", 0, !extended.MatchString(val.Str(s.EngineVersion))))
}

// extended matches the versions whose standard support ended in November 2025. Their surcharge is not in the price tables.
var extended = regexp.MustCompile(`^(Elasticsearch_([1-5]\.\d+|6\.[0-7]|7\.[1-8])|OpenSearch_(1\.[0-2]|2\.[3-9]))$`)
