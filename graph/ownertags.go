package graph

import (
	"cmp"
	"slices"
	"strings"
)

// The sorts of owner.
const (
	cluster     = "cluster"
	stack       = "stack"
	terraform   = "Terraform state"
	environment = "Beanstalk environment"
	ecsCluster  = "ECS cluster"
	scaling     = "Auto Scaling group"
)

// nameInValue lists the tags whose value is an owner's name. Selectors such as
// karpenter.sh/discovery, and flags such as ebs.csi.aws.com/cluster, are no claims.
var nameInValue = map[string]string{
	"KubernetesCluster":                           cluster,
	"elbv2.k8s.aws/cluster":                       cluster,
	"ingress.k8s.aws/cluster":                     cluster,
	"ebs.csi.aws.com/cluster-name":                cluster,
	"cluster.k8s.amazonaws.com/name":              cluster,
	"aws:eks:cluster-name":                        cluster,
	"eks:cluster-name":                            cluster,
	"eks:eks-cluster-name":                        cluster,
	"alpha.eksctl.io/cluster-name":                cluster,
	"eksctl.cluster.k8s.io/v1alpha1/cluster-name": cluster,
	"aws:cloudformation:stack-name":               stack,
	"elasticbeanstalk:environment-name":           environment,
	"aws:ecs:clusterName":                         ecsCluster,
	"aws:autoscaling:groupName":                   scaling,
}

// nameInKey lists the tags that end in a cluster's name, with the value owned or shared.
var nameInKey = []string{"kubernetes.io/cluster/", "sigs.k8s.io/cluster-api-provider-aws/cluster/"}

const stackIDTag = "aws:cloudformation:stack-id"

// idInValue lists the tags that tell apart attempts that share a name.
var idInValue = map[string]string{
	"openshiftClusterID":              cluster,
	"tectonicClusterID":               cluster,
	stackIDTag:                        stack,
	"elasticbeanstalk:environment-id": environment,
}

// embodies maps the kinds that are owners themselves to their sort.
var embodies = map[string]string{"eks-cluster": cluster, kindStack: stack}

// mention is one tag's word about an owner.
type mention struct {
	sort, name, id string
	tag            string
	shared         bool
}

func mentions(n *Node) []mention {
	var found []mention
	for key, value := range n.Tags {
		if sort := nameInValue[key]; sort != "" && value != "" {
			found = append(found, mention{sort: sort, name: value, tag: key})
		} else if sort := idInValue[key]; sort != "" && value != "" {
			found = append(found, mention{sort: sort, id: value, tag: key})
		}
		for _, prefix := range nameInKey {
			if name, ok := strings.CutPrefix(key, prefix); ok && name != "" && (value == "owned" || value == "shared") {
				found = append(found, mention{sort: cluster, name: name, tag: key, shared: value == "shared"})
			}
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return cmp.Compare(b.tag, a.tag) })
	if sort := embodies[n.Kind]; sort != "" {
		found = append(found, mention{sort: sort, name: cmp.Or(n.Name, n.ID)})
		if sort == stack && !slices.ContainsFunc(found, func(m mention) bool { return m.sort == stack && m.id != "" }) {
			found = append(found, mention{sort: stack, id: n.ARN})
		}
	}
	return found
}
