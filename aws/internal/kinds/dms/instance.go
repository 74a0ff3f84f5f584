package dms

import (
	"strings"
	"time"

	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/databasemigrationservice/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceStorage = 0.115 // for one GiB

type instance = types.ReplicationInstance

var _ = kind.Register(kind.Spec[instance]{
	Kind: graph.Kind{Name: "dms-instance", Noun: "replication instance", Interfaces: true, Live: true, Indexed: true,
		Wait: 6 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{ARNs: "dms:rep", Terraform: "aws_dms_replication_instance", Stack: "AWS::DMS::ReplicationInstance",
		Words: "dmsreplicationinstance"},
	List: kind.List[instance]((*dms.Client).DescribeReplicationInstances, &dms.DescribeReplicationInstancesInput{MaxRecords: page}),
	Tags: tags,
	// Its subnet group is a resource of its own, and has these links.
	Provenance: []string{"ReplicationSubnetGroup.Subnets", "ReplicationSubnetGroupDescription"},
	Describe: func(d *kind.Draft, i instance) {
		d.ID, d.ARN, d.Name = val.Str(i.ReplicationInstanceArn), val.Str(i.ReplicationInstanceArn), val.Str(i.ReplicationInstanceIdentifier)
		d.VPC, d.Created = val.Str(val.Of(i.ReplicationSubnetGroup).VpcId), val.Of(i.InstanceCreateTime)
		d.State(val.Str(i.ReplicationInstanceStatus), "deleted", "deleting")
		d.Alias(d.Name)
		d.Fact("class", val.Str(i.ReplicationInstanceClass))
		d.MayBeIn(placement(i).Possible())
		d.Suspect("it has no tasks", "a script may make a task for each migration")
	},
	Price: func(i instance) kind.Cost {
		usage, copies, class := "InstanceUsg:", 1.0, val.Str(i.ReplicationInstanceClass)
		if i.MultiAZ {
			usage, copies = "Multi-AZUsg:", 2
		}
		usd, known := price.Node("dms", class)
		return kind.ChargedIf(usage+datastore.OnBill(class), 1, usd*copies, known).Plus(
			kind.Lump("DMS:*Storage", priceStorage*copies*float64(i.AllocatedStorage-includedStorage(i)), true))
	},
	Billed: kind.Billed(kind.Hours("InstanceUsg:*", ""), kind.Hours("Multi-AZUsg:*", ""), kind.Uncounted("DMS:*Storage"),
		kind.Traffic("CPUCredits:*")),
	Links: kind.All(
		kind.InNetwork("ReplicationSubnetGroup", func(i instance) kind.Network { return placement(i).Certain() }),
		datastore.SetUpBy(ref.DMSSubnetGroup, "ReplicationSubnetGroup", inUse, func(i instance) []string {
			return val.Strs(val.Of(i.ReplicationSubnetGroup).ReplicationSubnetGroupIdentifier)
		}),
		kind.EncryptedWith("KmsKeyId", func(i instance) *string { return i.KmsKeyId }),
	),
	Makes: kind.Makes(`^DMSNetworkInterface`, time.Minute),
	Delete: kind.Do((*dms.Client).DeleteReplicationInstance, func(i instance) *dms.DeleteReplicationInstanceInput {
		return &dms.DeleteReplicationInstanceInput{ReplicationInstanceArn: i.ReplicationInstanceArn}
	}),
	Retag: retag,
	Watch: "dms describe-replication-instances --filters Name=replication-instance-arn,Values={id} " +
		"--query ReplicationInstances[].ReplicationInstanceArn",
})

// includedStorage is how many GiB come with an instance.
func includedStorage(i instance) int32 {
	if strings.HasPrefix(val.Str(i.ReplicationInstanceClass), "dms.t") {
		return 50
	}
	return 100
}

func placement(i instance) datastore.Placement {
	return datastore.Placement{
		Subnets: subnetsOf(val.Of(i.ReplicationSubnetGroup)), Zones: val.Strs(i.AvailabilityZone, i.SecondaryAvailabilityZone),
		Groups: val.Map(i.VpcSecurityGroups, func(g types.VpcSecurityGroupMembership) string { return val.Str(g.VpcSecurityGroupId) }),
	}
}
