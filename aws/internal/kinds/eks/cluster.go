package eks

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
)

const inUse = "ResourceInUseException"

var page = new(int32(100))

type cluster struct {
	types.Cluster
	AddonRoles []string
	PodRoles   []string // the roles of its pod identity associations
	Nodeless   bool     // it is known to have nowhere to run a pod
	Extended   *bool    // its version is past standard support; nil if EKS did not say
}

var clusterNames = kind.List[string]((*eks.Client).ListClusters, &eks.ListClustersInput{MaxResults: page})

var clusters = kind.Each(clusterNames, (*eks.Client).DescribeCluster,
	func(name string) *eks.DescribeClusterInput { return &eks.DescribeClusterInput{Name: &name} },
	func(_ string, out *eks.DescribeClusterOutput) []cluster {
		return []cluster{{Cluster: val.Of(out.Cluster)}}
	})

var _ = kind.Register(kind.Spec[cluster]{
	Kind: graph.Kind{Name: "eks-cluster", Noun: "EKS cluster", Live: true, Indexed: true, Wait: 5 * time.Minute, Deadline: 30 * time.Minute,
		Owner: tags.Cluster},
	Known: kind.Known{ARNs: "eks:cluster", Terraform: "aws_eks_cluster", Stack: "AWS::EKS::Cluster"},
	List:  clusters,
	Find:  kind.Under(clusterNames, func(c cluster) string { return val.Str(c.Name) }),
	Tags:  kind.TagsInline,
	Details: kind.Details(
		kind.Shows("add-ons", addonRoles, ref.IAMRole),
		kind.Shows("pod identities", podRoles, ref.IAMRole),
		kind.Evidence("support", kind.IfAbout(ref.EKSCluster, readSupport)),
		kind.Optional(kind.IfAbout(ref.EKSCluster, nodes))),
	Describe: describeCluster,
	Price:    cluster.price,
	Billed: kind.Billed(kind.Hours("AmazonEKS-Hours:perCluster", ""), kind.Hours("AmazonEKS-Hours:extendedSupport", ""),
		kind.Uncounted("EKS-Auto:*")),
	Links: kind.All(
		kind.InNetwork("resourcesVpcConfig", func(c cluster) kind.Network {
			return kind.Network{Subnets: c.network().SubnetIds, Groups: c.network().SecurityGroupIds}
		}),
		kind.HasPart(ref.SecurityGroup, "clusterSecurityGroupId", func(c cluster) []string {
			return val.Strs(c.network().ClusterSecurityGroupId)
		}),
		// Without the cluster's role, EKS cannot delete the cluster's network interfaces and security group.
		kind.RunsUnder("roleArn", func(c cluster) []string { return val.Strs(c.RoleArn, val.Of(c.ComputeConfig).NodeRoleArn) }),
		kind.Uses(ref.IAMRole, "serviceAccountRoleArn", "an add-on of {a} runs under {b}", func(c cluster) []string { return c.AddonRoles }),
		kind.Uses(ref.IAMRole, "podIdentityAssociations", "pods of {a} run under {b}", func(c cluster) []string { return c.PodRoles }),
		kind.Uses(ref.OIDCProvider, "identity", "the pods of {a} sign in through {b}", func(c cluster) []string {
			return c.provider()
		}, kind.Loose, kind.SweepsB),
		kind.Uses(ref.KMSKey, "encryptionConfig", "{a} encrypts its secrets with {b}", func(c cluster) []string {
			return val.Map(c.EncryptionConfig, func(e types.EncryptionConfig) string { return val.Str(val.Of(e.Provider).KeyArn) })
		}),
		kind.LogsTo("logging", func(c cluster) []string {
			logs := slices.ContainsFunc(val.Of(c.Logging).ClusterLogging, func(s types.LogSetup) bool { return val.Of(s.Enabled) })
			return val.One(val.When(logs, "/aws/eks/"+val.Str(c.Name)+"/cluster"))
		}, kind.SweepsB),
	),
	Makes: kind.Makes(`^Amazon EKS (\S+)$`, time.Second),
	Unprotect: kind.Do((*eks.Client).UpdateClusterConfig, func(c cluster) *eks.UpdateClusterConfigInput {
		return &eks.UpdateClusterConfigInput{Name: c.Name, DeletionProtection: new(false)}
	}),
	Mend: kind.Mend[cluster]{Protect: kind.Do((*eks.Client).UpdateClusterConfig, func(c cluster) *eks.UpdateClusterConfigInput {
		return &eks.UpdateClusterConfigInput{Name: c.Name, DeletionProtection: new(true)}
	})},
	Delete: kind.Do((*eks.Client).DeleteCluster, func(c cluster) *eks.DeleteClusterInput { return &eks.DeleteClusterInput{Name: c.Name} }),
	Retag:  retag,
	Watch:  "eks describe-cluster --name {id} --query cluster.name",
})

func describeCluster(d *kind.Draft, c cluster) {
	d.ID, d.ARN, d.Name = val.Str(c.Name), val.Str(c.Arn), val.Str(c.Name)
	d.AnswersAt(val.Str(c.Endpoint))
	d.VPC, d.Created = val.Str(c.network().VpcId), val.Of(c.CreatedAt)
	d.State(string(c.Status), "", "DELETING")
	d.Running = c.Status == types.ClusterStatusActive || c.Status == types.ClusterStatusUpdating
	d.Fact("version", val.Str(c.Version))
	if extended, _ := c.extended(); extended {
		d.Fact("support", "extended")
	}
	if val.Of(c.DeletionProtection) {
		d.Protection = "deletionProtection"
	}
	if val.Of(val.Of(c.ComputeConfig).Enabled) {
		d.Note("Auto Mode deletes its nodes and load balancers with it; volumes that Kubernetes made stay")
	} else {
		d.Note("load balancers and volumes that Kubernetes made are not deleted with it")
	}
	if c.Nodeless {
		d.Waste("it has no nodes and no Fargate profile", "its control plane may be used alone, or nodes may start on demand")
		d.OrphanRule.Leaked = true // a cluster is its own live owner
	}
}

func (c cluster) network() types.VpcConfigResponse { return val.Of(c.ResourcesVpcConfig) }

// registered reports whether the cluster runs outside EKS, and is only registered through EKS Connector.
func (c cluster) registered() bool { return c.ConnectorConfig != nil }

// provider returns the ARN that an IAM OIDC provider for the cluster's issuer would have.
func (c cluster) provider() []string {
	issuer, found := strings.CutPrefix(val.Str(val.Of(val.Of(c.Identity).Oidc).Issuer), "https://")
	own, ok := names.ParseARN(val.Str(c.Arn))
	return val.One(val.When(found && ok, "arn:"+own.Partition+":iam::"+own.Account+":oidc-provider/"+issuer))
}

// inCluster is the name of something that can be described only through its cluster.
type inCluster struct{ Cluster, Name string }

func allIn(cluster string, names []string) []inCluster {
	return val.Map(names, func(name string) inCluster { return inCluster{cluster, name} })
}

// belongsToCluster links a part that is kept whenever its cluster is, but needs its own delete call before the cluster's.
func belongsToCluster[T any](name func(T) []string) kind.Links[T] {
	return kind.All(
		kind.PartOf(ref.EKSCluster, "clusterName", name),
		kind.Blocks(ref.EKSCluster, "clusterName", "{a} is in {b}", name, kind.Code(inUse)),
	)
}

var retag = kind.RetagByARN((*eks.Client).TagResource, (*eks.Client).UntagResource, "ResourceArn")
