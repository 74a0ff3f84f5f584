package dynamodb

import (
	"cmp"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const (
	priceStorage    = 0.25 // for one GiB
	priceInfrequent = 0.10 // for one GiB of the Standard-IA class
	priceReadUnit   = 0.00013 * price.HoursAMonth
	priceWriteUnit  = 0.00065 * price.HoursAMonth

	itemOverhead = 100 // the bytes that are billed for each item, beyond its size
)

type table struct {
	types.TableDescription
	// NewReplicas are the regions in which the table got a replica less than a day ago.
	NewReplicas []string
	// A backup includes none of the settings below.
	ExpiresBy            *string
	PointInTimeRecovery  *types.PointInTimeRecoverySpecification
	Policy, StreamPolicy *string
	Destinations         []types.KinesisDataStreamDestination
	Insights             []types.ContributorInsightsSummary

	unread string // why DynamoDB would not describe it
}

// tableOf fills in the defaults, which DynamoDB shows for some tables and leaves out for others.
func tableOf(t types.TableDescription) table {
	t.BillingModeSummary = cmp.Or(t.BillingModeSummary, &types.BillingModeSummary{BillingMode: types.BillingModeProvisioned})
	t.TableClassSummary = cmp.Or(t.TableClassSummary, &types.TableClassSummary{TableClass: types.TableClassStandard})
	return table{TableDescription: t}
}

func undescribed(name, why string) table {
	return table{TableDescription: types.TableDescription{TableName: &name}, unread: why}
}

var tableNames = kind.List[string]((*dynamodb.Client).ListTables, &dynamodb.ListTablesInput{Limit: new(int32(100))})

var _ = kind.Register(kind.Spec[table]{
	Kind: graph.Kind{Name: "dynamodb-table", Noun: "table", Supports: true, NamedInText: true, Live: true, Indexed: true,
		Wait: 5 * time.Second, Deadline: 10 * time.Minute, Snapshot: graph.SnapshotOffered, Reversal: graph.FromSnapshot,
		Differs: []string{"WarmThroughput",
			"TableId", "LatestStreamArn", "LatestStreamLabel", "RestoreSummary", "ItemCount", "TableSizeBytes", "IndexSizeBytes",
			"NumberOfDecreasesToday", "Backfilling", "NewReplicas", "DestinationStatusDescription"}},
	Known: kind.Known{ARNs: "dynamodb:table/*", Terraform: "aws_dynamodb_table", Stack: "AWS::DynamoDB::Table AWS::DynamoDB::GlobalTable"},
	List: kind.EachOrUnread(tableNames, (*dynamodb.Client).DescribeTable,
		func(name string) *dynamodb.DescribeTableInput { return &dynamodb.DescribeTableInput{TableName: &name} },
		func(_ string, out *dynamodb.DescribeTableOutput) []table {
			return val.Map(val.One(out.Table), tableOf)
		},
		undescribed),
	Find:  kind.Under(tableNames, func(t table) string { return val.Str(t.TableName) }),
	Names: kind.Convert(tableNames, func(name string) table { return undescribed(name, kind.OnlyListed) }),
	Tags:  kind.TagsByARN((*dynamodb.Client).ListTagsOfResource, "ResourceArn"),
	// Optional: without permission to read the replicas' regions, a new replica shows up as a refused delete, which is harmless.
	Details:  kind.Unlinked(kind.Optional(kind.NewDetail(readNewReplicas, api.For((*dynamodb.Client).DescribeTable)))),
	WhileFew: kind.Evidence("Kinesis destinations", kind.IfAbout(ref.KinesisStream, kind.IfOffered(readDestinations)), ref.KinesisStream),
	Policy:   readPolicies,
	// The table and the backup that it was restored from.
	Provenance: []string{"RestoreSummary"},
	Describe:   describeTable,
	Price:      tablePrice,
	Billed: kind.Billed(kind.Months("*TimedStorage-ByteHrs", "GB"), kind.Hours("*ReadCapacityUnit-Hrs", "read unit"),
		kind.Hours("*WriteCapacityUnit-Hrs", "write unit"), kind.Uncounted("*TimedPITRStorage-ByteHrs"), kind.Traffic("*RequestUnits"),
		kind.Traffic("*Streams-Requests")),
	Links: kind.All(
		kind.EncryptedWith("SSEDescription", func(t table) *string { return val.Of(t.SSEDescription).KMSMasterKeyArn }),
		kind.Within(func(t table) []types.ReplicaDescription { return t.Replicas }, kind.Refine(
			kind.EncryptedWith("Replicas", func(r types.ReplicaDescription) *string { return r.KMSMasterKeyId }),
			func(_ *kind.Draft, r types.ReplicaDescription, link *graph.Link) {
				link.To.Region = val.Str(r.RegionName)
			})),
		kind.Uses(ref.KinesisStream, "KinesisDataStreamDestinations", "{a} sends its changes to {b}", func(t table) []string {
			return val.Map(t.Destinations, func(d types.KinesisDataStreamDestination) string { return val.Str(d.StreamArn) })
		}, kind.Dispensable),
		kind.NamesPrincipals("Policy", func(t table) []*string { return []*string{t.Policy, t.StreamPolicy} }),
	),
	Mentioned: true,
	Activity:  tableActivity,
	Unprotect: protect(false),
	Delete: kind.Writes(takeBackup, kind.Do((*dynamodb.Client).DeleteTable, func(t table) *dynamodb.DeleteTableInput {
		return &dynamodb.DeleteTableInput{TableName: t.TableName}
	})),
	Restore: restoreTable,
	Mend:    kind.Mend[table]{Protect: protect(true), Harmless: "its final backup takes nothing from it"},
	Retag:   kind.RetagByARN((*dynamodb.Client).TagResource, (*dynamodb.Client).UntagResource, "ResourceArn"),
	Watch:   "dynamodb describe-table --table-name {id} --query Table.TableName",
})

func describeTable(d *kind.Draft, t table) {
	d.ID, d.Name, d.ARN, d.Created = val.Str(t.TableName), val.Str(t.TableName), val.Str(t.TableArn), val.Of(t.CreationDateTime)
	d.CalledInText(d.ID)
	if t.unread != "" {
		d.ARN, d.Data = d.MakeARN("dynamodb", "table/"+d.ID), "its items"
		d.NotDescribed(t.unread)
		return
	}
	d.Alias(val.Str(t.LatestStreamArn))
	d.State(string(t.TableStatus), "", "DELETING")
	// ItemCount lags, so a count of zero does not prove that the table is empty.
	d.Data = text.Count(int(val.Of(t.ItemCount)), "item") + " at the last count, which can be six hours old"
	if val.Of(t.ItemCount) == 0 {
		d.Data = "any items written since AWS last counted none, up to six hours ago"
	}
	d.Fact("size", val.Size(val.Of(t.TableSizeBytes)))
	d.Fact("type", "on demand")
	capacity := val.Of(t.ProvisionedThroughput)
	if val.Of(capacity.ReadCapacityUnits) > 0 {
		reads, writes := strconv.FormatInt(*capacity.ReadCapacityUnits, 10), strconv.FormatInt(val.Of(capacity.WriteCapacityUnits), 10)
		d.Fact("type", reads+" read and "+writes+" write units")
	}
	if val.Of(t.DeletionProtectionEnabled) {
		d.Protection = "DeletionProtectionEnabled"
	}
	d.Guests = val.Union(policy.Guests(t.Policy, d.Account), policy.Guests(t.StreamPolicy, d.Account))
	d.HeldIfDenied(t.Policy, &dynamodb.DeleteResourcePolicyInput{ResourceArn: t.TableArn}, "dynamodb:DeleteTable")
	if t.streams() {
		d.Retention = streamRetention
	}
	warm := val.Of(t.WarmThroughput)
	if val.Of(warm.ReadUnitsPerSecond) > firstWarmReads || val.Of(warm.WriteUnitsPerSecond) > firstWarmWrites {
		d.Caveat = "its warm throughput, which grows again with its traffic"
	}
	for _, region := range t.replicasBeyond(d.Region) {
		d.Note("its replica in %s stays", region)
		d.Lacks = "its replication to other regions"
	}
	for _, region := range t.NewReplicas {
		d.HeldBy(region, "dynamodb-replica", "its replica in "+region+" is less than a day old",
			kind.Run("wait, or delete that replica first", kind.CLI(&dynamodb.DeleteTableInput{TableName: t.TableName}).At(region)).
				Taking(24*time.Hour))
	}
}

// The read and write units per second that a new on-demand table can serve immediately (its warm throughput).
const firstWarmReads, firstWarmWrites = 12000, 4000

// streamRetention is how long a table's stream keeps a change. It cannot be set.
const streamRetention = 24 * time.Hour

func (t table) streams() bool { return val.Of(val.Of(t.StreamSpecification).StreamEnabled) }

func (t table) replicasBeyond(region string) []string {
	regions := val.Map(t.Replicas, func(r types.ReplicaDescription) string { return val.Str(r.RegionName) })
	return val.Where(regions, func(other string) bool { return other != region })
}

// readNewReplicas looks in the other regions, since DynamoDB refuses to delete a table that was the source of a replica in the last day.
func readNewReplicas(l *kind.Look, t *table) (err error) {
	t.NewReplicas, err = api.Gather(t.replicasBeyond(l.Region), func(region string) ([]string, error) {
		in := &dynamodb.DescribeTableInput{TableName: t.TableName}
		out, err := api.Call(l.Ctx, l.Account.Site(region), (*dynamodb.Client).DescribeTable, in)
		if err != nil {
			return nil, err
		}
		created := val.Of(val.Of(out.Table).CreationDateTime)
		return val.One(val.When(time.Since(created) < 24*time.Hour && created.After(val.Of(t.CreationDateTime)), region)), nil
	})
	return err
}

func tablePrice(t table) kind.Cost {
	if t.unread != "" {
		return kind.ChargedUnread("*TimedStorage-ByteHrs").Plus(
			kind.ChargedUnread("*ReadCapacityUnit-Hrs"), kind.ChargedUnread("*WriteCapacityUnit-Hrs"))
	}
	var bytes, reads, writes int64
	add := func(size, items *int64, units *types.ProvisionedThroughputDescription) {
		bytes += val.Of(size) + itemOverhead*val.Of(items)
		reads += val.Of(val.Of(units).ReadCapacityUnits)
		writes += val.Of(val.Of(units).WriteCapacityUnits)
	}
	add(t.TableSizeBytes, t.ItemCount, t.ProvisionedThroughput)
	for _, index := range t.GlobalSecondaryIndexes {
		add(index.IndexSizeBytes, index.ItemCount, index.ProvisionedThroughput)
	}
	for _, index := range t.LocalSecondaryIndexes {
		add(index.IndexSizeBytes, index.ItemCount, nil)
	}
	class, storage, capacity := "", priceStorage, 1.0
	if val.Of(t.TableClassSummary).TableClass == types.TableClassStandardInfrequentAccess {
		class, storage, capacity = "IA-", priceInfrequent, 1.25
	}
	written := class
	if len(t.Replicas) > 0 {
		written += "Repl"
	}
	return kind.Charged(class+"TimedStorage-ByteHrs", val.GiB(bytes), storage).Plus(
		kind.Charged(class+"ReadCapacityUnit-Hrs", float64(reads), priceReadUnit*capacity),
		kind.Charged(written+"WriteCapacityUnit-Hrs", float64(writes), priceWriteUnit*capacity))
}

func tableActivity(r *graph.Resource, t table) kind.Gauge {
	gauge := kind.Gauge{Namespace: "AWS/DynamoDB", Dimensions: map[string]string{"TableName": r.ID}, Metrics: []kind.Metric{
		{Name: "ConsumedReadCapacityUnits", Noun: "read unit", SilentWhenIdle: true},
		{Name: "ConsumedWriteCapacityUnits", Noun: "write unit", SilentWhenIdle: true},
	}}
	// Reads of a global secondary index are reported only under that index's dimension.
	for _, index := range t.GlobalSecondaryIndexes {
		gauge.Metrics = append(gauge.Metrics, kind.Metric{Name: "ConsumedReadCapacityUnits", Noun: "read unit", SilentWhenIdle: true,
			Dimensions: map[string]string{"TableName": r.ID, "GlobalSecondaryIndexName": val.Str(index.IndexName)}})
	}
	if len(t.replicasBeyond(r.Region)) > 0 {
		gauge.Standby = "it is one replica of a global table"
	}
	return gauge
}
