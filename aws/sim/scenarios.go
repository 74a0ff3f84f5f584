package sim

import "time"

// Scenario is an incident built in an account, with the expected result of its clean-up.
type Scenario struct {
	Names  map[string]string // the ids of notable resources
	Doomed map[string]bool   // what the clean-up must remove, and nothing else
	Floor  time.Duration     // the least time that the clean-up can take: AWS's delays along the longest chain, at the account's pace
}

func withName(tags Tags, name string) Tags { return merged(tags, Tags{"Name": name}) }

func (a *Account) twoSubnets(vpc, name string, tags Tags) []string {
	return []string{a.Subnet(vpc, withName(tags, name+"-a")), a.Subnet(vpc, withName(tags, name+"-b"))}
}

// ListenerInUse builds an NLB in front of an ALB in front of ECS, tagged stack=STACK, in a VPC that stays.
// The clean-up is: delete --tag stack=STACK --allow data.
//
// Names: vpc, bystander, policy, group, certificate, alb, nlb, listener_80, listener_443, group_80, group_443, instance,
// cluster, service_hub, service_deploy.
func ListenerInUse(a *Account, stack string) Scenario {
	tags := Tags{"stack": stack}
	vpc := a.VPC(Tags{"Name": stack + "-network"})
	subnets := a.twoSubnets(vpc, stack+"-public", nil)
	a.RouteTable(vpc, a.Gateway(vpc, Tags{"Name": stack + "-gateway"}), Tags{"Name": stack + "-public"}, subnets...)
	bystander := a.Instance(subnets[0], Tags{"Name": "bystander"}, a.Group(vpc, "bystander", nil))
	policy := a.Policy(stack+"-shared", nil)
	a.Attach(a.Role(stack+"-bystander-role", nil), policy)

	names := map[string]string{"vpc": vpc, "bystander": bystander, "policy": policy}
	doomed := a.MadeBy(func() {
		group := a.Group(vpc, stack+"-web", tags)
		certificate := a.Certificate(stack+".example.com", tags)
		alb := a.Internal(a.ALB(stack+"-alb", tags, subnets[0], subnets[1], group))
		nlb := a.NLB(stack+"-nlb", tags, subnets[0], a.Address(withName(tags, stack+"-nlb")))
		hub, deploy := a.TargetGroup(stack+"-hub", vpc, "ip", 8000, tags), a.TargetGroup(stack+"-deploy", vpc, "ip", 8000, tags)
		for _, front := range []struct {
			name        string
			port        int32
			certificate string
		}{{"80", 80, ""}, {"443", 443, certificate}} {
			listener := a.Listener(alb, front.port, hub, front.certificate)
			a.Rule(listener, deploy)
			targets := a.TargetGroup(stack+"-nlb-to-alb-"+front.name, vpc, "alb", front.port, tags)
			a.Register(targets, alb, front.port)
			a.Listener(nlb, front.port, targets)
			names["listener_"+front.name], names["group_"+front.name] = listener, targets
		}
		role := a.Role(stack+"-execution", tags)
		a.Attach(role, policy)
		names["instance"] = a.Instance(subnets[1], withName(tags, stack+"-runner"), group, a.Profile(stack+"-profile", role, tags),
			a.KeyPair(stack+"-key", tags))
		cluster := a.ECSCluster(stack, tags)
		for _, app := range []struct{ name, targets string }{{"hub", hub}, {"deploy", deploy}} {
			name := stack + "-" + app.name
			definition := a.TaskDefinition(name, tags, role, a.LogGroup("/ecs/"+name, tags))
			names["service_"+app.name] = a.ECSService(cluster, name, definition, 1, tags, subnets[0], subnets[1], group, app.targets)
		}
		a.ScalingPolicy(a.ScalableTarget(names["service_hub"], nil), "cpu")
		names["alb"], names["nlb"], names["group"], names["certificate"], names["cluster"] = alb, nlb, group, certificate, cluster
	})
	return Scenario{names, doomed, a.paced(TaskStop)}
}

type openShift struct {
	tags                 Tags
	vpc, private, worker string
}

// openShift builds one OpenShift 4.0 cluster in a VPC of its own. That installer does not tag instance profiles.
func (a *Account) openShift(name, clusterID, publicZone string) openShift {
	tags := Tags{"kubernetes.io/cluster/" + name: "owned", "openshiftClusterID": clusterID}
	vpc := a.VPC(withName(tags, name+".example.com"))
	a.DHCP(withName(tags, name+"-dhcp"), vpc)
	public, private := a.twoSubnets(vpc, name+"-public", tags), a.twoSubnets(vpc, name+"-private", tags)
	a.RouteTable(vpc, a.Gateway(vpc, withName(tags, name+"-igw")), withName(tags, name+"-public"), public...)
	for i, zone := range []string{"-a", "-b"} {
		nat := a.NAT(public[i], a.Address(withName(tags, name+"-eip"+zone)), withName(tags, name+"-nat"+zone))
		a.RouteTable(vpc, nat, withName(tags, name+"-private"+zone), private[i])
	}
	master, worker := a.Group(vpc, name+"-master", tags), a.Group(vpc, name+"-worker", tags)
	a.Allow(master, worker)
	a.Allow(worker, master)
	a.Allow(master, master)
	nlb := a.NLB(name+"-ext", tags, public...)
	a.Listener(nlb, 6443, a.TargetGroup(name+"-api-ext", vpc, "ip", 6443, tags))
	a.Alias(a.Zone(name+".example.com", vpc, tags), "api."+name+".example.com", nlb)
	a.Alias(publicZone, "api."+name+".example.com", nlb)
	a.Bucket(name+"-image-registry", 5, tags)
	a.Profile(name+"-worker-profile", a.Role(name+"-worker-role", tags), nil)
	return openShift{tags, vpc, private[0], worker}
}

// LostCluster builds the half-installed OpenShift cluster ocp4 beside the live ocp4-on-aws.
// The clean-up is: delete --owner ocp4 --allow likely,data.
//
// Names: vpc, deleted_nat, public_zone, live_vpc, live_instance.
func LostCluster(a *Account) Scenario {
	zone := a.Zone("example.com", "", nil)
	live := a.openShift("ocp4-on-aws", "5d1e0c52-0000-4000-8000-00000000000a", zone)
	node := a.Instance(live.private, withName(live.tags, "ocp4-on-aws-worker-0"), live.worker, "ocp4-on-aws-worker-profile")
	a.Profile("ocp4-on-aws-master-profile", a.Role("ocp4-on-aws-master-role", live.tags), nil)

	names := map[string]string{"public_zone": zone, "live_vpc": live.vpc, "live_instance": node}
	doomed := a.MadeBy(func() {
		lost := a.openShift("ocp4", "b78c01d7-0000-4000-8000-00000000000b", zone)
		names["vpc"] = lost.vpc
		for range 3 {
			names["deleted_nat"] = a.DeletedNAT(lost.private, lost.tags)
		}
		a.Profile("ocp4-bootstrap-profile", "", nil)
		a.Profile("ocp4-master-profile", "", nil)
		a.Role("ocp4-bootstrap-role", Tags{"openshiftClusterID": lost.tags["openshiftClusterID"], "Name": "ocp4-bootstrap"})
		secondAttempt := Tags{"openshiftClusterID": "782fec19-0000-4000-8000-00000000000c"}
		a.Role("ocp4-master-role", merged(lost.tags, secondAttempt))
	})
	return Scenario{names, doomed, a.paced(NATDeletion)}
}

// KubernetesELB builds the classic load balancers of the live cluster prod, which re-creates its own ten seconds after
// a delete, and of the dead cluster old. The clean-up is: delete --owner old.
//
// Names: vpc, node, node_group, and live_ or dead_ followed by elb, group or rule.
func KubernetesELB(a *Account) Scenario {
	shared := Tags{"kubernetes.io/cluster/prod": "shared", "kubernetes.io/cluster/old": "shared"}
	vpc := a.VPC(withName(shared, "clusters"))
	subnets := a.twoSubnets(vpc, "clusters", shared)
	a.RouteTable(vpc, a.Gateway(vpc, Tags{"Name": "clusters-gateway"}), Tags{"Name": "clusters-public"}, subnets...)
	prod := Tags{"kubernetes.io/cluster/prod": "owned", "KubernetesCluster": "prod"}
	nodes := a.Group(vpc, "nodes.prod", prod)
	node := a.Instance(subnets[0], merged(prod, Tags{"k8s.io/role/master": "1", "Name": "master-a.masters.prod"}), nodes)

	names := map[string]string{"vpc": vpc, "node": node, "node_group": nodes}
	service := func(which, name, instance string, tags Tags) string {
		group := a.Group(vpc, "k8s-elb-"+name, tags)
		names[which+"_group"], names[which+"_rule"], names[which+"_elb"] = group, a.Allow(nodes, group), name
		return a.Classic(name, merged(tags, Tags{"kubernetes.io/service-name": "ingress-nginx/ingress-nginx"}), subnets[0], subnets[1], group,
			instance)
	}
	live := service("live", "a1b2c3d4e5f611e9a0b10a1b2c3d4e5f", node, prod)
	unlock := a.lock()
	a.controllerEvent(a.must(live, kClassic), "CreateLoadBalancer", a.now.Add(-day))
	unlock()
	a.Recreate(live, 10*time.Second)
	doomed := a.MadeBy(func() {
		service("dead", "a9f8e7d6c5b411e9a0b10a9f8e7d6c5b", "", Tags{"kubernetes.io/cluster/old": "owned"})
	})
	return Scenario{names, doomed, a.paced(InterfaceLinger)}
}
