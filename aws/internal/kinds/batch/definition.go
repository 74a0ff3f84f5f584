package batch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type definition struct {
	types.JobDefinition
	Newest bool // a job that names no revision runs the newest
}

var revisions = kind.List[types.JobDefinition]((*batch.Client).DescribeJobDefinitions,
	&batch.DescribeJobDefinitionsInput{Status: new("ACTIVE")})

var _ = kind.Register(kind.Spec[definition]{
	Kind: graph.Kind{Name: "batch-job-definition", Noun: "job definition", Numbered: true, Supports: true, Verb: "deregister",
		Indexed: true},
	Known: kind.Known{ARNs: "batch:job-definition", Terraform: "aws_batch_job_definition", Stack: "AWS::Batch::JobDefinition"},
	List: kind.Derive(revisions, func(_ *kind.Look, all []types.JobDefinition) []definition {
		newest := map[string]int32{}
		for _, j := range all {
			newest[val.Str(j.JobDefinitionName)] = max(newest[val.Str(j.JobDefinitionName)], val.Of(j.Revision))
		}
		return val.Map(all, func(j types.JobDefinition) definition {
			return definition{j, val.Of(j.Revision) == newest[val.Str(j.JobDefinitionName)]}
		})
	}),
	Tags:    kind.TagsInline,
	Secrets: []string{"Parameters", "Options", "Env", "Args"},
	Describe: func(d *kind.Draft, j definition) {
		d.ID, d.ARN = val.Str(j.JobDefinitionArn), val.Str(j.JobDefinitionArn)
		d.Name = val.Tail(d.ARN, "/")
		d.Alias(d.Name)
		d.Revised(d.Name)
		d.State(val.Str(j.Status), "INACTIVE", "")
		if j.Newest {
			names := []string{val.Str(j.JobDefinitionName), strings.TrimSuffix(d.ARN, fmt.Sprint(":", val.Of(j.Revision)))}
			d.Alias(names...)
			d.CalledInText(names...)
		}
	},
	Price: kind.Free[definition],
	Links: kind.Within(definition.containers,
		kind.RunsUnder("jobRoleArn", func(c container) []string { return val.Strs(c.JobRoleArn, c.ExecutionRoleArn) }),
		kind.Uses(ref.ECRRepository, "image", "{a} pulls from {b}", func(c container) []string {
			return []string{ref.RepositoryURI(val.Str(c.Image))}
		}),
		kind.LogsTo("logConfiguration", func(c container) []string { return []string{val.Of(c.LogConfiguration).Options["awslogs-group"]} }),
		kind.UsesARNs([]ref.Kind{ref.Secret, ref.SSMParameter}, "secrets", "{a} reads {b}", func(c container) []string {
			return append(val.Map(c.Secrets, func(s types.Secret) string { return val.Str(s.ValueFrom) }),
				val.Str(val.Of(c.RepositoryCredentials).CredentialsParameter))
		}),
		kind.Uses(ref.EFSFileSystem, "volumes", "{a} mounts {b}", func(c container) []string {
			return val.Map(c.Volumes, func(v types.Volume) string { return val.Str(val.Of(v.EfsVolumeConfiguration).FileSystemId) })
		})),
	Mentions: func(j definition) []kind.Text {
		texts := kind.Texts("parameters", j.Parameters)
		for _, c := range j.containers() {
			texts = append(texts, kind.Text{Field: "command", Value: strings.Join(c.Command, " ")})
			for _, v := range c.Environment {
				texts = append(texts, kind.Text{Field: "environment." + val.Str(v.Name), Value: val.Str(v.Value)})
			}
			for _, s := range c.Secrets { // an SSM parameter may be given by name, not ARN
				texts = append(texts, kind.Text{Field: "secrets", Value: val.Str(s.ValueFrom)})
			}
		}
		return texts
	},
	Mentioned: true,
	Delete: kind.Do((*batch.Client).DeregisterJobDefinition, func(j definition) *batch.DeregisterJobDefinitionInput {
		return &batch.DeregisterJobDefinitionInput{JobDefinition: j.JobDefinitionArn}
	}),
	Retag: retag,
})

type container = types.ContainerProperties

// containers returns the containers of any job definition (plain, ECS, EKS or multi-node) in one form.
func (j definition) containers() []container {
	whole := types.NodeRangeProperty{Container: j.ContainerProperties, EcsProperties: j.EcsProperties, EksProperties: j.EksProperties}
	var all []container
	for _, node := range append([]types.NodeRangeProperty{whole}, val.Of(j.NodeProperties).NodeRangeProperties...) {
		all = append(all, val.One(node.Container)...)
		for _, task := range val.Of(node.EcsProperties).TaskProperties {
			for _, c := range task.Containers {
				all = append(all, container{JobRoleArn: task.TaskRoleArn, ExecutionRoleArn: task.ExecutionRoleArn, Volumes: task.Volumes,
					Image: c.Image, Command: c.Command, Environment: c.Environment, Secrets: c.Secrets,
					LogConfiguration: c.LogConfiguration, RepositoryCredentials: c.RepositoryCredentials})
			}
		}
		for _, c := range val.Of(val.Of(node.EksProperties).PodProperties).Containers {
			all = append(all, container{Image: c.Image, Command: slices.Concat(c.Command, c.Args)})
		}
	}
	return all
}
