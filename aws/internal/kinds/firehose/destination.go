package firehose

import (
	"github.com/aws/aws-sdk-go-v2/service/firehose/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
)

// destination is what the SDK's ten types of destination have in common.
type destination struct {
	role       *string
	logging    *types.CloudWatchLoggingOptions
	processing *types.ProcessingConfiguration
	backup     *types.S3DestinationDescription

	target *string // the ARN of a bucket or a search domain
	key    *string
	secret *types.SecretsManagerConfiguration
	vpc    *types.VpcConfigurationDescription
	schema *types.SchemaConfiguration
}

func (to destination) network() kind.Network {
	return kind.Network{Subnets: val.Of(to.vpc).SubnetIds, Groups: val.Of(to.vpc).SecurityGroupIds}
}

func keyOf(c *types.EncryptionConfiguration) *string {
	return val.Of(val.Of(c).KMSEncryptionConfig).AWSKMSKeyARN
}

// destinations returns a stream's destinations and their S3 backup buckets. Types that the stream does not use are empty, with no links.
func destinations(s stream) []destination {
	all := val.Flat(s.Destinations, func(d types.DestinationDescription) []destination { return append(toAWS(d), toOthers(d)...) })
	for _, to := range all {
		b := val.Of(to.backup)
		all = append(all, destination{role: b.RoleARN, logging: b.CloudWatchLoggingOptions, target: b.BucketARN,
			key: keyOf(b.EncryptionConfiguration)})
	}
	return all
}

func toAWS(d types.DestinationDescription) []destination {
	s3, redshift := val.Of(d.ExtendedS3DestinationDescription), val.Of(d.RedshiftDestinationDescription)
	elastic, search := val.Of(d.ElasticsearchDestinationDescription), val.Of(d.AmazonopensearchserviceDestinationDescription)
	serverless, iceberg := val.Of(d.AmazonOpenSearchServerlessDestinationDescription), val.Of(d.IcebergDestinationDescription)
	return []destination{
		{backup: d.S3DestinationDescription},
		{role: s3.RoleARN, logging: s3.CloudWatchLoggingOptions, processing: s3.ProcessingConfiguration, backup: s3.S3BackupDescription,
			target: s3.BucketARN, key: keyOf(s3.EncryptionConfiguration), schema: val.Of(s3.DataFormatConversionConfiguration).SchemaConfiguration},
		{role: redshift.RoleARN, logging: redshift.CloudWatchLoggingOptions, processing: redshift.ProcessingConfiguration,
			backup: redshift.S3DestinationDescription, secret: redshift.SecretsManagerConfiguration},
		{backup: redshift.S3BackupDescription},
		{role: elastic.RoleARN, logging: elastic.CloudWatchLoggingOptions, processing: elastic.ProcessingConfiguration,
			backup: elastic.S3DestinationDescription, target: elastic.DomainARN, vpc: elastic.VpcConfigurationDescription},
		{role: search.RoleARN, logging: search.CloudWatchLoggingOptions, processing: search.ProcessingConfiguration,
			backup: search.S3DestinationDescription, target: search.DomainARN, vpc: search.VpcConfigurationDescription},
		{role: serverless.RoleARN, logging: serverless.CloudWatchLoggingOptions, processing: serverless.ProcessingConfiguration,
			backup: serverless.S3DestinationDescription, vpc: serverless.VpcConfigurationDescription},
		{role: iceberg.RoleARN, logging: iceberg.CloudWatchLoggingOptions, processing: iceberg.ProcessingConfiguration,
			backup: iceberg.S3DestinationDescription},
	}
}

func toOthers(d types.DestinationDescription) []destination {
	splunk, web := val.Of(d.SplunkDestinationDescription), val.Of(d.HttpEndpointDestinationDescription)
	snowflake := val.Of(d.SnowflakeDestinationDescription)
	return []destination{
		{logging: splunk.CloudWatchLoggingOptions, processing: splunk.ProcessingConfiguration,
			backup: splunk.S3DestinationDescription, secret: splunk.SecretsManagerConfiguration},
		{role: web.RoleARN, logging: web.CloudWatchLoggingOptions, processing: web.ProcessingConfiguration,
			backup: web.S3DestinationDescription, secret: web.SecretsManagerConfiguration},
		{role: snowflake.RoleARN, logging: snowflake.CloudWatchLoggingOptions, processing: snowflake.ProcessingConfiguration,
			backup: snowflake.S3DestinationDescription, secret: snowflake.SecretsManagerConfiguration},
	}
}

// parameters returns the values of the named parameter in all of the destination's processors.
func (to destination) parameters(name types.ProcessorParameterName) []string {
	all := val.Flat(val.Of(to.processing).Processors, func(p types.Processor) []types.ProcessorParameter { return p.Parameters })
	named := val.Where(all, func(p types.ProcessorParameter) bool { return p.ParameterName == name })
	return val.Map(named, func(p types.ProcessorParameter) string { return val.Str(p.ParameterValue) })
}

var destinationLinks = kind.All(
	kind.UsesARNs([]ref.Kind{ref.S3Bucket, ref.OpenSearchDomain}, "Destinations", "{a} delivers to {b}",
		func(to destination) []string { return val.Strs(to.target) }),
	kind.RunsUnder("RoleARN", func(to destination) []string {
		roles := val.Strs(to.role, val.Of(to.vpc).RoleARN, val.Of(to.secret).RoleARN, val.Of(to.schema).RoleARN)
		return append(roles, to.parameters(types.ProcessorParameterNameRoleArn)...)
	}),
	kind.UsesARNs([]ref.Kind{ref.LambdaFunction}, "ProcessingConfiguration", "{a} transforms its records with {b}",
		func(to destination) []string { return to.parameters(types.ProcessorParameterNameLambdaArn) }),
	kind.LogsTo("CloudWatchLoggingOptions", func(to destination) []string { return val.Strs(val.Of(to.logging).LogGroupName) }),
	kind.EncryptedWith("EncryptionConfiguration", func(to destination) *string { return to.key }),
	kind.Uses(ref.Secret, "SecretsManagerConfiguration", "{a} signs in with {b}",
		func(to destination) []string { return val.Strs(val.Of(to.secret).SecretARN) }),
	kind.Uses(ref.GlueDatabase, "SchemaConfiguration", "{a} takes its schema from {b}",
		func(to destination) []string { return val.Strs(val.Of(to.schema).DatabaseName) }),
	kind.InNetwork("VpcConfigurationDescription", destination.network),
)
