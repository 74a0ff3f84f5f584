// Package tags reads a resource's tags: which cluster or stack owns it, whom to ask about it, and whether cloud-nuke must skip it.
package tags

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"unsnarl/graph/text"
)

// Name is the tag that the console shows as a resource's name.
const Name = "Name"

// The sorts of owner that tags can name.
const (
	Cluster      = "cluster"
	Stack        = "stack"
	Environment  = "Beanstalk environment"
	ECSCluster   = "ECS cluster"
	ScalingGroup = "Auto Scaling group"
)

// nameInValue lists the tags whose value is an owner's name. Selectors such as karpenter.sh/discovery and flags such as
// ebs.csi.aws.com/cluster do not show ownership.
var nameInValue = map[string]string{
	"KubernetesCluster":                           Cluster,
	"elbv2.k8s.aws/cluster":                       Cluster,
	"ingress.k8s.aws/cluster":                     Cluster,
	"ebs.csi.aws.com/cluster-name":                Cluster,
	"cluster.k8s.amazonaws.com/name":              Cluster,
	"aws:eks:cluster-name":                        Cluster,
	"eks:cluster-name":                            Cluster,
	"eks:eks-cluster-name":                        Cluster,
	"alpha.eksctl.io/cluster-name":                Cluster,
	"eksctl.cluster.k8s.io/v1alpha1/cluster-name": Cluster,
	"aws:cloudformation:stack-name":               Stack,
	"elasticbeanstalk:environment-name":           Environment,
	"aws:ecs:clusterName":                         ECSCluster,
	"aws:autoscaling:groupName":                   ScalingGroup,
}

// nameInKey lists the tags that end in a cluster's name, with the value owned or shared.
var nameInKey = []string{"kubernetes.io/cluster/", "sigs.k8s.io/cluster-api-provider-aws/cluster/"}

const stackIDTag = "aws:cloudformation:stack-id"

// idInValue lists the tags whose value is an attempt's ID, which distinguishes owners that share a name.
var idInValue = map[string]string{
	"openshiftClusterID":              Cluster,
	"tectonicClusterID":               Cluster,
	stackIDTag:                        Stack,
	"elasticbeanstalk:environment-id": Environment,
}

// Owner is what one tag says about an owner: its name, or the ID of one attempt.
type Owner struct {
	Sort, Name, ID string
	Key            string
	Shared         bool // the owner uses the resource, and did not make it
}

// Owners returns what some tags say about owners, in a fixed order.
func Owners(tags map[string]string) []Owner {
	var found []Owner
	for key, value := range tags {
		switch {
		case value == "":
		case nameInValue[key] != "":
			found = append(found, Owner{Sort: nameInValue[key], Name: value, Key: key})
		case idInValue[key] != "":
			found = append(found, Owner{Sort: idInValue[key], ID: value, Key: key})
		case value == "owned" || value == "shared":
			for _, prefix := range nameInKey {
				name, ok := strings.CutPrefix(key, prefix)
				if ok && name != "" {
					found = append(found, Owner{Sort: Cluster, Name: name, Key: key, Shared: value == "shared"})
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b Owner) int { return cmp.Compare(b.Key, a.Key) })
	return found
}

// StackID returns the ARN of the CloudFormation stack that made a resource, or "".
func StackID(tags map[string]string) string { return tags[stackIDTag] }

var controllerTags = []struct{ key, object, resource string }{
	{"kubernetes.io/service-name", "Kubernetes Service", "service"},
	{"service.k8s.aws/stack", "Kubernetes Service", "service"},
	{"ingress.k8s.aws/stack", "Kubernetes Ingress", "ingress"},
	{"karpenter.sh/nodeclaim", "Karpenter NodeClaim", "nodeclaim"},
}

// Controller returns the Kubernetes object that a resource was made for, and the command that removes it. Both may be "".
func Controller(tags map[string]string) (object, command string) {
	for _, known := range controllerTags {
		name := text.Clean(tags[known.key])
		if name != "" {
			return known.object + " " + name, kubectl(known.resource, name)
		}
	}
	return "", ""
}

func kubectl(resource, object string) string {
	namespace, name, qualified := strings.Cut(object, "/")
	switch {
	case qualified:
		return fmt.Sprintf("kubectl delete %s %s -n %s", resource, text.Quote(name), text.Quote(namespace))
	case resource == "ingress":
		return "kubectl delete ingress, for each one in the group " + text.Quote(object)
	}
	return fmt.Sprintf("kubectl delete %s %s", resource, text.Quote(object))
}

var claimTags = []string{
	"kubernetes.io/created-for/pvc/name", "kubernetes.io/created-for/pv/name", "CSIVolumeName", "CSIVolumeSnapshotName",
}

// VolumeClaim names the Kubernetes claim, volume or snapshot that a resource backs, or returns "".
func VolumeClaim(tags map[string]string) string {
	for _, key := range claimTags {
		if tags[key] != "" {
			return text.Clean(tags[key])
		}
	}
	return ""
}

// SameKey reports whether a tag's key is the wanted one, whatever its case and stray spaces. Give want in lower case.
func SameKey(key, want string) bool {
	if len(key) < len(want) || key != "" && want != "" && isLetter(key[0]) && isLetter(want[0]) && !strings.EqualFold(key[:1], want[:1]) {
		return false // most keys differ from the start
	}
	return strings.EqualFold(strings.ReplaceAll(strings.TrimSpace(key), " ", ""), want)
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// Spared says why one tag asks cloud-nuke to leave a resource alone at the given time, or returns "".
func Spared(key, value string, now time.Time) string {
	switch {
	case SameKey(key, "cloud-nuke-excluded") && strings.EqualFold(strings.TrimSpace(value), "true"):
		return "it is tagged cloud-nuke-excluded=true"
	case !SameKey(key, "cloud-nuke-after"):
		return ""
	}
	// A value that is not a time keeps the resource for ever, which is what people mean when they write "true".
	for _, layout := range []string{time.RFC3339, time.DateTime, time.DateOnly} {
		until, err := time.Parse(layout, strings.TrimSpace(value))
		if layout == time.DateOnly {
			until = until.AddDate(0, 0, 1)
		}
		if err == nil && until.Before(now) {
			return ""
		}
	}
	return "it is tagged cloud-nuke-after=" + text.Clean(value)
}

// ContactKey is the contact tag that unsnarl writes. It outranks the others, so that none of them need be overwritten.
const ContactKey = "unsnarl:contact"

// contactKeys lists the tag keys that say whom to ask, in order of preference. All but the first are in their Squeeze form.
var contactKeys = []string{ContactKey, "owner", "ownedby", "owneremail", "contact", "contactemail", "maintainer", "team", "teamname",
	"squad", "createdby", "creator", "department"}

// makers are the values of contact tags that name a tool or nobody, and so are ignored.
var makers = []string{"terraform", "opentofu", "cloudformation", "cdk", "pulumi", "ansible", "eksctl", "unknown", "none", "na", "tbd"}

func contactRank(key string) int {
	if SameKey(key, ContactKey) {
		return 0
	}
	// Companies put their own name in front: acme:owner, acme.com/team.
	return slices.Index(contactKeys, Squeeze(key[strings.LastIndexAny(key, ":/")+1:]))
}

// IsContactKey reports whether a tag says whom to ask about a resource.
func IsContactKey(key string) bool { return contactRank(key) >= 0 }

// Contact returns whom the tags say to ask, in lower case and without a mail domain, or "".
func Contact(tags map[string]string) string {
	best, bestRank := "", len(contactKeys)
	for key, value := range tags {
		rank := contactRank(key)
		if rank < 0 || rank > bestRank {
			continue
		}
		name := ContactName(value)
		if name != "" && !slices.Contains(makers, Squeeze(name)) && (rank < bestRank || name < best) {
			best, bestRank = name, rank
		}
	}
	return best
}

// ContactName normalises a team or person: "Data Eng" and "data_eng@example.com" are both "data-eng".
func ContactName(value string) string {
	if isSqueezed(value) {
		return value
	}
	name := strings.TrimPrefix(strings.TrimSpace(value), "@")
	if strings.HasPrefix(name, "arn:") || strings.HasPrefix(name, "AssumedRole:") || strings.HasPrefix(name, "IAMUser:") {
		name = name[strings.LastIndexAny(name, ":/")+1:]
	}
	if _, address, named := strings.Cut(name, "<"); named && strings.Contains(address, "@") { // Data Eng <data-eng@example.com>
		name = address
	}
	name, _, _ = strings.Cut(name, "@")
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || unicode.IsSpace(r) })
	return text.Clean(strings.Join(words, "-"))
}

// Squeeze keeps only the letters and digits of a name, in lower case, so that its spellings compare equal.
func Squeeze(name string) string {
	if isSqueezed(name) {
		return name
	}
	return strings.Map(func(r rune) rune {
		switch {
		case 'a' <= r && r <= 'z':
			return r
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isSqueezed is the quick test for a name of only lower-case ASCII letters and digits.
func isSqueezed(name string) bool {
	for _, c := range []byte(name) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return true
}
