package sim

import (
	"maps"
	"time"
)

// Demo returns the account behind --demo: the three incidents, a healthy stack, a serverless app, a static site, an inherited
// sandbox, some plain orphans, and a bill that leads to more. Its ids are the same on every start, and a target drains in six seconds.
func Demo() *Account {
	return DemoWith(Options{Pace: 0.02, Latency: 30 * time.Millisecond, PageSize: 50})
}

// DemoWith builds the demo's resources in an account with other options.
func DemoWith(opts Options) *Account {
	a := New(opts)
	a.aged(412*day, func() {
		a.Attach(a.Role("admin", nil), a.globalARN("iam", "aws", "policy/AdministratorAccess"))
	})
	var cluster, k8s Scenario
	a.aged(9*day, func() { ListenerInUse(a, "lab") })
	clusters := a.MadeBy(func() {
		a.aged(47*day, func() { cluster = LostCluster(a) })
		a.aged(133*day, func() { k8s = KubernetesELB(a) })
	})
	maps.DeleteFunc(clusters, func(id string, _ bool) bool { return cluster.Doomed[id] || k8s.Doomed[id] })
	a.work(clusters)
	var subnet string
	a.work(a.MadeBy(func() { a.aged(204*day, func() { subnet = a.shop(cluster.Names["public_zone"]) }) }))
	a.strays(subnet, cluster.Names["public_zone"])
	a.sandbox()
	a.aged(150*day, a.serverless)
	a.aged(270*day, func() { a.staticSite(cluster.Names["public_zone"]) })
	a.dateObjects()
	a.demoStates()
	a.forgotten()
	a.demoBill()
	return a
}

// aged backdates the resources that build makes, unless build itself gave them an age of less than a day.
func (a *Account) aged(age time.Duration, build func()) {
	unlock := a.lock()
	first := a.serial
	unlock()
	build()
	defer a.lock()()
	for _, r := range a.byKey {
		if r.serial > first && a.now.Sub(r.created) >= day {
			r.created = a.now.Add(-age)
		}
	}
}

// shop builds a stack with nothing wrong with it, and returns one of its subnets.
func (a *Account) shop(zone string) string {
	tags := Tags{"stack": "shop"}
	vpc := a.VPC(withName(tags, "shop"))
	subnets := a.twoSubnets(vpc, "shop-public", tags)
	a.RouteTable(vpc, a.Gateway(vpc, withName(tags, "shop-gateway")), withName(tags, "shop-public"), subnets...)
	front, web := a.Group(vpc, "shop-alb", tags), a.Group(vpc, "shop-web", tags)
	a.Allow(front, "")
	a.Allow(web, front)
	alb := a.Protect(a.ALB("shop-alb", tags, subnets[0], subnets[1], front))
	targets := a.TargetGroup("shop-web", vpc, "instance", 8080, tags)
	a.Listener(alb, 443, targets, a.Certificate("shop.example.com", tags))
	a.Alias(zone, "shop.example.com", alb)
	role := a.Role("shop-web", tags)
	a.Attach(role, a.Policy("shop-read-orders", tags))
	profile := a.Profile("shop-web-profile", role, tags)
	for i, name := range []string{"shop-web-1", "shop-web-2"} {
		a.Register(targets, a.Instance(subnets[i], withName(tags, name), web, profile), 8080)
	}
	a.Bucket("shop-orders", 12, merged(tags, Tags{"unsnarl:keep": "true"}))
	a.LogGroup("/shop/web", tags)
	a.Unmodelled("athena", "workgroup/shop-reports", tags)
	return subnets[0]
}

// strays builds orphans that belong to nothing.
func (a *Account) strays(subnet, zone string) {
	a.aged(291*day, func() { a.Volume("", 500, Tags{"Name": "jenkins-home"}) })
	a.aged(74*day, func() { a.Volume("", 100, Tags{"Name": "postgres-restore-test"}) })
	a.aged(3*day, func() { a.Volume("", 20, nil) })
	a.aged(166*day, func() { a.Address(Tags{"Name": "old-bastion"}) })
	a.aged(21*day, func() { a.Address(nil) })
	a.aged(88*day, func() { a.NAT(subnet, a.Address(Tags{"Name": "migration-nat"}), Tags{"Name": "migration-nat"}) })
	gone := a.ALB("staging-alb", nil, subnet)
	a.Alias(zone, "staging.example.com", gone)
	a.Remove(gone)
}
