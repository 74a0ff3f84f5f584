package clue

// heldWords are the phrases with which tools report that a resource in a VPC is blocked.
const heldWords = "dependencyviolation|has dependencies|dependent object|timeout|timed out|deadline exceeded"

var balancerRefusals = []refusal{
	{
		says: "in use by registered target",
		cause: "this application load balancer is a target in a network load balancer's target group, which the error does not name; it " +
			"counts until it has drained, for up to 5 minutes",
		fix: "make the target attachment depend on the ALB's listener (depends_on in aws_lb_target_group_attachment), so that it is removed " +
			"first",
	},
	{
		says:  "in use by a listener or a rule",
		cause: "a listener or a rule still forwards to the target group, or its load balancer went only moments ago",
		fix:   "delete the listener first; to replace a target group, use name_prefix with create_before_destroy",
	},
	{
		says:  "associated with another service",
		cause: "an endpoint service or an API Gateway VPC link uses the load balancer",
		fix:   "delete that service or link first, above all when a controller owns the load balancer",
	},
	{
		says:  "deletion protection is enabled|disable deletion protection|deletion protection is activated|deletion protection enabled",
		cause: "its deletion protection is on",
		fix:   "turn the protection off and apply that change before the destroy",
	},
	{
		codes: "ResourceInUse", kinds: "certificate",
		cause: "a listener, a distribution or an API domain still uses the certificate; ACM goes on counting a user for 20 minutes or so " +
			"after it has gone",
		fix: "use create_before_destroy on the certificate, and delete its users first",
	},
}

var networkRefusals = []refusal{
	{
		says: "has some mapped public address", part: "internet-gateway-attachment",
		cause: "something in the VPC still has a public address: a load balancer, a NAT gateway or an instance",
		fix:   "make those depend on the internet gateway (depends_on), and delete a cluster's load balancers before the cluster",
	},
	{
		says: "has a subnet within cidr block", part: "subnet",
		cause: "a subnet still lies in that block of addresses",
		fix:   "take the subnet's VPC id from the block's association, so that the subnet goes first",
	},
	{
		says:  "'ela-attach' attachments",
		cause: "the interface belongs to a load balancer, a function or another service, and only that service can detach it",
		fix:   "delete its owner and wait; this is no problem of credentials",
	},
	{
		codes: "AuthFailure", kinds: "elastic-ip elastic-ip-association network-interface",
		cause: "a NAT gateway or a load balancer holds it, and only that service can let it go",
		fix:   "delete the holder first; this is no problem of credentials",
	},
	{
		codes: "InvalidIPAddress.InUse",
		cause: "the address is still associated with an instance, a NAT gateway or a load balancer",
		fix:   "delete or disassociate its holder first",
	},
	{
		codes: "ExistingVpcEndpointConnections",
		cause: "endpoints, perhaps of other accounts, are still connected to the service",
		fix:   "have their owners delete them, or reject the connections first",
	},
	{
		says:  "has non-deleted",
		cause: "the transit gateway or its route table still has attachments, which take minutes to go and may be another account's",
		fix:   "delete the attachments first, and wait until they are gone",
	},
	{
		codes: "CannotDelete", kinds: "security-group",
		cause: "it is a VPC's default group, which goes only with the VPC",
		fix:   "leave it out of the teardown; in Terraform, manage it as aws_default_security_group",
	},
	{
		kinds: "security-group", says: heldWords + "|could not delete security group",
		cause: "a network interface still has the group, or a rule of another group names it; interfaces outlast a load balancer, task or " +
			"function by minutes",
		fix: "delete what uses the group first; for groups that name each other, use separate rule resources or revoke_rules_on_delete",
	},
	{
		kinds: "subnet", says: heldWords,
		cause: "a network interface is still in the subnet, often of a load balancer, function or node that the tool did not make",
		fix:   "delete a cluster's Services and Ingresses before the cluster, and keep a function's role until its interfaces have gone",
	},
	{
		kinds: "vpc", says: heldWords,
		cause: "something made outside the tool is still in the VPC, such as a controller's security group or GuardDuty's endpoint; AWS " +
			"never says what",
		fix: "remove those before the VPC, or bring them under the same tool",
	},
	{
		kinds: "route-table network-acl", says: heldWords,
		cause: "a subnet or a gateway is still associated with it, or it is the VPC's main one, which goes only with the VPC",
		fix:   "remove the associations first",
	},
	{
		kinds: "dhcp-options", says: heldWords,
		cause: "a VPC still uses the options",
		fix:   "delete the VPC first, or give it the default options",
	},
	{
		kinds: "internet-gateway", says: heldWords,
		cause: "the gateway is still attached, and cannot be detached while anything in the VPC has a public address",
		fix:   "make load balancers, NAT gateways and instances depend on the gateway (depends_on)",
	},
	{
		kinds: "network-interface", says: "in use",
		cause: "the interface is still attached to an instance, or belongs to a service",
		fix:   "delete its owner, and wait until the interface is available or gone",
	},
}

var zoneRefusals = []refusal{
	{
		says: "hostedzonenotempty|non-required resource record sets",
		cause: "the zone holds records that someone else wrote, such as external-dns or a certificate's validation, or it is signed with " +
			"DNSSEC",
		fix: "stop the writer first, then remove its records (force_destroy)",
	},
	{
		codes: "LastVPCAssociation",
		cause: "a private zone must keep one VPC",
		fix:   "delete the zone rather than its last association",
	},
}
