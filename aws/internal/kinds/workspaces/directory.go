package workspaces

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/workspaces"
	"github.com/aws/aws-sdk-go-v2/service/workspaces/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// registration lets WorkSpaces use a directory. One for Entra ID or for a pool has no directory in Directory Service.
type registration = types.WorkspaceDirectory

func directoryOf(r registration) []string { return val.Strs(r.DirectoryId) }

var _ = kind.Register(kind.Spec[registration]{
	Kind: graph.Kind{Name: "workspaces-directory", Noun: "WorkSpaces registration", Verb: "deregister", Rare: true, Plumbing: true,
		Wait: 10 * time.Second, Deadline: 15 * time.Minute},
	Known: kind.Known{ARNs: "workspaces:directory", Terraform: "aws_workspaces_directory"},
	List:  kind.List[registration]((*workspaces.Client).DescribeWorkspaceDirectories, &workspaces.DescribeWorkspaceDirectoriesInput{}),
	Tags:  tags,
	Describe: func(d *kind.Draft, r registration) {
		// Whoever gives the bare id means the directory, so the registration goes by a longer one.
		id := val.Str(r.DirectoryId)
		d.ID, d.ARN = "workspaces/"+id, d.MakeARN("workspaces", "directory/"+id)
		d.Name = "of " + cmp.Or(val.Str(r.WorkspaceDirectoryName), val.Str(r.DirectoryName), id)
		d.Alias(id)
		d.State(string(r.State), "DEREGISTERED", "DEREGISTERING")
		if r.WorkspaceType == types.WorkspaceTypePools {
			d.Breaks = "any WorkSpaces pool that uses it"
		}
	},
	Price: kind.Free[registration],
	Links: kind.All(
		kind.PartOf(ref.Directory, "DirectoryId", directoryOf),
		kind.Blocks(ref.Directory, "DirectoryId", "{b} is registered with WorkSpaces", directoryOf, kind.Code("ClientException")),
		kind.Manages(ref.SecurityGroup, "WorkspaceSecurityGroupId",
			func(r registration) []string { return val.Strs(r.WorkspaceSecurityGroupId) }),
		kind.Uses(ref.Subnet, "SubnetIds", "{a} puts new WorkSpaces in {b}", func(r registration) []string { return r.SubnetIds }),
		kind.Uses(ref.SecurityGroup, "CustomSecurityGroupId", "{a} puts new WorkSpaces in {b}", func(r registration) []string {
			return val.Strs(val.Of(r.WorkspaceCreationProperties).CustomSecurityGroupId)
		}),
		kind.RunsUnder("IamRoleId", func(r registration) []string {
			return val.Strs(r.IamRoleId, val.Of(r.WorkspaceCreationProperties).InstanceIamRoleArn)
		}),
	),
	Delete: kind.Do((*workspaces.Client).DeregisterWorkspaceDirectory, func(r registration) *workspaces.DeregisterWorkspaceDirectoryInput {
		return &workspaces.DeregisterWorkspaceDirectoryInput{DirectoryId: r.DirectoryId}
	}),
	Retag: retag,
	Watch: "workspaces describe-workspace-directories --directory-ids {DirectoryId} --query Directories[?State!='DEREGISTERED'].DirectoryId",
})
