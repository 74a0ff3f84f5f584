package sim

// The services of the demo's bill.
const (
	compute   = "Amazon Elastic Compute Cloud - Compute"
	ec2Other  = "EC2 - Other"
	databases = "Amazon Relational Database Service"
	network   = "Amazon Virtual Private Cloud"
	balancing = "Amazon Elastic Load Balancing"
	fargate   = "Amazon Elastic Container Service"
)

// forgotten builds what only the bill leads to: a NAT gateway in another region, and a type of no kind.
func (a *Account) forgotten() {
	ireland := a.Abroad("eu-west-1")
	ireland.aged(520*day, func() {
		tags := Tags{"Name": "launch-test"}
		vpc := ireland.VPC(tags)
		ireland.Gateway(vpc, tags)
		ireland.NAT(ireland.Subnet(vpc, tags), ireland.Address(Tags{"Name": "launch-test-nat"}), tags)
	})
	const index = "7c1e2b9a-5d34-4f60-8a17-3be9d04c6f25"
	a.Generic("", "AWS::Kendra::Index", index, Properties{"Id": index, "Arn": a.arn("kendra", "index/"+index), "Name": "handbook",
		"Edition": "DEVELOPER_EDITION"})
}

// demoBill charges for the demo's resources. It also has a subscription that nothing explains, a charge that has ended, and a credit.
func (a *Account) demoBill() {
	home := a.opts.Region
	hourly := func(service, usageType, region string, count, usd float64) Charge {
		return Charge{Service: service, UsageType: usageType, Region: region, USD: 24 * count * usd, Quantity: 24 * count}
	}
	monthly := func(service, usageType string, count, usd float64) Charge {
		return Charge{Service: service, UsageType: usageType, Region: home, USD: count * usd / 30, Quantity: count / 30}
	}
	ended, zones := hourly(compute, "BoxUsage:c5.4xlarge", home, 1, 0.68), monthly("Amazon Route 53", "HostedZone", 3, 0.50)
	ended.Ended, zones.Region = 19, "global"
	a.Bill(ended, zones,
		hourly(compute, "BoxUsage:p3.2xlarge", home, 1, 3.06), hourly(compute, "BoxUsage:g4dn.xlarge", home, 1, 0.526),
		hourly(compute, "BoxUsage:r5.2xlarge", home, 1, 0.504), hourly(compute, "BoxUsage:m5.xlarge", home, 1, 0.192),
		hourly(compute, "BoxUsage:m5.large", home, 1, 0.096), hourly(compute, "BoxUsage:t3.small", home, 6, 0.0208),
		monthly(compute, "DataTransfer-Out-Bytes", 610, 0.09),
		hourly(databases, "InstanceUsage:db.r5.2xl", home, 2, 1), hourly(databases, "InstanceUsage:db.r5.large", home, 1, 0.25),
		hourly(databases, "InstanceUsage:db.t3.medium", home, 1, 0.072), monthly(databases, "RDS:GP3-Storage", 1550, 0.115),
		hourly(ec2Other, "NatGateway-Hours", home, 5, 0.045), monthly(ec2Other, "NatGateway-Bytes", 420, 0.045),
		hourly(ec2Other, "EU-NatGateway-Hours", "eu-west-1", 1, 0.048),
		monthly(ec2Other, "EBS:VolumeUsage.gp3", 2066, 0.08), monthly(ec2Other, "EBS:SnapshotUsage", 190, 0.05),
		hourly(network, "USE1-PublicIPv4:InUseAddress", home, 16, 0.005), hourly(network, "USE1-PublicIPv4:IdleAddress", home, 2, 0.005),
		hourly(network, "EU-PublicIPv4:InUseAddress", "eu-west-1", 1, 0.005),
		hourly(balancing, "LoadBalancerUsage", home, 7, 0.0232), hourly(balancing, "LCUUsage", home, 1.5, 0.008),
		hourly(fargate, "USE1-Fargate-vCPU-Hours:perCPU", home, 0.5, 0.04048), hourly(fargate, "USE1-Fargate-GB-Hours", home, 1, 0.004445),
		monthly("AmazonCloudWatch", "USE1-DataProcessing-Bytes", 38, 0.50),
		monthly("AWS Lambda", "Lambda-GB-Second", 210_000, 0.0000166667),
		hourly("Amazon Kendra", "USE1-KendraDeveloperEdition", home, 1, 1.125),
		monthly("Amazon QuickSight", "QS-User-Enterprise-Month", 2, 24),
		Charge{Service: compute, UsageType: "BoxUsage:p3.2xlarge", Region: home, USD: -20, RecordType: "Credit"},
	)
}
