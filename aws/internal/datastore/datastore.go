// Package datastore holds what the services for databases, caches and warehouses have in common.
package datastore

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Subnet is a member of a subnet group.
type Subnet struct{ ID, Zone string }

func IDs(subnets []Subnet) []string { return val.Map(subnets, func(s Subnet) string { return s.ID }) }

// Placement locates a database whose description gives only its zones and its subnet group.
type Placement struct {
	Subnets       []Subnet // those of its subnet group
	Zones, Groups []string
}

// Certain returns the subnets and groups that the database surely blocks. It omits a zone that has several of the group's subnets.
func (p Placement) Certain() kind.Network {
	alone := func(s Subnet) bool {
		inZone := val.Where(p.Subnets, func(other Subnet) bool { return other.Zone == s.Zone })
		return s.Zone != "" && slices.Contains(p.Zones, s.Zone) && len(inZone) == 1
	}
	return kind.Network{Subnets: IDs(val.Where(p.Subnets, alone)), Groups: p.Groups}
}

// Possible returns every place where it may have an interface.
func (p Placement) Possible() kind.Network {
	zones := val.Where(p.Zones, func(zone string) bool { return zone != "" })
	possible := func(s Subnet) bool { return len(zones) == 0 || slices.Contains(zones, s.Zone) }
	return kind.Network{Subnets: IDs(val.Where(p.Subnets, possible)), Groups: p.Groups}
}

// SetUpBy links a database to its subnet, parameter or option groups. Boundary keeps the database out of a group's subtree.
// An undo creates the database only once the group is fully restored, since a parameter may be what requires TLS.
func SetUpBy[T any](to ref.Kind, field, code string, names func(T) []string, options ...kind.Option) kind.Links[T] {
	return kind.Blocks(to, field, "{a} uses {b}", names, append(options, kind.Code(code), kind.Boundary, kind.Needed)...)
}

// SubnetGroupKind declares a subnet group.
func SubnetGroupKind(name, noun string) graph.Kind {
	return graph.Kind{Name: name, Noun: noun, Indexed: true, Plumbing: true, Supports: true}
}

// DescribeSubnetGroup is the same for every service.
func DescribeSubnetGroup(d *kind.Draft, name, vpc *string) {
	d.ID, d.Name, d.VPC = val.Str(name), val.Str(name), val.Str(vpc)
	d.Gone = d.ID == "default" // AWS's own
	d.Orphan("nothing is in it")
}

// SubnetGroupLinks are the same for every service.
func SubnetGroupLinks[T any](vpc func(T) *string, subnets func(T) []Subnet) kind.Links[T] {
	return kind.All(
		kind.Blocks(ref.VPC, "VpcId", "{a} is of no use without {b}", func(g T) []string { return val.Strs(vpc(g)) }, kind.Loose),
		kind.Uses(ref.Subnet, "Subnets", "{a} names {b}", func(g T) []string { return IDs(subnets(g)) }),
	)
}

// SettingsKind is for a parameter or option group. See graph.Kind for differs.
func SettingsKind(name, noun string, differs ...string) graph.Kind {
	return graph.Kind{Name: name, Noun: noun, Indexed: true, Plumbing: true, Supports: true, Differs: differs}
}

// DescribeSettings is for a parameter or option group. AWS's own cannot be deleted, and are left out.
func DescribeSettings(d *kind.Draft, name, arn *string) {
	d.ID, d.Name, d.ARN = val.Str(name), val.Str(name), val.Str(arn)
	d.Gone = IsDefault(d.ID)
	d.Orphan("nothing uses it")
}

// IsDefault recognises AWS's own parameter and option groups by their names.
func IsDefault(name string) bool {
	return strings.HasPrefix(name, "default.") || strings.HasPrefix(name, "default:")
}

// AnswersAt gives a resource the host names by which DNS records and settings find it.
func AnswersAt(d *kind.Draft, hosts ...string) {
	for _, host := range hosts {
		if host != "" {
			d.Alias(ref.DNSName(&host))
			d.CalledInText(ref.DNSName(&host))
		}
	}
}

// SharedWith says who else can restore a snapshot. "all" is how AWS says that it is public.
func SharedWith(d *kind.Draft, accounts []string) {
	if slices.Contains(accounts, "all") {
		d.Breaks = "it is public, so any account may restore it"
	} else if len(accounts) > 0 {
		d.Breaks = "it is shared with " + text.List(accounts) + ", which may restore it"
	}
}

// Nodes is the cost of some machines, whose service is named as for price.Node.
func Nodes(usage, service, nodeType string, count int32) kind.Cost {
	usd, known := price.Node(service, nodeType)
	return kind.ChargedIf(usage, float64(count), usd, known)
}

// OnBill returns the pattern of a machine's type in a usage type, where db.r5.2xlarge may be shortened to db.r5.2xl.
func OnBill(nodeType string) string {
	if stem, large := strings.CutSuffix(nodeType, "xlarge"); large {
		return stem + "xl*"
	}
	return nodeType
}

// GiB formats a size in GiB. It returns "" for nil or zero.
func GiB(size *int32) string {
	if val.Of(size) == 0 {
		return ""
	}
	return fmt.Sprintf("%d GiB", *size)
}

func Number(n int32) string { return strconv.Itoa(int(n)) }

// UntilAvailable is the wait after a restore. A large snapshot takes hours to load.
var UntilAvailable = kind.Wait{For: "it to become available", Patience: 6 * time.Hour}

// PasswordActions are the IAM actions that the caller needs for a service to keep a master password in Secrets Manager.
var PasswordActions = []string{"secretsmanager:CreateSecret", "secretsmanager:TagResource", "kms:CreateGrant", "kms:Decrypt",
	"kms:DescribeKey", "kms:GenerateDataKey"}

// NoteManagedPassword is for a database whose master password is in a secret that is deleted with the database.
func NoteManagedPassword(d *kind.Draft, managed bool) {
	if managed {
		d.Note("the secret with its master password goes with it; a restored copy gets a new password, in a secret with another ARN")
	}
}

// Available reports whether a restore has ended, and fails if AWS has given up on it.
func Available(status *string) (bool, error) {
	word := strings.ToLower(val.Str(status))
	if strings.HasSuffix(word, "failed") || strings.HasPrefix(word, "incompatible-") || strings.HasPrefix(word, "inaccessible-") {
		return false, fmt.Errorf("AWS could not restore it: its status is %s", word)
	}
	return word == "available", nil
}
