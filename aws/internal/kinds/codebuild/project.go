package codebuild

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/codebuild"
	"github.com/aws/aws-sdk-go-v2/service/codebuild/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type project = types.Project

var names = kind.List[string]((*codebuild.Client).ListProjects, &codebuild.ListProjectsInput{})

// A project has no Retag: CodeBuild writes tags only by replacing them all.
var _ = kind.Register(kind.Spec[project]{
	Kind: graph.Kind{Name: "codebuild-project", Noun: "build project", Serves: true, Indexed: true},
	Known: kind.Known{ARNs: "codebuild:project", Terraform: "aws_codebuild_project", Stack: "AWS::CodeBuild::Project",
		Words: "codebuildproject"},
	List: kind.Each(kind.Chunks(names, 100), (*codebuild.Client).BatchGetProjects,
		func(names []string) *codebuild.BatchGetProjectsInput {
			return &codebuild.BatchGetProjectsInput{Names: names}
		},
		func(_ []string, out *codebuild.BatchGetProjectsOutput) []project { return out.Projects }),
	Find:    kind.Under(names, func(p project) string { return val.Str(p.Name) }),
	Tags:    kind.TagsInline,
	Secrets: []string{"Buildspec", "Webhook", "Auth", "Location"}, // a repository's URL may hold a token
	Describe: func(d *kind.Draft, p project) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(p.Name), val.Str(p.Name), val.Str(p.Arn), val.Of(p.Created)
		d.CalledInText(d.Name)
		d.Fact("type", string(val.Of(p.Environment).ComputeType))
		if p.Webhook != nil {
			d.Starts = "it builds when its repository changes"
		}
	},
	Price:  kind.Free[project],
	Billed: kind.Billed(kind.Traffic("Build-Min:*:g1.*"), kind.Traffic("Build-Sec:*")),
	Links: kind.All(
		kind.RunsUnder("serviceRole", func(p project) []string {
			return val.Strs(p.ServiceRole, p.ResourceAccessRole, val.Of(p.BuildBatchConfig).ServiceRole)
		}),
		kind.StartsIn("vpcConfig", func(p project) kind.Network {
			return kind.Network{Subnets: val.Of(p.VpcConfig).Subnets, Groups: val.Of(p.VpcConfig).SecurityGroupIds}
		}),
		kind.EncryptedWith("encryptionKey", func(p project) *string { return p.EncryptionKey }),
		kind.Uses(ref.S3Bucket, "artifacts", "{a} keeps its source, artifacts, cache or logs in {b}", buckets),
		kind.Uses(ref.ECRRepository, "environment.image", "{a} pulls from {b}",
			func(p project) []string { return []string{ref.RepositoryURI(val.Str(val.Of(p.Environment).Image))} }),
		kind.LogsTo("logsConfig", func(p project) []string {
			return []string{cmp.Or(val.Str(val.Of(val.Of(p.LogsConfig).CloudWatchLogs).GroupName), "/aws/codebuild/"+val.Str(p.Name))}
		}, kind.SweepsB),
		kind.Uses(ref.EFSFileSystem, "fileSystemLocations", "{a} mounts {b}", func(p project) []string {
			return val.Map(p.FileSystemLocations, func(l types.ProjectFileSystemLocation) string {
				id, _, _ := strings.Cut(val.Str(l.Location), ".")
				return id
			})
		}),
	),
	Mentions: func(p project) []kind.Text {
		environment := val.Of(p.Environment)
		texts := []kind.Text{
			{Field: "buildspec", Value: val.Str(val.Of(p.Source).Buildspec)},
			{Field: "registryCredential", Value: val.Str(val.Of(environment.RegistryCredential).Credential)},
		}
		for _, v := range environment.EnvironmentVariables {
			texts = append(texts, kind.Text{Field: "environment." + val.Str(v.Name), Value: val.Str(v.Value)})
		}
		return texts
	},
	Mentioned: true,
	Activity: func(r *graph.Resource, _ project) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/CodeBuild", Dimensions: map[string]string{"ProjectName": r.ID},
			Metrics: []kind.Metric{{Name: "Builds", Noun: "build", SilentWhenIdle: true}}}
	},
	Delete: kind.Do((*codebuild.Client).DeleteProject, func(p project) *codebuild.DeleteProjectInput {
		return &codebuild.DeleteProjectInput{Name: p.Name}
	}),
})

func buckets(p project) []string {
	locations := val.Strs(val.Of(p.Cache).Location, val.Of(val.Of(p.LogsConfig).S3Logs).Location)
	for _, source := range append(val.One(p.Source), p.SecondarySources...) {
		if source.Type == types.SourceTypeS3 {
			locations = append(locations, val.Str(source.Location))
		}
	}
	for _, artifacts := range append(val.One(p.Artifacts), p.SecondaryArtifacts...) {
		locations = append(locations, val.Str(artifacts.Location))
	}
	return val.Map(locations, ref.BucketName)
}
