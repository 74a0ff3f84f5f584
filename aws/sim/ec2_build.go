package sim

import (
	"cmp"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// VPC makes a VPC with its main route table, and a default group and default ACL that are as open as AWS makes them.
func (a *Account) VPC(tags Tags) string {
	defer a.lock()()
	return a.addVPC("10.0.0.0/16", tags).id
}

func (a *Account) addVPC(block string, tags Tags) *resource {
	vpc := a.add(&resource{kind: kVPC, address: block}, tags)
	group := a.addGroup(&resource{kind: kGroup, name: "default", note: "default VPC security group", parent: vpc, builtin: true}, nil, vpc)
	a.addGroupRule(group, group, ingress)
	a.add(&resource{kind: kACL, parent: vpc, builtin: true, entries: forEveryone(100, types.RuleActionAllow)}, nil)
	table := a.add(&resource{kind: kTable, parent: vpc, builtin: true}, nil)
	a.add(&resource{kind: kTableLink, parent: table, builtin: true, hidden: true}, nil)
	return vpc
}

// DefaultGroup returns a VPC's default security group.
func (a *Account) DefaultGroup(vpc string) string {
	defer a.lock()()
	return builtinOf(a.must(vpc, kVPC), kGroup).id
}

func builtinOf(vpc *resource, k kind) *resource { return ofKind(vpc.users, k)[0] }

// Subnet makes a subnet. A VPC's subnets alternate between two availability zones.
func (a *Account) Subnet(vpc string, tags Tags) string {
	defer a.lock()()
	network := a.must(vpc, kVPC)
	n := len(ofKind(network.users, kSubnet))
	subnet := a.add(&resource{kind: kSubnet, address: fmt.Sprintf("10.0.%d.0/24", n%256), zone: a.opts.Region + "ab"[n%2:][:1]}, tags, network)
	a.setACL(subnet, builtinOf(network, kACL))
	return subnet.id
}

func (a *Account) setACL(subnet, acl *resource) *resource {
	for _, link := range a.users(subnet, kACLLink) {
		a.remove(link)
	}
	return a.add(&resource{kind: kACLLink, parent: subnet, hidden: acl.builtin}, nil, acl)
}

// ACL makes a network ACL and moves the subnets to it.
func (a *Account) ACL(vpc string, tags Tags, subnets ...string) string {
	defer a.lock()()
	acl := a.add(&resource{kind: kACL}, tags, a.must(vpc, kVPC))
	for _, subnet := range a.mustAll(subnets, kSubnet) {
		a.setACL(subnet, acl)
	}
	return acl.id
}

// Gateway makes an internet gateway, attached unless vpc is empty.
func (a *Account) Gateway(vpc string, tags Tags) string {
	defer a.lock()()
	gateway := a.add(&resource{kind: kGateway}, tags)
	if vpc != "" {
		a.add(&resource{kind: kGatewayLink, id: gateway.id + ":" + vpc}, nil, gateway, a.must(vpc, kVPC))
	}
	return gateway.id
}

// RouteTable makes a table for the subnets. Its default route, unless target is empty, leads to an internet gateway,
// a NAT gateway or an interface.
func (a *Account) RouteTable(vpc, target string, tags Tags, subnets ...string) string {
	defer a.lock()()
	table := a.add(&resource{kind: kTable, peer: a.must(target, kGateway, kNAT, kInterface)}, tags, a.must(vpc, kVPC))
	for _, subnet := range a.mustAll(subnets, kSubnet) {
		a.add(&resource{kind: kTableLink, parent: subnet}, nil, table)
	}
	return table.id
}

// DHCP makes a DHCP options set for VPCs that have none yet.
func (a *Account) DHCP(tags Tags, vpcs ...string) string {
	defer a.lock()()
	options := a.add(&resource{kind: kDHCP}, tags)
	for _, vpc := range a.mustAll(vpcs, kVPC) {
		vpc.link(options)
	}
	return options.id
}

// Address allocates an elastic IP.
func (a *Account) Address(tags Tags) string {
	defer a.lock()()
	return a.add(&resource{kind: kAddress, publicIP: a.publicIP()}, tags).id
}

// publicIP draws on the ranges reserved for documentation.
func (a *Account) publicIP() string {
	return fmt.Sprintf("%s.%d", []string{"203.0.113", "198.51.100", "192.0.2"}[a.serial/250%3], a.serial%250+1)
}

// Associate maps an address to an instance or an interface, and returns the association.
func (a *Account) Associate(address, holder string) string {
	defer a.lock()()
	eni := a.must(holder, kInterface, kInstance)
	if eni.kind == kInstance {
		eni = a.users(eni, kInterface)[0]
	}
	return a.associate(a.must(address, kAddress), eni).id
}

func (a *Account) associate(address, eni *resource) *resource {
	eni.publicIP = ""
	return a.add(&resource{kind: kAddressLink, parent: eni}, nil, address)
}

// NAT makes a NAT gateway, a private one if address is empty.
func (a *Account) NAT(subnet, address string, tags Tags) string {
	defer a.lock()()
	return a.addNAT(a.must(subnet, kSubnet), a.must(address, kAddress), tags).id
}

func (a *Account) addNAT(in, eip *resource, tags Tags) *resource {
	nat := a.add(&resource{kind: kNAT, state: "available"}, tags, in, in.one(kVPC), eip)
	eni := a.addInterface(&resource{
		parent: nat, note: "Interface for NAT Gateway " + nat.id, requester: "036872051663", class: "nat_gateway",
	}, nil, in)
	if eip != nil {
		a.associate(eip, eni)
	}
	return nat
}

// DeletedNAT makes a NAT gateway that has been deleted, its address released, and that is still listed.
func (a *Account) DeletedNAT(subnet string, tags Tags) string {
	address := a.Address(nil)
	nat := a.NAT(subnet, address, tags)
	defer a.lock()()
	a.end(a.must(nat, kNAT), "deleted")
	a.remove(a.must(address, kAddress))
	return nat
}

const ingress, egress = "ingress", "egress"

// Group makes a security group that allows all outbound traffic.
func (a *Account) Group(vpc, name string, tags Tags) string {
	defer a.lock()()
	return a.addGroup(&resource{kind: kGroup, name: name, note: name}, tags, a.must(vpc, kVPC)).id
}

func (a *Account) addGroup(group *resource, tags Tags, vpc *resource) *resource {
	a.addGroupRule(a.add(group, tags, vpc), nil, egress)
	return group
}

func (a *Account) addGroupRule(group, peer *resource, direction string) *resource {
	return a.add(&resource{kind: kGroupRule, parent: group, peer: peer, class: direction, hidden: peer == nil || peer == group}, nil)
}

// Allow adds an ingress rule to group that names source, or the whole internet if source is empty.
func (a *Account) Allow(group, source string) string {
	defer a.lock()()
	return a.addGroupRule(a.must(group, kGroup), a.must(source, kGroup), ingress).id
}

// AllowEgress adds an egress rule to group that names destination.
func (a *Account) AllowEgress(group, destination string) string {
	defer a.lock()()
	return a.addGroupRule(a.must(group, kGroup), a.must(destination, kGroup), egress).id
}

// Interface makes an ordinary network interface. The with ids are its security groups and, optionally, an instance that it outlives.
func (a *Account) Interface(subnet string, tags Tags, with ...string) string {
	defer a.lock()()
	eni := a.addInterface(&resource{}, tags, a.must(subnet, kSubnet), a.mustAll(with, kGroup, kInstance)...)
	if instance := eni.one(kInstance); instance != nil {
		eni.size = int32(len(a.users(instance, kInterface)) - 1)
	}
	return eni.id
}

// ServiceInterface describes a network interface that a service owns.
type ServiceInterface struct {
	Description string
	Requester   string // such as "amazon-rds"; an AWS account number by default
	Type        string // such as "lambda"; "interface" by default
	Subnet      string
	Groups      []string
}

// AddInterface makes a service's interface, which cannot be deleted until [Account.Strand]. [Account.Remove] acts as its service would.
func (a *Account) AddInterface(spec ServiceInterface) string {
	defer a.lock()()
	eni := &resource{note: spec.Description, requester: cmp.Or(spec.Requester, "912345678901"), class: spec.Type}
	return a.addInterface(eni, nil, a.must(spec.Subnet, kSubnet), a.mustAll(spec.Groups, kGroup)...).id
}

// Strand leaves a service's interface detached, with the status "available".
func (a *Account) Strand(eni string) {
	defer a.lock()()
	r := a.must(eni, kInterface)
	r.state, r.parent = "available", nil
}

func (a *Account) addInterface(eni *resource, tags Tags, subnet *resource, uses ...*resource) *resource {
	eni.kind, eni.zone = kInterface, subnet.zone
	eni.address = fmt.Sprintf("%s%d", subnet.address[:len(subnet.address)-len("0/24")], 4+len(subnet.users)%250)
	eni.class = cmp.Or(eni.class, "interface")
	return a.add(eni, tags, append([]*resource{subnet, subnet.one(kVPC)}, uses...)...)
}

// Instance makes a running instance, whose root volume and interface are deleted with it. The with ids are its security groups, instance
// profile and key pair.
func (a *Account) Instance(subnet string, tags Tags, with ...string) string {
	defer a.lock()()
	return a.addInstance(a.must(subnet, kSubnet), tags, a.mustAll(with, kGroup, kProfile, kKeyPair)).id
}

func (a *Account) addInstance(in *resource, tags Tags, with []*resource) *resource {
	instance := a.add(&resource{kind: kInstance, state: "running", class: "t3.small", zone: in.zone}, tags, in, in.one(kVPC))
	instance.link(with...)
	if instance.one(kGroup) == nil {
		instance.link(builtinOf(in.one(kVPC), kGroup))
	}
	instance.address = a.addInterface(&resource{parent: instance}, nil, in, instance.many(kGroup)...).address
	a.add(&resource{kind: kVolume, parent: instance, size: 8, zone: in.zone, name: rootDevice}, nil)
	return instance
}

// Stop leaves an instance stopped.
func (a *Account) Stop(instance string) {
	defer a.lock()()
	a.must(instance, kInstance).state = "stopped"
}

// ProtectFromStop sets disableApiStop, which blocks termination too.
func (a *Account) ProtectFromStop(instance string) {
	defer a.lock()()
	a.must(instance, kInstance).noStop = true
}

// Volume makes a gp3 volume that outlives its instance, or an unattached one if instance is empty.
func (a *Account) Volume(instance string, gib int32, tags Tags) string {
	defer a.lock()()
	volume := a.add(&resource{kind: kVolume, size: gib, zone: a.opts.Region + "a"}, tags, a.must(instance, kInstance))
	if holder := volume.one(kInstance); holder != nil {
		volume.zone, volume.name = holder.zone, fmt.Sprintf("/dev/sd%c", 'd'+len(a.users(holder, kVolume)))
	}
	return volume.id
}

// KeyPair makes a key pair.
func (a *Account) KeyPair(name string, tags Tags) string {
	defer a.lock()()
	id := "key-0" + a.hex(16)
	return a.add(&resource{kind: kKeyPair, id: name, note: id, arn: a.arn("ec2", "key-pair/"+id)}, tags).id
}

// LaunchTemplate makes a template with one version. The with ids are security groups, an instance profile, a key pair and a subnet.
func (a *Account) LaunchTemplate(name string, tags Tags, with ...string) string {
	defer a.lock()()
	template := a.add(&resource{kind: kTemplate, name: name}, tags)
	a.addTemplateVersion(template, a.mustAll(with, kGroup, kProfile, kKeyPair, kSubnet))
	return template.id
}

// TemplateVersion adds a version to a launch template.
func (a *Account) TemplateVersion(template string, with ...string) {
	defer a.lock()()
	a.addTemplateVersion(a.must(template, kTemplate), a.mustAll(with, kGroup, kProfile, kKeyPair, kSubnet))
}

func (a *Account) addTemplateVersion(template *resource, named []*resource) {
	template.size++
	a.add(&resource{
		kind: kTemplateVer, id: fmt.Sprint(template.id, "/", template.size), parent: template, size: template.size, hidden: true,
	}, nil, named...)
}
