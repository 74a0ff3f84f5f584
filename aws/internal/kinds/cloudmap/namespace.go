package cloudmap

import (
	"strings"
	"time"

	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var page = new(int32(100))

// Only the owning account can read the tags of a shared resource.
var tags = kind.TagsFrom((*cloudmap.Client).ListTagsForResource, func(r *graph.Resource) *cloudmap.ListTagsForResourceInput {
	return val.When(r.Locked == "", cloudmap.ListTagsForResourceInput{ResourceARN: &r.ARN})
})

var retag = kind.RetagByARN((*cloudmap.Client).TagResource, (*cloudmap.Client).UntagResource, "ResourceARN")

type namespace = types.NamespaceSummary

var namespaces = kind.List[namespace]((*cloudmap.Client).ListNamespaces, &cloudmap.ListNamespacesInput{MaxResults: page})

var _ = kind.Register(kind.Spec[namespace]{
	Kind: graph.Kind{Name: "cloud-map-namespace", Noun: "Cloud Map namespace", Indexed: true, Wait: 45 * time.Second},
	Known: kind.Known{
		ARNs: "servicediscovery:namespace",
		Terraform: "aws_service_discovery_private_dns_namespace aws_service_discovery_public_dns_namespace " +
			"aws_service_discovery_http_namespace",
		Stack: "AWS::ServiceDiscovery::PrivateDnsNamespace AWS::ServiceDiscovery::PublicDnsNamespace AWS::ServiceDiscovery::HttpNamespace",
	},
	List: namespaces,
	Tags: tags,
	Describe: func(d *kind.Draft, n namespace) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(n.Id), val.Str(n.Arn), val.Str(n.Name), val.Of(n.CreateDate)
		d.Alias(d.Name) // Service Connect may refer to a namespace by name alone
		d.Owner(n.ResourceOwner)
		d.Fact("type", strings.ToLower(string(n.Type)))
		d.Orphan("it has no services")
	},
	Price: kind.Free[namespace], // its hosted zone is priced separately
	Links: kind.NoLinks[namespace](),
	Delete: kind.Do((*cloudmap.Client).DeleteNamespace, func(n namespace) *cloudmap.DeleteNamespaceInput {
		return &cloudmap.DeleteNamespaceInput{Id: n.Id}
	}),
	Retag: retag,
	Watch: "servicediscovery get-namespace --id {id} --query Namespace.Id",
})
