package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"unsnarl/graph"
)

var tableNames = list[string]((*dynamodb.Client).ListTables, &dynamodb.ListTablesInput{Limit: new(int32(100))})

var _ = register(kind[types.TableDescription]{
	Kind: graph.Kind{Name: "dynamodb-table", Noun: "table", Live: true, Indexed: true, Wait: 5 * time.Second, Deadline: 10 * time.Minute, Touches: words("kms-key")},
	List: each(tableNames, (*dynamodb.Client).DescribeTable,
		func(name string) *dynamodb.DescribeTableInput { return &dynamodb.DescribeTableInput{TableName: &name} },
		func(_ string, out *dynamodb.DescribeTableOutput) []types.TableDescription { return single(out.Table) }),
	Find: under(tableNames, func(t types.TableDescription) string { return str(t.TableName) }),
	Tags: tagsFrom((*dynamodb.Client).ListTagsOfResource, func(r *graph.Resource) *dynamodb.ListTagsOfResourceInput {
		return &dynamodb.ListTagsOfResourceInput{ResourceArn: &r.ARN}
	}),
	Describe: func(d *draft, t types.TableDescription) {
		d.ID, d.Name, d.ARN, d.Created = str(t.TableName), str(t.TableName), str(t.TableArn), val(t.CreationDateTime)
		d.state(string(t.TableStatus), "", "DELETING")
		// The count lags, so a table that shows none is not known to be empty.
		d.Data = graph.Count(int(val(t.ItemCount)), "item") + " at the last count, which can be six hours old"
		d.Monthly = priceTableStorage*inGiB(val(t.TableSizeBytes)) + capacityPrice(t.ProvisionedThroughput)
		for _, index := range t.GlobalSecondaryIndexes {
			d.Monthly += capacityPrice(index.ProvisionedThroughput)
		}
		if val(t.DeletionProtectionEnabled) {
			d.Protection = "DeletionProtectionEnabled"
		}
		for _, replica := range t.Replicas {
			if region := str(replica.RegionName); region != d.Region {
				d.note("its replica in %s stays", region)
			}
		}
		d.encryptedWith("SSEDescription", val(t.SSEDescription).KMSMasterKeyArn)
	},
	Unprotect: writes(do((*dynamodb.Client).UpdateTable, func(t types.TableDescription) *dynamodb.UpdateTableInput {
		return &dynamodb.UpdateTableInput{TableName: t.TableName, DeletionProtectionEnabled: new(false)}
	})),
	Delete: writes(do((*dynamodb.Client).DeleteTable, func(t types.TableDescription) *dynamodb.DeleteTableInput {
		return &dynamodb.DeleteTableInput{TableName: t.TableName}
	})),
	Watch: "dynamodb describe-table --table-name {id} --query Table.TableName",
})

func capacityPrice(units *types.ProvisionedThroughputDescription) float64 {
	return priceReadUnit*float64(val(val(units).ReadCapacityUnits)) + priceWriteUnit*float64(val(val(units).WriteCapacityUnits))
}
