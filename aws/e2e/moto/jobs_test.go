//go:build moto

package moto

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/backup"
	backuptypes "github.com/aws/aws-sdk-go-v2/service/backup/types"
	"github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/codebuild"
	building "github.com/aws/aws-sdk-go-v2/service/codebuild/types"
	"github.com/aws/aws-sdk-go-v2/service/firehose"
	hose "github.com/aws/aws-sdk-go-v2/service/firehose/types"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	gluetypes "github.com/aws/aws-sdk-go-v2/service/glue/types"
	"github.com/aws/aws-sdk-go-v2/service/kinesis"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestDataPipeline(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, catalog, role := t.Context(), glue.NewFromConfig(cfg), newRole(t, cfg, "pipeline-role")
	Must(kinesis.NewFromConfig(cfg).CreateStream(ctx, &kinesis.CreateStreamInput{StreamName: new("clicks-in"), ShardCount: new(int32(2))}))(t)
	w.RoundTrip(IDs("clicks-in").Allowing(graph.Data))
	Must(firehose.NewFromConfig(cfg).CreateDeliveryStream(ctx, &firehose.CreateDeliveryStreamInput{
		DeliveryStreamName: new("clicks-out"), DeliveryStreamType: "KinesisStreamAsSource",
		KinesisStreamSourceConfiguration: &hose.KinesisStreamSourceConfiguration{
			KinesisStreamARN: new("arn:aws:kinesis:us-east-1:123456789012:stream/clicks-in"), RoleARN: &role},
		ExtendedS3DestinationConfiguration: &hose.ExtendedS3DestinationConfiguration{BucketARN: new("arn:aws:s3:::lake-bucket"), RoleARN: &role},
	}))(t)
	Must(catalog.CreateDatabase(ctx, &glue.CreateDatabaseInput{DatabaseInput: &gluetypes.DatabaseInput{Name: new("lake")}}))(t)
	Must(catalog.CreateCrawler(ctx, &glue.CreateCrawlerInput{Name: new("lake-crawler"), Role: &role, DatabaseName: new("lake"),
		Targets: &gluetypes.CrawlerTargets{S3Targets: []gluetypes.S3Target{{Path: new("s3://lake-bucket/raw")}}}}))(t)
	Must(catalog.CreateJob(ctx, &glue.CreateJobInput{Name: new("lake-load"), Role: &role,
		Command: &gluetypes.JobCommand{Name: new("glueetl")}, DefaultArguments: map[string]string{"--stream": "clicks-in"}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "clicks-in"), "Firehose stream clicks-out")
	w.WantUsed(w.Find(g, "clicks-in"), "Glue job lake-load")
	w.WantUsed(w.Find(g, "lake"), "crawler lake-crawler")
	w.WantGone(w.Remove(IDs("clicks-in", "clicks-out", "lake", "lake-crawler", "lake-load", role).Allowing(graph.Data)))
}

func TestBatch(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, role := t.Context(), batch.NewFromConfig(cfg), newRole(t, cfg, "batch-role")
	workers := Must(c.CreateComputeEnvironment(ctx, &batch.CreateComputeEnvironmentInput{ComputeEnvironmentName: new("workers"),
		Type: "UNMANAGED", State: "ENABLED", ServiceRole: &role}))(t).ComputeEnvironmentArn
	Must(c.CreateJobQueue(ctx, &batch.CreateJobQueueInput{JobQueueName: new("reports"), Priority: new(int32(1)), State: "ENABLED",
		ComputeEnvironmentOrder: []types.ComputeEnvironmentOrder{{Order: new(int32(1)), ComputeEnvironment: workers}}}))(t)
	size := []types.ResourceRequirement{{Type: "VCPU", Value: new("1")}, {Type: "MEMORY", Value: new("512")}}
	Must(c.RegisterJobDefinition(ctx, &batch.RegisterJobDefinitionInput{JobDefinitionName: new("report"), Type: "container",
		ContainerProperties: &types.ContainerProperties{Image: new("report"), JobRoleArn: &role, ResourceRequirements: size}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *workers), "job queue reports")
	w.RoundTrip(IDs("reports"))
	w.ParkAndWake(IDs("reports"), nil)
	w.WantGone(w.Remove(IDs(*workers, "report:1", role).WithSubtree()))
}

func TestBackupBuildAndTrail(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), backup.NewFromConfig(cfg)
	Must(s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true }).CreateBucket(ctx,
		&s3.CreateBucketInput{Bucket: new("audit-logs")}))(t)
	Must(cloudtrail.NewFromConfig(cfg).CreateTrail(ctx, &cloudtrail.CreateTrailInput{Name: new("audit"), S3BucketName: new("audit-logs")}))(t)
	Must(c.CreateBackupVault(ctx, &backup.CreateBackupVaultInput{BackupVaultName: new("nightly-vault")}))(t)
	Must(c.CreateBackupPlan(ctx, &backup.CreateBackupPlanInput{BackupPlan: &backuptypes.BackupPlanInput{BackupPlanName: new("daily"),
		Rules: []backuptypes.BackupRuleInput{{RuleName: new("all"), TargetBackupVaultName: new("nightly-vault")}}}}))(t)
	Must(codebuild.NewFromConfig(cfg).CreateProject(ctx, &codebuild.CreateProjectInput{
		Name: new("site-build"), ServiceRole: new("arn:aws:iam::123456789012:role/service-role/build"),
		Source:      &building.ProjectSource{Type: "S3", Location: new("audit-logs/source.zip")},
		Artifacts:   &building.ProjectArtifacts{Type: "NO_ARTIFACTS"},
		Environment: &building.ProjectEnvironment{Type: "LINUX_CONTAINER", Image: new("builder"), ComputeType: "BUILD_GENERAL1_SMALL"},
	}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "audit-logs"), "trail audit")
	w.WantUsed(w.Find(g, "audit-logs"), "build project site-build")
	w.WantUsed(w.Find(g, "nightly-vault"), "backup plan daily")
	w.WantGone(w.Remove(IDs("audit", "audit-logs", "nightly-vault", "daily", "site-build")))
}
