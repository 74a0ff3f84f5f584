package workspaces

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/workspaces"
	"github.com/aws/aws-sdk-go-v2/service/workspaces/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type workspace = types.Workspace

var _ = kind.Register(kind.Spec[workspace]{
	Kind: graph.Kind{Name: "workspace", Noun: "WorkSpace", Verb: "terminate", Rare: true, Live: true, Indexed: true, Interfaces: true,
		Wait: 3 * time.Minute, Deadline: time.Hour},
	Known:    kind.Known{ARNs: "workspaces:workspace", Terraform: "aws_workspaces_workspace", Stack: "AWS::WorkSpaces::Workspace"},
	List:     kind.List[workspace]((*workspaces.Client).DescribeWorkspaces, &workspaces.DescribeWorkspacesInput{}),
	Find:     kind.FindWith(findWorkspaces),
	Tags:     tags,
	Describe: describeWorkspace,
	Price:    workspacePrice,
	Billed:   kind.Billed(kind.Traffic("AW-HW*-Usage"), kind.Fees(monthlyFee)),
	Links: kind.All(
		kind.Blocks(ref.WorkspacesDirectory, "DirectoryId", "{a} is in {b}", func(w workspace) []string { return val.Strs(w.DirectoryId) },
			kind.Code("InvalidResourceStateException")),
		kind.Blocks(ref.Subnet, "SubnetId", "{a} is in {b}", func(w workspace) []string { return val.Strs(w.SubnetId) },
			kind.Code(kind.DependencyViolation)),
		kind.EncryptedWith("VolumeEncryptionKey", func(w workspace) *string { return w.VolumeEncryptionKey }),
	),
	Makes: kind.MayMakeAtAddress(`(?i)^Created By Amazon WorkSpaces`, time.Minute),
	Activity: func(r *graph.Resource, w workspace) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/WorkSpaces", Dimensions: map[string]string{"WorkspaceId": r.ID}, Metrics: []kind.Metric{
			{Name: "ConnectionSuccess", Noun: "connection", SilentWhenIdle: true},
			{Name: "UserConnected", Noun: "connected user", Peak: true, SilentWhenIdle: true},
		}}
		if len(related(w, types.StandbyWorkspaceRelationshipTypePrimary)) > 0 {
			gauge.Standby = "it stands by for a WorkSpace in another region"
		}
		return gauge
	},
	Delete: kind.DoAll((*workspaces.Client).TerminateWorkspaces, func(w workspace, _ string) []workspaces.TerminateWorkspacesInput {
		return []workspaces.TerminateWorkspacesInput{{TerminateWorkspaceRequests: []types.TerminateRequest{{WorkspaceId: w.WorkspaceId}}}}
	}, notTerminated),
	Retag: retag,
	Watch: "workspaces describe-workspaces --workspace-ids {id} --query Workspaces[?State!='TERMINATED'].WorkspaceId",
})

// findWorkspaces asks by id, since a listing's page holds only 25.
func findWorkspaces(l *kind.Look, known []workspace) ([]workspace, error) {
	ids := val.Map(known, func(w workspace) string { return val.Str(w.WorkspaceId) })
	return api.Gather(slices.Collect(slices.Chunk(ids, 25)), func(batch []string) ([]workspace, error) {
		in := &workspaces.DescribeWorkspacesInput{WorkspaceIds: batch}
		return kind.Rows[workspace](l.Ctx, l.Site, (*workspaces.Client).DescribeWorkspaces, in)
	})
}

func describeWorkspace(d *kind.Draft, w workspace) {
	d.Is(w.WorkspaceId, "workspaces", "workspace/")
	d.Name = cmp.Or(val.Str(w.WorkspaceName), val.Str(w.ComputerName))
	d.State(string(w.State), "TERMINATED", "TERMINATING")
	d.Running = !d.Deleting && w.State != types.WorkspaceStateStopped && w.State != types.WorkspaceStateError
	d.Data = "the desktop and files of " + cmp.Or(val.Str(w.UserName), "its user")
	d.Fact("user", val.Str(w.UserName))
	d.Fact("type", string(val.Of(w.WorkspaceProperties).ComputeTypeName))
	d.Fact("mode", string(val.Of(w.WorkspaceProperties).RunningMode))
	d.AnswersAt(val.Strs(w.IpAddress, w.Ipv6Address)...)
	d.Alias(ref.AddressIn(val.Str(w.SubnetId), val.Str(w.IpAddress)))
	if w.State == types.WorkspaceStateSuspended {
		d.HeldBy(d.ID, "state", "it is suspended, and AWS terminates no WorkSpace in that state",
			kind.ByHand("wait until the image that is being made from it is ready; if there is none, ask AWS Support"))
	}
	for _, standby := range related(w, types.StandbyWorkspaceRelationshipTypeStandby) {
		d.Breaks = "WorkSpace " + val.Str(standby.WorkspaceId) + " in " + val.Str(standby.Region) + " stands by for it"
	}
}

// related returns the WorkSpaces of other regions that are its primary, or its standby.
func related(w workspace, as types.StandbyWorkspaceRelationshipType) []types.RelatedWorkspaceProperties {
	return val.Where(w.RelatedWorkspaces, func(other types.RelatedWorkspaceProperties) bool { return other.Type == as })
}

// notTerminated reads the failure that WorkSpaces reports inside a successful reply.
func notTerminated(out *workspaces.TerminateWorkspacesOutput) (code, message string) {
	if len(out.FailedRequests) == 0 {
		return "", ""
	}
	failure := out.FailedRequests[0]
	return cmp.Or(val.Str(failure.ErrorCode), "Failed"), val.Str(failure.ErrorMessage)
}
