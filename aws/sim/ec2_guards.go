package sim

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// closingEntry is the rule number of the default deny entries that end every ACL.
const closingEntry = 32767

// forEveryone returns an entry for all traffic in each direction.
func forEveryone(number int32, action types.RuleAction) []types.NetworkAclEntry {
	return each([]bool{false, true}, func(egress bool) types.NetworkAclEntry {
		return types.NetworkAclEntry{RuleNumber: &number, Egress: &egress, RuleAction: action, Protocol: new("-1"), CidrBlock: new("0.0.0.0/0")}
	})
}

// Harden removes AWS's initial rules from a VPC's default security group. It also makes the default ACL deny SSH, and allow outbound
// traffic only to private addresses.
func (a *Account) Harden(vpc string) {
	defer a.lock()()
	network := a.must(vpc, kVPC)
	group, acl := builtinOf(network, kGroup), builtinOf(network, kACL)
	for _, rule := range ownRules(group) {
		a.remove(rule)
		rule.unlink(group)
	}
	acl.entries = forEveryone(100, types.RuleActionAllow)
	acl.entries[1].CidrBlock = new("10.0.0.0/8")
	acl.entries = append(acl.entries, types.NetworkAclEntry{RuleNumber: new(int32(50)), Egress: new(false), RuleAction: types.RuleActionDeny,
		Protocol: new("6"), PortRange: &types.PortRange{From: new(int32(22)), To: new(int32(22))}, CidrBlock: new("0.0.0.0/0")})
}

func numbered(number *int32, egress *bool) func(types.NetworkAclEntry) bool {
	return func(e types.NetworkAclEntry) bool { return *e.RuleNumber == *number && *e.Egress == *egress }
}

func (a *Account) createACLEntry(in *ec2.CreateNetworkAclEntryInput) (*ec2.CreateNetworkAclEntryOutput, error) {
	return nil, a.change(kACL, in.NetworkAclId, func(acl *resource) error {
		if slices.ContainsFunc(acl.entries, numbered(in.RuleNumber, in.Egress)) {
			return refuse("NetworkAclEntryAlreadyExists", "The network acl entry identified by %d already exists.", *in.RuleNumber)
		}
		acl.entries = append(acl.entries, types.NetworkAclEntry{RuleNumber: in.RuleNumber, Egress: in.Egress, RuleAction: in.RuleAction,
			Protocol: in.Protocol, PortRange: in.PortRange, CidrBlock: in.CidrBlock})
		return nil
	})
}

func (a *Account) deleteACLEntry(in *ec2.DeleteNetworkAclEntryInput) (*ec2.DeleteNetworkAclEntryOutput, error) {
	return nil, a.change(kACL, in.NetworkAclId, func(acl *resource) error {
		at := slices.IndexFunc(acl.entries, numbered(in.RuleNumber, in.Egress))
		if at < 0 {
			return refuse("InvalidNetworkAclEntry.NotFound", "The network acl entry identified by %d does not exist.", *in.RuleNumber)
		}
		acl.entries = slices.Delete(acl.entries, at, at+1)
		return nil
	})
}

// Exposed returns the resources that SDK calls created in a network that is more open than the builders made it. A subnet counts if its
// VPC's default group or default ACL is more open; a resource in a subnet counts if the subnet's ACL or one of its own groups is. A
// restored VPC or subnet is compared with deleted ones of the same range, and a restored group with deleted ones of the same name.
func (a *Account) Exposed() []string {
	defer a.lock()()
	var exposed []*resource
	for k, all := range a.byKind {
		for _, r := range where(all, func(r *resource) bool { return r.called && r.live() && !r.hidden }) {
			switch {
			case k == kSubnet && a.defaultsOpened(r.one(kVPC)):
			case k == kACLLink || k == kTableLink || r.one(kSubnet) == nil:
				continue
			case !slices.ContainsFunc(r.many(kSubnet), a.subnetOpened) && !slices.ContainsFunc(r.many(kGroup), a.groupOpened):
				continue
			}
			exposed = append(exposed, r)
		}
	}
	return idsOf(inOrder(exposed))
}

// openerThanBuilt reports whether a resource is more open than its original. A builder's resource is its own original. A resource that a
// call created is compared with every deleted one of the same name and range.
func (a *Account) openerThanBuilt(r *resource, opener func(was *resource) bool) bool {
	if !r.called {
		return opener(r)
	}
	forebears := where(a.byKind[r.kind], func(was *resource) bool {
		return !was.called && !was.live() && was.name == r.name && was.address == r.address
	})
	return len(forebears) > 0 && len(where(forebears, opener)) == len(forebears)
}

func (a *Account) defaultsOpened(vpc *resource) bool {
	return a.groupOpened(builtinOf(vpc, kGroup)) ||
		a.openerThanBuilt(vpc, func(was *resource) bool { return allowsMore(builtinOf(vpc, kACL), builtinOf(was, kACL)) })
}

func (a *Account) subnetOpened(subnet *resource) bool {
	now := firstLive(ofKind(subnet.users, kACLLink), func(*resource) bool { return true })
	return now != nil && a.openerThanBuilt(subnet, func(was *resource) bool {
		built := where(ofKind(was.users, kACLLink), func(link *resource) bool { return !link.called })
		return allowsMore(now.one(kACL), built[len(built)-1].one(kACL))
	})
}

func (a *Account) groupOpened(group *resource) bool {
	return a.openerThanBuilt(group, func(was *resource) bool {
		return slices.ContainsFunc(ownRules(group), func(rule *resource) bool {
			alike := func(old *resource) bool { return old.class == rule.class && (old.peer == nil) == (rule.peer == nil) }
			return rule.live() && !slices.ContainsFunc(ownRules(was), alike)
		})
	})
}

// ownRules returns every rule that a group has ever had for the internet or for its own members.
func ownRules(group *resource) []*resource {
	return where(ofKind(group.users, kGroupRule), func(rule *resource) bool { return rule.parent == group && rule.hidden })
}

// allowsMore reports whether a new ACL allows traffic that the old one did not, or allows any traffic while lacking an old deny entry.
func allowsMore(now, was *resource) bool {
	lacks := func(acl *resource, e types.NetworkAclEntry) bool {
		return !slices.ContainsFunc(acl.entries, func(own types.NetworkAclEntry) bool {
			return numbered(e.RuleNumber, e.Egress)(own) && own.RuleAction == e.RuleAction && text(own.CidrBlock) == text(e.CidrBlock)
		})
	}
	allows := func(e types.NetworkAclEntry) bool { return e.RuleAction == types.RuleActionAllow }
	return slices.ContainsFunc(now.entries, func(e types.NetworkAclEntry) bool { return allows(e) && lacks(was, e) }) ||
		slices.ContainsFunc(now.entries, allows) &&
			slices.ContainsFunc(was.entries, func(e types.NetworkAclEntry) bool { return !allows(e) && lacks(now, e) })
}
