package transfer

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/transfer"
	"github.com/aws/aws-sdk-go-v2/service/transfer/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type server struct {
	types.DescribedServer
	Users []types.ListedUser
}

// A stopped server is billed too.
const priceProtocol = 0.30 * price.HoursAMonth

var serverIDs = kind.List[types.ListedServer]((*transfer.Client).ListServers, &transfer.ListServersInput{})

var _ = kind.Register(kind.Spec[server]{
	Kind: graph.Kind{Name: "transfer-server", Noun: "Transfer server", Live: true, Indexed: true, Wait: 30 * time.Second,
		AssumesAs: "transfer"},
	Known: kind.Known{ARNs: "transfer:server", Terraform: "aws_transfer_server", Stack: "AWS::Transfer::Server"},
	List: kind.Each(serverIDs, (*transfer.Client).DescribeServer,
		func(s types.ListedServer) *transfer.DescribeServerInput {
			return &transfer.DescribeServerInput{ServerId: s.ServerId}
		},
		func(_ types.ListedServer, out *transfer.DescribeServerOutput) []server {
			return val.Map(val.One(out.Server), func(s types.DescribedServer) server { return server{DescribedServer: s} })
		}),
	Find: kind.Under(serverIDs, func(s server) types.ListedServer { return types.ListedServer{ServerId: s.ServerId} }),
	Tags: kind.TagsInline,
	Details: kind.Shows("users", kind.Get((*transfer.Client).ListUsers,
		func(s server) *transfer.ListUsersInput {
			return val.When(val.Of(s.UserCount) > 0, transfer.ListUsersInput{ServerId: s.ServerId})
		},
		func(s *server, out *transfer.ListUsersOutput) { s.Users = append(s.Users, out.Users...) }), ref.IAMRole, ref.S3Bucket),
	Lists: kind.Evidence("users' folders", readFolders, ref.S3Bucket, ref.EFSFileSystem),
	Describe: func(d *kind.Draft, s server) {
		d.ID, d.ARN, d.VPC = val.Str(s.ServerId), val.Str(s.Arn), val.Str(val.Of(s.EndpointDetails).VpcId)
		d.State(string(s.State), "", "")
		d.Running = s.State != types.StateOffline
		d.Alias(d.ID + ".server.transfer." + d.Region + ".amazonaws.com")
		switch {
		case s.State == types.StateOffline:
			d.Suspect("it is offline, and still billed", "it may be started for each transfer")
		case s.IdentityProviderType == types.IdentityProviderTypeServiceManaged && val.Of(s.UserCount) == 0 &&
			!slices.Contains(s.Protocols, types.ProtocolAs2):
			d.Suspect("it has no users", "partners may have pinned its host key, and be about to get accounts")
		}
		d.Data = "its host key"
		if val.Of(s.UserCount) > 0 {
			d.Data += " and " + text.Count(int(*s.UserCount), "user")
		}
	},
	Price: func(s server) kind.Cost {
		return kind.Charged("ProtocolHours", float64(max(len(s.Protocols), 1)), priceProtocol)
	},
	Billed: kind.Billed(kind.Hours("ProtocolHours", "protocol"), kind.Traffic("UploadBytes"), kind.Traffic("DownloadBytes")),
	Links: kind.All(
		kind.When(func(s server) bool { return s.EndpointType == types.EndpointTypeVpc },
			kind.Manages(ref.VPCEndpoint, "EndpointDetails.VpcEndpointId", server.endpoint)),
		kind.StartsIn("EndpointDetails", func(s server) kind.Network {
			return kind.Network{Subnets: val.Of(s.EndpointDetails).SubnetIds, Groups: val.Of(s.EndpointDetails).SecurityGroupIds}
		}),
		kind.Blocks(ref.ElasticIP, "AddressAllocationIds", "{a} has {b}",
			func(s server) []string { return val.Of(s.EndpointDetails).AddressAllocationIds }, kind.Code("InvalidIPAddress.InUse")),
		kind.Blocks(ref.Certificate, "Certificate", "{a} presents {b}", func(s server) []string { return val.Strs(s.Certificate) },
			kind.Code("ResourceInUseException")),
		kind.RunsUnder("LoggingRole", func(s server) []string {
			return val.Strs(s.LoggingRole, val.Of(s.IdentityProviderDetails).InvocationRole)
		}),
		kind.RunsUnder("WorkflowDetails", func(s server) []string {
			on := val.Of(s.WorkflowDetails)
			return val.Map(slices.Concat(on.OnUpload, on.OnPartialUpload), func(w types.WorkflowDetail) string { return val.Str(w.ExecutionRole) })
		}),
		kind.LogsTo("StructuredLogDestinations", func(s server) []string { return s.StructuredLogDestinations }),
		kind.UsesARNs([]ref.Kind{ref.LambdaFunction}, "IdentityProviderDetails.Function", "{a} signs users in with {b}",
			func(s server) []string { return val.Strs(val.Of(s.IdentityProviderDetails).Function) }),
		kind.Uses(ref.Directory, "IdentityProviderDetails.DirectoryId", "{a} signs users in with {b}",
			func(s server) []string { return val.Strs(val.Of(s.IdentityProviderDetails).DirectoryId) }),
		kind.Within(func(s server) []types.ListedUser { return s.Users },
			kind.RunsUnder("Users.Role", func(u types.ListedUser) []string { return val.Strs(u.Role) }),
			kind.Uses(ref.S3Bucket, "Users.HomeDirectory", "{a} keeps a user's files in {b}", func(u types.ListedUser) []string {
				return []string{ref.BucketName(strings.TrimPrefix(val.Str(u.HomeDirectory), "/"))}
			})),
	),
	Delete: kind.Do((*transfer.Client).DeleteServer, func(s server) *transfer.DeleteServerInput {
		return &transfer.DeleteServerInput{ServerId: s.ServerId}
	}),
	Retag: kind.RetagByARN((*transfer.Client).TagResource, (*transfer.Client).UntagResource, "Arn"),
	Watch: "transfer describe-server --server-id {id} --query Server.ServerId",
})

// mostMapped is the most users of one server whose folders are read.
const mostMapped = 200

// readFolders describes the users with logical folders, whose buckets the listing of users leaves out. The replies are only searched.
var readFolders = kind.NewDetail(func(l *kind.Look, s *server) error {
	mapped := val.Where(s.Users, func(u types.ListedUser) bool { return u.HomeDirectoryType == types.HomeDirectoryTypeLogical })
	if len(mapped) > mostMapped {
		return fmt.Errorf("%d users have logical folders, and unsnarl reads at most %d", len(mapped), mostMapped)
	}
	_, err := api.Gather(mapped, func(u types.ListedUser) ([]struct{}, error) {
		in := &transfer.DescribeUserInput{ServerId: s.ServerId, UserName: u.UserName}
		_, err := api.Call(l.Ctx, l.Site, (*transfer.Client).DescribeUser, in)
		return nil, api.UnlessGone(err)
	})
	return err
}, api.For((*transfer.Client).DescribeUser))

func (s server) endpoint() []string { return val.Strs(val.Of(s.EndpointDetails).VpcEndpointId) }
