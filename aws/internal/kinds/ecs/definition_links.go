package ecs

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type container = types.ContainerDefinition

// definitionLinks link a task definition to everything that a task needs to start.
var definitionLinks = kind.All(
	kind.RunsUnder("executionRoleArn", func(t types.TaskDefinition) []string { return val.Strs(t.ExecutionRoleArn, t.TaskRoleArn) }),
	kind.Within(func(t types.TaskDefinition) []container { return t.ContainerDefinitions },
		kind.Refine(kind.LogsTo("logConfiguration", func(c container) []string { return []string{logOption(c, "awslogs-group")} }),
			func(_ *kind.Draft, c container, link *graph.Link) { link.To.Region = logOption(c, "awslogs-region") }),
		kind.Uses(ref.ECRRepository, "image", "{a} pulls its image from {b}", func(c container) []string {
			return []string{ref.RepositoryURI(val.Str(c.Image))}
		}),
		kind.Uses(ref.Secret, "secrets", "{a} reads {b}", func(c container) []string {
			return val.Map(val.Where(secretsOf(c), inSecretsManager), names.WholeARN)
		}),
		kind.Uses(ref.SSMParameter, "secrets", "{a} reads {b}", func(c container) []string {
			return val.Where(secretsOf(c), func(source string) bool { return !inSecretsManager(source) })
		}),
		kind.Uses(ref.Secret, "repositoryCredentials", "{a} signs in to its registry with {b}", func(c container) []string {
			return val.Strs(val.Of(c.RepositoryCredentials).CredentialsParameter)
		}),
		kind.Uses(ref.S3Bucket, "environmentFiles", "{a} reads its environment from {b}", func(c container) []string {
			return val.Map(c.EnvironmentFiles, func(f types.EnvironmentFile) string { return ref.BucketName(val.Str(f.Value)) })
		}),
	),
	kind.Within(func(t types.TaskDefinition) []types.Volume { return t.Volumes },
		kind.Uses(ref.EFSFileSystem, "volumes", "{a} mounts {b}", func(v types.Volume) []string {
			return val.Strs(val.Of(v.EfsVolumeConfiguration).FileSystemId)
		}),
		kind.Uses(ref.FSxFileSystem, "volumes", "{a} mounts {b}", func(v types.Volume) []string {
			return val.Strs(val.Of(v.FsxWindowsFileServerVolumeConfiguration).FileSystemId)
		}),
		kind.Uses(ref.EFSAccessPoint, "volumes", "{a} mounts {b}", func(v types.Volume) []string {
			return val.Strs(val.Of(val.Of(v.EfsVolumeConfiguration).AuthorizationConfig).AccessPointId)
		}),
	),
)

func logOption(c container, name string) string { return val.Of(c.LogConfiguration).Options[name] }

// secretsOf returns the ARNs of secrets, and the ARNs or names of parameters.
func secretsOf(c container) []string {
	all := slices.Concat(c.Secrets, val.Of(c.LogConfiguration).SecretOptions)
	return val.Map(all, func(s types.Secret) string { return val.Str(s.ValueFrom) })
}

func inSecretsManager(source string) bool { return strings.Contains(source, ":secretsmanager:") }

func textsIn(t types.TaskDefinition) []kind.Text {
	var texts []kind.Text
	for _, c := range t.ContainerDefinitions {
		for _, variable := range c.Environment {
			texts = append(texts, kind.Text{Field: "environment." + val.Str(variable.Name), Value: val.Str(variable.Value)})
		}
		for _, word := range slices.Concat(c.EntryPoint, c.Command) {
			texts = append(texts, kind.Text{Field: "command", Value: word})
		}
		if val.Of(c.LogConfiguration).LogDriver == types.LogDriverAwsfirelens {
			for _, option := range slices.Sorted(maps.Keys(c.LogConfiguration.Options)) {
				texts = append(texts, kind.Text{Field: "logConfiguration." + option, Value: logOption(c, option)})
			}
		}
	}
	return texts
}
