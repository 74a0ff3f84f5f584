package glue

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type connection struct {
	types.Connection
	Secret string
}

var _ = kind.Register(kind.Spec[connection]{
	Kind:  graph.Kind{Name: "glue-connection", Noun: "Glue connection", Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "glue:connection", Terraform: "aws_glue_connection", Stack: "AWS::Glue::Connection"},
	List: kind.ListBy((*glue.Client).GetConnections, &glue.GetConnectionsInput{HidePassword: true},
		func(out *glue.GetConnectionsOutput) []connection {
			return val.Map(out.ConnectionList, func(c types.Connection) connection {
				return connection{c, cmp.Or(val.Str(val.Of(c.AuthenticationConfiguration).SecretArn), c.ConnectionProperties["SECRET_ID"])}
			})
		}),
	Tags:    tags,
	Secrets: []string{"ConnectionProperties", "AthenaProperties", "PythonProperties", "SparkProperties", "OAuth2Properties"},
	Describe: func(d *kind.Draft, c connection) {
		named(d, "connection", c.Name)
		d.Created = val.Of(c.CreationTime)
		d.Fact("type", string(c.ConnectionType))
	},
	Price: kind.Free[connection],
	Links: kind.All(
		kind.StartsIn("PhysicalConnectionRequirements", func(c connection) kind.Network {
			place := val.Of(c.PhysicalConnectionRequirements)
			return kind.Network{Subnets: val.Strs(place.SubnetId), Groups: place.SecurityGroupIdList}
		}),
		kind.Uses(ref.Secret, "SecretArn", "{a} signs in with {b}", func(c connection) []string { return []string{c.Secret} }),
	),
	Mentions: func(c connection) []kind.Text { return kind.Texts("ConnectionProperties", c.ConnectionProperties) },
	Delete: kind.Do((*glue.Client).DeleteConnection, func(c connection) *glue.DeleteConnectionInput {
		return &glue.DeleteConnectionInput{ConnectionName: c.Name}
	}),
	Retag: retag,
})

type database struct {
	types.Database
	Tables  int
	Buckets []string
}

var _ = kind.Register(kind.Spec[database]{
	Kind: graph.Kind{Name: "glue-database", Noun: "Glue database", Indexed: true},
	Known: kind.Known{ARNs: "glue:database", Terraform: "aws_glue_catalog_database", Stack: "AWS::Glue::Database",
		Words: "gluecatalogdatabase"},
	List: kind.ListWrapped[database]((*glue.Client).GetDatabases, &glue.GetDatabasesInput{}),
	Tags: tags,
	// Skip a resource link or a federated database: its tables belong to another catalog, and are not deleted with it.
	Details: kind.Get((*glue.Client).GetTables,
		func(b database) *glue.GetTablesInput {
			return val.When(b.TargetDatabase == nil && b.FederatedDatabase == nil, glue.GetTablesInput{DatabaseName: b.Name})
		},
		func(b *database, out *glue.GetTablesOutput) {
			b.Tables += len(out.TableList)
			b.Buckets = val.Union(b.Buckets, val.Map(out.TableList, func(t types.Table) string {
				return bucketOf(val.Of(t.StorageDescriptor).Location)
			}))
		}),
	Secrets: []string{"Parameters"},
	Describe: func(d *kind.Draft, b database) {
		named(d, "database", b.Name)
		d.Created, d.Default = val.Of(b.CreateTime), d.ID == "default"
		d.Owner(b.CatalogId)
		if b.Tables > 0 {
			d.Data = "the definitions of " + text.Count(b.Tables, "table")
		}
	},
	Price: kind.Free[database],
	Links: kind.Uses(ref.S3Bucket, "Location", "{a} has tables in {b}",
		func(b database) []string { return val.Union(b.Buckets, []string{bucketOf(b.LocationUri)}) }),
	Mentioned: true,
	Delete: kind.Do((*glue.Client).DeleteDatabase, func(b database) *glue.DeleteDatabaseInput {
		return &glue.DeleteDatabaseInput{Name: b.Name}
	}),
	Retag: retag,
})

// bucketOf returns "" for a location that is not in S3.
func bucketOf(location *string) string {
	scheme, rest, _ := strings.Cut(val.Str(location), "://")
	if !strings.HasPrefix(scheme, "s3") {
		return ""
	}
	return ref.BucketName(rest)
}
