package glue

import (
	"cmp"
	"slices"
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
	Kind:  graph.Kind{Name: "glue-connection", Noun: "Glue connection", Supports: true, Indexed: true, Plumbing: true},
	Known: kind.Known{ARNs: "glue:connection", Terraform: "aws_glue_connection", Stack: "AWS::Glue::Connection"},
	List: kind.ListBy((*glue.Client).GetConnections, &glue.GetConnectionsInput{HidePassword: true},
		func(out *glue.GetConnectionsOutput) []connection {
			return val.Map(out.ConnectionList, func(c types.Connection) connection {
				return connection{c, cmp.Or(val.Str(val.Of(c.AuthenticationConfiguration).SecretArn), c.ConnectionProperties["SECRET_ID"])}
			})
		}),
	Tags:    tags,
	Secrets: []string{"ConnectionProperties", "AthenaProperties", "PythonProperties", "SparkProperties", "OAuth2Properties"},
	// Who last changed it.
	Provenance: []string{"LastUpdatedBy"},
	Describe: func(d *kind.Draft, c connection) {
		named(d, "connection", c.Name)
		d.Created = val.Of(c.CreationTime)
		d.Fact("type", string(c.ConnectionType))
		d.Waste("no job or crawler connects through it", "Athena or a notebook may use it")
	},
	Price: kind.Free[connection],
	Links: kind.All(
		kind.StartsIn("PhysicalConnectionRequirements", func(c connection) kind.Network {
			place := val.Of(c.PhysicalConnectionRequirements)
			return kind.Network{Subnets: val.Strs(place.SubnetId), Groups: place.SecurityGroupIdList}
		}),
		kind.Uses(ref.Secret, "SecretArn", "{a} signs in with {b}", func(c connection) []string { return []string{c.Secret} }),
		kind.EncryptedWith("KmsKeyArn", func(c connection) *string { return val.Of(c.AuthenticationConfiguration).KmsKeyArn }),
	),
	Mentions: func(c connection) []kind.Text { return kind.Texts("ConnectionProperties", c.ConnectionProperties) },
	Delete: kind.Do((*glue.Client).DeleteConnection, func(c connection) *glue.DeleteConnectionInput {
		return &glue.DeleteConnectionInput{ConnectionName: c.Name}
	}),
	Retag: retag,
})

type database struct {
	types.Database
	Tables     int
	Buckets    []string
	Registered bool // one of its tables is registered with Lake Formation
}

var _ = kind.Register(kind.Spec[database]{
	Kind: graph.Kind{Name: "glue-database", Noun: "Glue database", Indexed: true},
	Known: kind.Known{ARNs: "glue:database", Terraform: "aws_glue_catalog_database", Stack: "AWS::Glue::Database",
		Words: "gluecatalogdatabase"},
	List: kind.ListWrapped[database]((*glue.Client).GetDatabases, &glue.GetDatabasesInput{}),
	Tags: tags,
	// Skip a resource link or a federated database: its tables belong to another catalog, and are not deleted with it.
	Details: kind.Shows("tables", kind.Get((*glue.Client).GetTables,
		func(b database) *glue.GetTablesInput {
			return val.When(b.ownsTables(), glue.GetTablesInput{DatabaseName: b.Name})
		},
		func(b *database, out *glue.GetTablesOutput) {
			b.Tables += len(out.TableList)
			b.Registered = b.Registered || slices.ContainsFunc(out.TableList, func(t types.Table) bool { return t.IsRegisteredWithLakeFormation })
			b.Buckets = val.Union(b.Buckets, val.Map(out.TableList, func(t types.Table) string {
				return bucketOf(val.Of(t.StorageDescriptor).Location)
			}))
		}), ref.S3Bucket),
	Secrets: []string{"Parameters"},
	// Who created a table.
	Provenance: []string{"CreatedBy"},
	Describe: func(d *kind.Draft, b database) {
		named(d, "database", b.Name)
		d.Created, d.Default = val.Of(b.CreateTime), d.ID == "default"
		d.Owner(b.CatalogId)
		if b.ownsTables() {
			b.describeTables(d)
		}
	},
	Price:  kind.Free[database],
	Billed: kind.Billed(kind.Uncounted("Catalog-Storage"), kind.Traffic("Catalog-Request")),
	Links: kind.Uses(ref.S3Bucket, "Location", "{a} has tables in {b}",
		func(b database) []string { return val.Union(b.Buckets, []string{bucketOf(b.LocationUri)}) }),
	Mentioned: true,
	Delete: kind.Do((*glue.Client).DeleteDatabase, func(b database) *glue.DeleteDatabaseInput {
		return &glue.DeleteDatabaseInput{Name: b.Name}
	}),
	Retag: retag,
})

func (b database) ownsTables() bool { return b.TargetDatabase == nil && b.FederatedDatabase == nil }

// describeTables allows for Lake Formation, under which GetTables leaves out, with no error, each table that the caller has no grant on.
// Only a database that opens its new tables to IAM is taken to show them all.
func (b database) describeTables(d *kind.Draft) {
	open := slices.ContainsFunc(b.CreateTableDefaultPermissions, func(p types.PrincipalPermissions) bool {
		return val.Str(val.Of(p.Principal).DataLakePrincipalIdentifier) == "IAM_ALLOWED_PRINCIPALS"
	})
	switch {
	case b.Tables > 0:
		d.Data = "the definitions of " + text.Count(b.Tables, "table")
	case open:
		d.Waste("it has no tables", "a query or a job may make temporary tables in it")
	default:
		d.Data = "the definitions of any tables that Lake Formation hides from this identity"
	}
	// Glue gives an empty list of permissions for a database under Lake Formation. An emulator gives no list.
	if b.Registered || !open && b.CreateTableDefaultPermissions != nil {
		d.Unseen = append(d.Unseen, graph.Unseen{Cause: graph.EvidenceMissing, What: "hidden tables", Kinds: []string{ref.S3Bucket.String()},
			Why: "Lake Formation shows only the tables that this identity has a grant on"})
	}
}

// bucketOf returns "" for a location that is not in S3.
func bucketOf(location *string) string {
	scheme, rest, _ := strings.Cut(val.Str(location), "://")
	if !strings.HasPrefix(scheme, "s3") {
		return ""
	}
	return ref.BucketName(rest)
}
