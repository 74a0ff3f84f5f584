package dms

import (
	"strings"
	"time"

	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"
	"github.com/aws/aws-sdk-go-v2/service/databasemigrationservice/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// endpoint stores only a few fields of AWS's description, whose many engine settings include passwords.
type endpoint struct {
	EndpointArn, EndpointIdentifier, EngineName, Status, KmsKeyId *string

	EndpointType            types.ReplicationEndpointTypeValue
	IsReadOnly              *bool
	Roles, Secrets, Buckets []string
	Described               *types.Endpoint // the whole of it, which is searched and never stored

	targets []kind.Text
}

var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "dms-endpoint", Noun: "DMS endpoint", Supports: true, Indexed: true, Wait: time.Minute,
		Deadline: 20 * time.Minute},
	Known: kind.Known{ARNs: "dms:endpoint", Terraform: "aws_dms_endpoint aws_dms_s3_endpoint", Stack: "AWS::DMS::Endpoint"},
	List: kind.ListBy((*dms.Client).DescribeEndpoints, &dms.DescribeEndpointsInput{MaxRecords: page},
		func(out *dms.DescribeEndpointsOutput) []endpoint { return val.Map(out.Endpoints, summarise) }),
	Tags:    tags,
	Secrets: []string{"Described"},
	Describe: func(d *kind.Draft, e endpoint) {
		d.ID, d.ARN, d.Name = val.Str(e.EndpointArn), val.Str(e.EndpointArn), val.Str(e.EndpointIdentifier)
		d.Alias(d.Name)
		d.State(val.Str(e.Status), "", "deleting")
		d.Fact("type", strings.ToLower(string(e.EndpointType)))
		d.Fact("engine", val.Str(e.EngineName))
		d.Suspect("no task uses it", "a serverless replication may use it")
		if val.Of(e.IsReadOnly) {
			d.Locked = "a zero-ETL integration manages it"
		}
	},
	Price: kind.Free[endpoint],
	Links: kind.All(
		kind.RunsUnder("ServiceAccessRoleArn", func(e endpoint) []string { return e.Roles }),
		kind.Uses(ref.Secret, "SecretsManagerSecretId", "{a} reads {b}", func(e endpoint) []string { return e.Secrets }),
		kind.Uses(ref.S3Bucket, "BucketName", "{a} keeps data in {b}", func(e endpoint) []string { return e.Buckets }),
		kind.EncryptedWith("KmsKeyId", func(e endpoint) *string { return e.KmsKeyId }),
	),
	Mentions: func(e endpoint) []kind.Text { return e.targets },
	Delete: kind.Do((*dms.Client).DeleteEndpoint, func(e endpoint) *dms.DeleteEndpointInput {
		return &dms.DeleteEndpointInput{EndpointArn: e.EndpointArn}
	}),
	Retag: retag,
	Watch: "dms describe-endpoints --filters Name=endpoint-arn,Values={id} --query Endpoints[].EndpointArn",
})

func summarise(e types.Endpoint) endpoint {
	mysql, postgres, oracle := val.Of(e.MySQLSettings), val.Of(e.PostgreSQLSettings), val.Of(e.OracleSettings)
	sqlServer, mongo, docDB := val.Of(e.MicrosoftSQLServerSettings), val.Of(e.MongoDbSettings), val.Of(e.DocDbSettings)
	db2, sybase, redshift := val.Of(e.IBMDb2Settings), val.Of(e.SybaseSettings), val.Of(e.RedshiftSettings)
	s3, kinesis, search := val.Of(e.S3Settings), val.Of(e.KinesisSettings), val.Of(e.ElasticsearchSettings)
	gcp, neptune := val.Of(e.GcpMySQLSettings), val.Of(e.NeptuneSettings)
	return endpoint{
		EndpointArn: e.EndpointArn, EndpointIdentifier: e.EndpointIdentifier, EndpointType: e.EndpointType,
		EngineName: e.EngineName, Status: e.Status, KmsKeyId: e.KmsKeyId, IsReadOnly: e.IsReadOnly, Described: &e,
		Roles: given(e.ServiceAccessRoleArn, s3.ServiceAccessRoleArn, kinesis.ServiceAccessRoleArn, search.ServiceAccessRoleArn,
			redshift.ServiceAccessRoleArn, neptune.ServiceAccessRoleArn, val.Of(e.DynamoDbSettings).ServiceAccessRoleArn,
			mysql.SecretsManagerAccessRoleArn, postgres.SecretsManagerAccessRoleArn, oracle.SecretsManagerAccessRoleArn,
			sqlServer.SecretsManagerAccessRoleArn, mongo.SecretsManagerAccessRoleArn, docDB.SecretsManagerAccessRoleArn,
			db2.SecretsManagerAccessRoleArn, sybase.SecretsManagerAccessRoleArn, redshift.SecretsManagerAccessRoleArn,
			gcp.SecretsManagerAccessRoleArn, oracle.SecretsManagerOracleAsmAccessRoleArn),
		Secrets: given(mysql.SecretsManagerSecretId, postgres.SecretsManagerSecretId, oracle.SecretsManagerSecretId,
			sqlServer.SecretsManagerSecretId, mongo.SecretsManagerSecretId, docDB.SecretsManagerSecretId, db2.SecretsManagerSecretId,
			sybase.SecretsManagerSecretId, redshift.SecretsManagerSecretId, gcp.SecretsManagerSecretId, oracle.SecretsManagerOracleAsmSecretId),
		Buckets: given(s3.BucketName, redshift.BucketName, neptune.S3BucketName),
		targets: []kind.Text{
			{Field: "ServerName", Value: val.Str(e.ServerName)},
			{Field: "RedisSettings", Value: val.Str(val.Of(e.RedisSettings).ServerName)},
			{Field: "KinesisSettings", Value: val.Str(kinesis.StreamArn)},
			{Field: "ElasticsearchSettings", Value: val.Str(search.EndpointUri)},
		},
	}
}

// given returns the distinct values of those fields that are set.
func given(fields ...*string) []string { return val.Union(val.Flat(fields, val.One)) }
