// Package ref holds the names by which kinds refer to each other, so that one service's package never imports another's.
package ref

import (
	"strings"

	"unsnarl/aws/internal/val"
)

// Kind names a kind. Its constants are generated from the kinds' declarations.
type Kind string

func (k Kind) String() string { return string(k) }

// GatewayOf is the alias of a VPC's gateway attachment, for kinds that know only the VPC.
func GatewayOf(vpc string) string { return "gateway of " + vpc }

// GroupNamed is the alias of a security group, for kinds that know only its name.
func GroupNamed(name string) string { return "group " + name }

// RoleIn is the alias of an instance profile's role, for kinds that know only the profile.
func RoleIn(profile string) string { return "role in " + profile }

// PlacedIn is the alias of a resource whose network interfaces can be matched only by subnet and security groups.
func PlacedIn(subnet string, groups []string) string {
	return subnet + " " + strings.Join(val.Union(groups), " ")
}

// NodeGroupOf reads the id of a node group from the tags that EKS gives to what it makes for one.
func NodeGroupOf(tags map[string]string) string {
	if tags["eks:nodegroup-name"] == "" {
		return ""
	}
	return tags["eks:cluster-name"] + "/" + tags["eks:nodegroup-name"]
}

// RoleName takes the ARN or name of a role or an instance profile.
func RoleName(arn string) string { return val.Tail(arn, "/") }

// LogGroupName takes a log group's ARN or name.
func LogGroupName(arn string) string {
	name, _, _ := strings.Cut(val.Tail(arn, ":log-group:"), ":")
	return name
}

// BucketName takes a bucket's ARN, its s3:// URL or its name, with or without a key.
func BucketName(location string) string {
	name, _, _ := strings.Cut(val.Tail(strings.TrimPrefix(location, "s3://"), ":::"), "/")
	return name
}

// RepositoryURI cuts the tag or digest from an image's name.
func RepositoryURI(image string) string {
	image, _, _ = strings.Cut(image, "@")
	image, _, _ = strings.Cut(image, ":")
	return image
}

// DNSName spells a name as people do: Route 53 escapes the star and ends with a dot.
func DNSName(name *string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSuffix(val.Str(name), ".")), `\052`, "*")
}
