package codedeploy

import (
	"github.com/aws/aws-sdk-go-v2/service/codedeploy"
	"github.com/aws/aws-sdk-go-v2/service/codedeploy/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var applications = kind.List[string]((*codedeploy.Client).ListApplications, &codedeploy.ListApplicationsInput{})

var _ = kind.Register(kind.Spec[types.ApplicationInfo]{
	Kind:  graph.Kind{Name: "codedeploy-application", Noun: "CodeDeploy application", Indexed: true},
	Known: kind.Known{ARNs: "codedeploy:application", Terraform: "aws_codedeploy_app", Stack: "AWS::CodeDeploy::Application"},
	List: kind.Each(applications, (*codedeploy.Client).GetApplication,
		func(name string) *codedeploy.GetApplicationInput {
			return &codedeploy.GetApplicationInput{ApplicationName: &name}
		},
		func(_ string, out *codedeploy.GetApplicationOutput) []types.ApplicationInfo {
			return val.One(out.Application)
		}),
	Find: kind.Under(applications, func(a types.ApplicationInfo) string { return val.Str(a.ApplicationName) }),
	Tags: tags,
	Describe: func(d *kind.Draft, a types.ApplicationInfo) {
		d.Is(a.ApplicationName, "codedeploy", "application:")
		d.Name, d.Created = d.ID, val.Of(a.CreateTime)
		d.Alias(val.Str(a.ApplicationId) + ":" + d.ID) // Terraform's id
		d.Fact("type", string(a.ComputePlatform))
	},
	Price: kind.Free[types.ApplicationInfo],
	Links: kind.NoLinks[types.ApplicationInfo](),
	Delete: kind.Do((*codedeploy.Client).DeleteApplication, func(a types.ApplicationInfo) *codedeploy.DeleteApplicationInput {
		return &codedeploy.DeleteApplicationInput{ApplicationName: a.ApplicationName}
	}),
	Retag: retag,
})
