package sim

import (
	"fmt"
	"math/rand/v2"
)

// Random returns a small valid account that depends only on the seed. Most resources are tagged stack=a or stack=b, a
// few unsnarl:keep, and a few have deletion protection. With an odd seed the VPC is hardened.
func Random(seed uint64) *Account { return RandomWith(seed, Options{}) }

// RandomWith is Random with options.
func RandomWith(seed uint64, opts Options) *Account {
	g := &generator{Account: New(opts), dice: rand.New(rand.NewPCG(seed, 3))}
	g.network()
	if seed%2 == 1 {
		g.Harden(g.vpc)
	}
	// No piece adds more than 15 resources, which keeps the account within 60.
	pieces := []func(){g.groupRules, g.compute, g.compute, g.loose, g.nat, g.balancer, g.balancer, g.classic, g.identity, g.containers, g.data}
	for size := 10 + g.dice.IntN(36); len(g.Alive()) < size; {
		pieces[g.dice.IntN(len(pieces))]()
	}
	return g.Account
}

// generator remembers the ids of the resources built so far, for later pieces to use.
type generator struct {
	*Account
	dice                                                             *rand.Rand
	names                                                            int
	vpc, gateway                                                     string
	subnets, groups, instances, balancers, roles, profiles, policies []string
}

func (g *generator) oneIn(n int) bool { return g.dice.IntN(n) == 0 }

// pick returns one of the ids, or "" if there is none.
func (g *generator) pick(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return ids[g.dice.IntN(len(ids))]
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) tags() Tags {
	tags := Tags{}
	if !g.oneIn(5) {
		tags["stack"] = g.pick([]string{"a", "a", "b"})
	}
	if g.oneIn(25) {
		tags["unsnarl:keep"] = "true"
	}
	return tags
}

func (g *generator) maybeProtect(id string) string {
	if g.oneIn(6) {
		g.Protect(id)
	}
	return id
}

func (g *generator) network() {
	g.vpc = g.VPC(g.tags())
	for range 1 + g.dice.IntN(2) {
		g.subnets = append(g.subnets, g.Subnet(g.vpc, g.tags()))
		g.groups = append(g.groups, g.Group(g.vpc, g.name("group"), g.tags()))
	}
	if !g.oneIn(3) {
		g.gateway = g.Gateway(g.vpc, g.tags())
		g.RouteTable(g.vpc, g.gateway, g.tags(), g.subnets[0])
	}
	if g.oneIn(4) {
		g.ACL(g.vpc, g.tags(), g.pick(g.subnets))
	}
	if g.oneIn(4) {
		g.DHCP(g.tags(), g.vpc)
	}
}

func (g *generator) groupRules() {
	group, other := g.Group(g.vpc, g.name("group"), g.tags()), g.pick(g.groups)
	g.groups = append(g.groups, group)
	g.Allow(other, group)
	switch g.dice.IntN(4) {
	case 0:
		g.Allow(group, other)
	case 1:
		g.AllowEgress(group, other)
	case 2:
		g.Allow(g.DefaultGroup(g.vpc), group)
	}
}

func (g *generator) compute() {
	with := []string{g.pick(g.groups), g.pick(g.profiles)}
	if g.oneIn(3) {
		with = append(with, g.KeyPair(g.name("key"), g.tags()))
	}
	if g.oneIn(4) {
		g.LaunchTemplate(g.name("template"), g.tags(), with...)
	}
	subnet := g.pick(g.subnets)
	instance := g.maybeProtect(g.Instance(subnet, g.tags(), with...))
	g.instances = append(g.instances, instance)
	if g.oneIn(3) {
		g.Volume(instance, 20, g.tags())
	}
	if g.oneIn(4) {
		g.Interface(subnet, g.tags(), g.pick(g.groups), instance)
	}
	if g.gateway != "" && g.oneIn(3) {
		g.Associate(g.Address(g.tags()), instance)
	}
}

func (g *generator) loose() {
	switch g.dice.IntN(3) {
	case 0:
		g.Volume("", 50, g.tags())
	case 1:
		g.Address(g.tags())
	default:
		g.Interface(g.pick(g.subnets), g.tags(), g.pick(g.groups))
	}
}

func (g *generator) nat() {
	address := ""
	if g.gateway != "" {
		address = g.Address(g.tags())
	}
	nat := g.NAT(g.subnets[0], address, g.tags())
	if g.oneIn(2) {
		g.RouteTable(g.vpc, nat, g.tags(), g.Subnet(g.vpc, g.tags()))
	}
}

func (g *generator) balancer() {
	alb := g.maybeProtect(g.ALB(g.name("alb"), g.tags(), append([]string{g.pick(g.groups)}, g.subnets...)...))
	g.balancers = append(g.balancers, alb)
	targets, certificate := g.TargetGroup(g.name("targets"), g.vpc, "instance", 8080, g.tags()), ""
	if g.oneIn(3) {
		certificate = g.Certificate(g.name("site")+".example.com", g.tags())
	}
	listener := g.Listener(alb, 443, targets, certificate)
	if instance := g.pick(g.instances); instance != "" {
		g.Register(targets, instance, 8080)
	}
	if g.oneIn(2) {
		g.DenyRule(listener)
	}
	if g.oneIn(3) {
		g.Rule(listener, g.TargetGroup(g.name("targets"), g.vpc, "ip", 8080, g.tags()))
	}
	if g.oneIn(2) {
		front := g.TargetGroup(g.name("front"), g.vpc, "alb", 443, g.tags())
		g.Register(front, alb, 443)
		g.Listener(g.NLB(g.name("nlb"), g.tags(), g.subnets[0]), 443, front)
	}
}

func (g *generator) classic() {
	g.balancers = append(g.balancers, g.Classic(g.name("classic"), g.tags(), g.pick(g.subnets), g.pick(g.groups), g.pick(g.instances)))
}

func (g *generator) identity() {
	role := g.Role(g.name("role"), g.tags())
	g.roles = append(g.roles, role)
	if len(g.policies) == 0 || g.oneIn(3) {
		g.policies = append(g.policies, g.Policy(g.name("policy"), g.tags()))
	}
	g.Attach(role, g.pick(g.policies))
	if g.oneIn(2) {
		g.InlineDeny(role)
	}
	if g.oneIn(2) {
		g.Attach(role, g.DenyPolicy(g.name("limits"), g.tags()))
	}
	if g.oneIn(2) {
		g.profiles = append(g.profiles, g.Profile(g.name("profile"), role, g.tags()))
	}
}

func (g *generator) containers() {
	cluster := g.ECSCluster(g.name("cluster"), g.tags())
	definition := g.TaskDefinition(g.name("app"), g.tags(), g.pick(g.roles), g.maybeProtect(g.LogGroup(g.name("/ecs/app"), g.tags())))
	if g.oneIn(4) {
		g.ECSTask(cluster, definition, g.tags(), g.pick(g.subnets), g.pick(g.groups))
		return
	}
	service := g.ECSService(cluster, g.name("service"), definition, g.dice.Int32N(3), g.tags(), g.pick(g.subnets), g.pick(g.groups))
	if g.oneIn(2) {
		g.ScalingPolicy(g.ScalableTarget(service, nil), "cpu")
	}
}

func (g *generator) data() {
	if g.oneIn(2) {
		g.Bucket(g.name("bucket"), g.dice.IntN(6), g.tags())
		return
	}
	domain := g.name("zone") + ".example.com"
	zone := g.Zone(domain, g.pick([]string{"", g.vpc}), g.tags())
	if balancer := g.pick(g.balancers); balancer != "" {
		g.Alias(zone, "www."+domain, balancer)
	}
	if g.oneIn(2) {
		g.Record(zone, domain, "TXT", `"v=spf1 -all"`)
	}
}
