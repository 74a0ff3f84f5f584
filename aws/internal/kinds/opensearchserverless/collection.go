package opensearchserverless

import (
	"cmp"
	"strings"
	"time"

	aoss "github.com/aws/aws-sdk-go-v2/service/opensearchserverless"
	"github.com/aws/aws-sdk-go-v2/service/opensearchserverless/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type collection struct {
	types.CollectionDetail
	Policies []policy // all of the region's, since each may cover it by a pattern

	unread string // why AWS did not describe it
}

var collectionIDs = kind.ListBy((*aoss.Client).ListCollections, &aoss.ListCollectionsInput{},
	func(out *aoss.ListCollectionsOutput) []string {
		return val.Map(out.CollectionSummaries, func(c types.CollectionSummary) string { return val.Str(c.Id) })
	})

var collections = kind.Each(kind.Chunks(collectionIDs, batch), (*aoss.Client).BatchGetCollection,
	func(ids []string) *aoss.BatchGetCollectionInput { return &aoss.BatchGetCollectionInput{Ids: ids} },
	func(ids []string, out *aoss.BatchGetCollectionOutput) []collection {
		all := val.Map(out.CollectionDetails, func(one types.CollectionDetail) collection { return collection{CollectionDetail: one} })
		refusals := val.Map(out.CollectionErrorDetails, func(e types.CollectionErrorDetail) refusal { return refusal{e.Id, e.ErrorCode} })
		described := val.Index(all, func(one collection) *string { return one.Id })
		for _, id := range ids {
			if why := leftOut(id, refusals); described[id].Id == nil && why != "" {
				all = append(all, collection{CollectionDetail: types.CollectionDetail{Id: &id}, unread: why})
			}
		}
		return all
	})

var _ = kind.Register(kind.Spec[collection]{
	Kind: graph.Kind{Name: "opensearch-collection", Noun: "OpenSearch collection", Live: true, Indexed: true,
		Wait: 30 * time.Second, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "aoss:collection", Terraform: "aws_opensearchserverless_collection",
		Stack: "AWS::OpenSearchServerless::Collection",
		Words: "opensearchserverlesscollection"},
	List:    collections,
	Tags:    kind.TagsByARN((*aoss.Client).ListTagsForResource, "ResourceArn"),
	Policy:  readPolicies,
	Secrets: []string{"Policies"},
	Describe: func(d *kind.Draft, c collection) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(c.Id), val.Str(c.Arn), val.Str(c.Name), created(c.CreatedDate)
		d.State(string(c.Status), "", "DELETING")
		d.Running, d.Data = c.Status == types.CollectionStatusActive, "its indexes"
		if c.unread != "" {
			d.NotDescribed(c.unread)
			d.ARN = d.MakeARN("aoss", "collection/"+d.ID)
		}
		d.Fact("type", strings.ToLower(string(c.Type)))
		datastore.AnswersAt(d, strings.TrimPrefix(val.Str(c.CollectionEndpoint), "https://"))
		if c.DeletionProtection == types.DeletionProtectionEnabled {
			d.Protection = "deletionProtection"
		}
	},
	Price:     collection.price,
	Billed:    kind.Billed(kind.Uncounted("IndexingOCU"), kind.Uncounted("SearchOCU"), kind.Uncounted("StorageUsedInS3ByteHour")),
	Links:     kind.EncryptedWith("kmsKeyArn", func(c collection) *string { return c.KmsKeyArn }),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ collection) kind.Gauge {
		of := map[string]string{"ClientId": r.Account, "CollectionId": r.ID, "CollectionName": r.Name}
		return kind.Gauge{Namespace: "AWS/AOSS", Dimensions: of, Metrics: []kind.Metric{
			{Name: "SearchRequestRate", Noun: "search request"}, {Name: "IngestionRequestRate", Noun: "write"},
		}}
	},
	Unprotect: kind.Do((*aoss.Client).UpdateCollection, func(c collection) *aoss.UpdateCollectionInput {
		return &aoss.UpdateCollectionInput{Id: c.Id, DeletionProtection: types.DeletionProtectionDisabled}
	}),
	Delete: kind.Do((*aoss.Client).DeleteCollection, func(c collection) *aoss.DeleteCollectionInput {
		return &aoss.DeleteCollectionInput{Id: c.Id}
	}),
	Mend: kind.Mend[collection]{Protect: kind.Do((*aoss.Client).UpdateCollection, func(c collection) *aoss.UpdateCollectionInput {
		return &aoss.UpdateCollectionInput{Id: c.Id, DeletionProtection: types.DeletionProtectionEnabled}
	})},
	Retag: kind.RetagByARN((*aoss.Client).TagResource, (*aoss.Client).UntagResource, "ResourceArn"),
	Watch: "opensearchserverless batch-get-collection --ids {id} --query collectionDetails[].id",
})

// priceUnit is the monthly price of one compute unit (OCU).
const priceUnit = 0.24 * price.HoursAMonth

// price is the minimum: half a unit each for indexing and search, and as much again for standby replicas.
// Collections share their units if they have one key and the same replicas, except that vector collections have their own.
func (c collection) price() kind.Cost {
	// A group sets its own minimum, which may be nothing.
	if c.unread != "" || val.Str(c.CollectionGroupName) != "" {
		return kind.ChargedUnread("IndexingOCU").Plus(kind.ChargedUnread("SearchOCU"))
	}
	units := 1.0
	if c.StandbyReplicas == types.StandbyReplicasDisabled {
		units = 0.5
	}
	pool := []string{cmp.Or(val.Str(c.KmsKeyArn), "auto"), string(c.StandbyReplicas)}
	if c.Type == types.CollectionTypeVectorsearch {
		pool = append(pool, string(c.Type))
	}
	each := units * priceUnit
	return kind.Lump("IndexingOCU", each, true).Plus(kind.Lump("SearchOCU", each, true)).SharedBy(strings.Join(pool, " "))
}
