package aws

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/opensearch"
	"github.com/aws/aws-sdk-go-v2/service/opensearch/types"

	"unsnarl/graph"
)

var searchInterface = regexp.MustCompile(`^ES ([a-z][a-z0-9-]+)$`)

var searchDomainNames = list[types.DomainInfo]((*opensearch.Client).ListDomainNames, &opensearch.ListDomainNamesInput{})

var _ = register(kind[types.DomainStatus]{
	Kind: graph.Kind{Name: "opensearch-domain", Noun: "OpenSearch domain", Live: true, Indexed: true, Interfaces: true, Wait: 15 * time.Minute, Deadline: 90 * time.Minute,
		Touches: words("subnet security-group network-interface kms-key log-group")},
	List: each(chunks(searchDomainNames, 5), (*opensearch.Client).DescribeDomains,
		func(batch []types.DomainInfo) *opensearch.DescribeDomainsInput {
			return &opensearch.DescribeDomainsInput{DomainNames: mapped(batch, func(i types.DomainInfo) string { return str(i.DomainName) })}
		},
		func(_ []types.DomainInfo, out *opensearch.DescribeDomainsOutput) []types.DomainStatus {
			return out.DomainStatusList
		}),
	Tags: tagsFrom((*opensearch.Client).ListTags, func(r *graph.Resource) *opensearch.ListTagsInput {
		return when(!r.Deleting, opensearch.ListTagsInput{ARN: &r.ARN})
	}),
	Describe: func(d *draft, s types.DomainStatus) {
		network, nodes := val(s.VPCOptions), val(s.ClusterConfig)
		d.ID, d.Name, d.ARN, d.VPC = str(s.DomainName), str(s.DomainName), str(s.ARN), str(network.VPCId)
		d.Deleting, d.Data = val(s.Deleted), "its indexes, and their automated snapshots"
		node := priceSearchNode.monthly(string(nodes.InstanceType)) + priceSearchStorage*float64(val(val(s.EBSOptions).VolumeSize))
		d.Monthly = node*float64(val(nodes.InstanceCount)) + priceSearchNode.monthly(string(nodes.DedicatedMasterType))*float64(val(nodes.DedicatedMasterCount))
		d.inNetwork("VPCOptions", network.SubnetIds, network.SecurityGroupIds)
		d.encryptedWith("EncryptionAtRestOptions", val(s.EncryptionAtRestOptions).KmsKeyId)
		for _, sort := range slices.Sorted(maps.Keys(s.LogPublishingOptions)) {
			if log := s.LogPublishingOptions[sort]; val(log.Enabled) {
				d.uses("log-group", "{a} logs to {b}", "LogPublishingOptions", strings.TrimSuffix(str(log.CloudWatchLogsLogGroupArn), ":*"))
			}
		}
	},
	Delete: writes(do((*opensearch.Client).DeleteDomain, func(s types.DomainStatus) *opensearch.DeleteDomainInput {
		return &opensearch.DeleteDomainInput{DomainName: s.DomainName}
	})),
	Watch: "opensearch describe-domain --domain-name {id} --query DomainStatus.DomainName",
})
