package contract_test

import (
	"math"
	"strings"
	"testing"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

func entriesFor(name, usage string) []graph.Billing {
	return val.Where(kind.Named(name).Info().Billed, func(b graph.Billing) bool { return b.Matches(usage) })
}

func TestAKindThatIsNotFreeIsBilled(t *testing.T) {
	t.Parallel()
	for _, name := range kind.Names() {
		if k := kind.Named(name); !k.Free() && len(k.Info().Billed) == 0 && name != graph.Unsupported {
			t.Errorf("%s has a Price, and no Billed", name)
		}
	}
}

func TestChargesAreDeclaredAndAddUpToThePrice(t *testing.T) {
	t.Parallel()
	for _, r := range plainScan(t).Inventory.Resources {
		usd, unknown := 0.0, false
		for _, c := range r.Charges {
			usd, unknown = usd+c.USD, unknown || c.Unknown
			entries := entriesFor(r.Kind, c.Usage)
			if len(entries) != 1 {
				t.Errorf("%s %s is charged for %s, which %d entries of Billed match", r.Kind, r.ID, c.Usage, len(entries))
				continue
			}
			counted := entries[0].Unit != graph.Uncounted && entries[0].Unit != graph.Traffic
			if counted && c.Count == 0 && !c.Unknown || !counted && c.Count > 0 {
				t.Errorf("%s %s has a count of %v for %s, which does not fit its unit", r.Kind, r.ID, c.Count, c.Usage)
			}
		}
		if r.Kind != graph.Unsupported && (math.Abs(usd-r.Monthly) > 1e-6 || unknown != r.Unpriced) {
			t.Errorf("%s %s costs %v (unpriced: %v), and its charges are %+v", r.Kind, r.ID, r.Monthly, r.Unpriced, r.Charges)
		}
	}
}

// usageTypes has samples of what each kind causes on a bill, without the region's prefix.
var usageTypes = map[string]string{
	"instance": "BoxUsage:m5.large BoxUsage SpotUsage:c6g.xlarge DedicatedUsage:m5.large CPUCredits:t3",
	"volume": "EBS:VolumeUsage EBS:VolumeUsage.gp2 EBS:VolumeUsage.gp3 EBS:VolumeUsage.st1 EBS:VolumeUsage.sc1 EBS:VolumeUsage.piops " +
		"EBS:VolumeP-IOPS.gp3 EBS:VolumeP-IOPS.io2.tier2 EBS:VolumeP-Throughput.gp3",
	"snapshot":                   "EBS:SnapshotUsage EBS:SnapshotArchiveStorage",
	"nat-gateway":                "NatGateway-Hours NatGateway-Bytes RegionalNatGateway-Hours",
	"elastic-ip":                 "PublicIPv4:IdleAddress ElasticIP:IdleAddress PublicIPv4:InUseAddress",
	"network-interface":          "PublicIPv4:InUseAddress",
	"vpc-endpoint":               "VpcEndpoint-Hours VpcEndpoint-Bytes VpcEndpoint-GWLBE-Hours VpcEndpoint-GWLBE-Bytes",
	"transit-gateway-attachment": "TransitGateway-Hours TransitGateway-Bytes",
	"vpn-connection":             "VPN-Usage-Hours:ipsec.1",
	"client-vpn-network":         "ClientVPN-EndpointHours ClientVPN-ConnectionHours",
	"network-firewall":           "Endpoint-Hour Traffic-GB-Processed",
	"load-balancer":              "LoadBalancerUsage LCUUsage",
	"classic-load-balancer":      "LoadBalancerUsage DataProcessing-Bytes",
	"db-instance": "InstanceUsage:db.r5.xl InstanceUsageIOOptimized:db.r6g.2xl Multi-AZUsage:db.t3.micro MirrorUsage:db.m5.large " +
		"Multi-AZClusterUsage:db.m6gd.xl RDS:GP2-Storage RDS:GP3-Storage RDS:Multi-AZ-GP3-Storage RDS:PIOPS RDS:PIOPS-Storage-IO2 " +
		"RDS:StorageUsage RDS:ChargedBackupUsage Aurora:ServerlessV2Usage ExtendedSupport:Yr1-Yr2:MySQL5.7",
	"db-cluster": "Aurora:ServerlessV2Usage Aurora:StorageUsage Aurora:IO-OptimizedStorageUsage Aurora:StorageIOUsage " +
		"Aurora:BackupUsage RDS:Multi-AZCluster-GP3-Storage StorageUsage",
	"db-snapshot":           "RDS:ChargedBackupUsage",
	"db-retained-backup":    "RDS:ChargedBackupUsage",
	"db-cluster-snapshot":   "Aurora:BackupUsage BackupUsage",
	"eks-cluster":           "AmazonEKS-Hours:perCluster AmazonEKS-Hours:extendedSupport",
	"ecs-task":              "Fargate-vCPU-Hours:perCPU Fargate-GB-Hours Fargate-ARM-GB-Hours SpotUsage-Fargate-vCPU-Hours:perCPU",
	"fargate-profile":       "Fargate-vCPU-Hours:perCPU Fargate-GB-Hours",
	"lambda-function":       "Lambda-GB-Second Lambda-GB-Second-ARM Request Lambda-Provisioned-Concurrency Lambda-Provisioned-GB-Second",
	"s3-bucket":             "TimedStorage-ByteHrs TimedStorage-SIA-ByteHrs TimedStorage-GlacierByteHrs TimedStorage-INT-AIA-ByteHrs",
	"log-group":             "TimedStorage-ByteHrs DataProcessing-Bytes VendedLog-Bytes",
	"flow-log":              "VendedLog-Bytes",
	"ecr-repository":        "TimedStorage-ByteHrs",
	"efs-file-system":       "TimedStorage-ByteHrs TimedStorage-Z-ByteHrs IATimedStorage-ByteHrs",
	"dynamodb-table":        "TimedStorage-ByteHrs ReadCapacityUnit-Hrs WriteCapacityUnit-Hrs ReadRequestUnits TimedPITRStorage-ByteHrs",
	"alarm":                 "CW:AlarmMonitorUsage CW:HighResAlarmMonitorUsage CW:CompositeAlarmMonitorUsage",
	"cache-cluster":         "NodeUsage:cache.t3.micro ExtendedSupportYr1_Yr2-NodeUsage:cache.r6g.xlarge",
	"memorydb-cluster":      "NodeUsage:db.r6g.large",
	"serverless-cache":      "CachedData:Redis",
	"opensearch-domain":     "ESInstance:r6g.large ES:GP3-Storage ES:GP3-PIOPS OpenSearchExtendedSupport",
	"opensearch-collection": "IndexingOCU SearchOCU",
	"kms-key":               "KMS-Keys KMS-Requests",
	"secret":                "AWSSecretsManager-Secrets AWSSecretsManagerAPIRequest",
	"private-ca":            "PaidPrivateCA ShortLivedCertificatePrivateCA",
	"hosted-zone":           "HostedZone DNS-Queries",
	"resolver-endpoint":     "ResolverNetworkInterface",
	"health-check":          "Health-Check-AWS Health-Check-Option-Non-AWS",
	"kinesis-stream":        "Storage-ShardHour OnDemand-StreamHour",
	"msk-cluster":           "Kafka.m5.large Kafka.m7g.2xlarge Kafka.t3.small Kafka.Storage.GP2",
	"transfer-server":       "ProtocolHours",
	"web-acl":               "WebACLV2 RuleV2 RequestV2-Tier1",
	"trail":                 "PaidEventsRecorded DataEventsRecorded",
	"sagemaker-app":         "Studio:JupyterLab-ml.t3.medium",
	"recovery-point":        "WarmStorage-ByteHrs-EFS",
}

// othersUsage has the usage types of products that share a service with a kind, by that kind.
var othersUsage = map[string]string{
	"s3-bucket":             "Tables-TimedStorage-ByteHrs Vectors-TimedStorage-ByteHrs TimedStorage-XZ-ByteHrs Tables-Requests-Tier1",
	"alarm":                 "CW:MetricMonitorUsage DashboardsUsageHour CW:Canary-runs",
	"instance":              "UnusedBox:m5.large HostUsage:m5",
	"snapshot":              "EBS:FastSnapshotRestore",
	"sagemaker-app":         "MLflow:TrackingServerCompute-Small Cluster:ml.m5.large Train:ml.g5.xlarge",
	"sagemaker-endpoint":    "MLflow:TrackingServerCompute-Small Cluster:ml.m5.large Train:ml.g5.xlarge",
	"opensearch-collection": "IngestionOCU",
	"msk-cluster":           "Kafka.mcu.general KafkaReplication-ReplicatorHours",
	"dynamodb-table":        "TimedBackupStorage-ByteHrs",
	"glue-job":              "DEVED-DPU-Hour",
}

func TestAKindClaimsItsOwnUsageTypesAndNoOthers(t *testing.T) {
	t.Parallel()
	for want, samples := range []map[string]string{othersUsage, usageTypes} {
		for name, all := range samples {
			for usage := range strings.FieldsSeq(all) {
				if got := entriesFor(name, usage); len(got) != want {
					t.Errorf("%s matches %s by %v; want %d entries", name, usage, got, want)
				}
			}
		}
	}
}
