package eventbridge

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = kind.Register(kind.Spec[types.ApiDestination]{
	Kind: graph.Kind{Name: "api-destination", Noun: "API destination", Supports: true},
	Known: kind.Known{ARNs: "events:api-destination", Terraform: "aws_cloudwatch_event_api_destination",
		Stack: "AWS::Events::ApiDestination"},
	List:    kind.List[types.ApiDestination]((*eventbridge.Client).ListApiDestinations, &eventbridge.ListApiDestinationsInput{Limit: page}),
	Tags:    kind.NoTags,
	Secrets: []string{"InvocationEndpoint"}, // the URL of a webhook is often its password
	Describe: func(d *kind.Draft, a types.ApiDestination) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(a.Name), val.Str(a.Name), val.Str(a.ApiDestinationArn), val.Of(a.CreationTime)
		d.State(string(a.ApiDestinationState), "", "")
		d.Suspect("no rule or pipe sends to it", "its URL may be kept nowhere else")
	},
	Price:  kind.Free[types.ApiDestination],
	Billed: kind.Billed(kind.Traffic("Invocation-64K-Chunks")),
	Links: kind.Uses(ref.EventConnection, "ConnectionArn", "{a} signs in with {b}",
		func(a types.ApiDestination) []string { return val.Strs(a.ConnectionArn) }, kind.SweepsB),
	Mentions: func(a types.ApiDestination) []kind.Text {
		return []kind.Text{{Field: "InvocationEndpoint", Value: val.Str(a.InvocationEndpoint)}}
	},
	Delete: kind.Do((*eventbridge.Client).DeleteApiDestination, func(a types.ApiDestination) *eventbridge.DeleteApiDestinationInput {
		return &eventbridge.DeleteApiDestinationInput{Name: a.Name}
	}),
})

type connection struct {
	types.Connection
	KmsKeyIdentifier *string
}

var _ = kind.Register(kind.Spec[connection]{
	Kind: graph.Kind{Name: "event-connection", Noun: "event connection", Supports: true, Wait: 5 * time.Second, Deadline: 10 * time.Minute,
		Plumbing: true},
	Known: kind.Known{ARNs: "events:connection", Terraform: "aws_cloudwatch_event_connection", Stack: "AWS::Events::Connection"},
	List:  kind.ListWrapped[connection]((*eventbridge.Client).ListConnections, &eventbridge.ListConnectionsInput{Limit: page}),
	Tags:  kind.NoTags,
	Details: kind.Shows("settings", kind.Get((*eventbridge.Client).DescribeConnection,
		func(c connection) *eventbridge.DescribeConnectionInput {
			return &eventbridge.DescribeConnectionInput{Name: c.Name}
		},
		func(c *connection, out *eventbridge.DescribeConnectionOutput) {
			c.KmsKeyIdentifier = out.KmsKeyIdentifier
		}), ref.KMSKey),
	Describe: func(d *kind.Draft, c connection) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(c.Name), val.Str(c.Name), val.Str(c.ConnectionArn), val.Of(c.CreationTime)
		d.State(string(c.ConnectionState), "", "DELETING")
		d.Data = "its credentials, whose secret AWS deletes with it"
		d.Suspect("no API destination or state machine signs in with it", "its credentials may be kept nowhere else")
	},
	Price:     kind.Free[connection],
	Links:     kind.EncryptedWith("KmsKeyIdentifier", func(c connection) *string { return c.KmsKeyIdentifier }),
	Mentioned: true,
	Delete: kind.Do((*eventbridge.Client).DeleteConnection, func(c connection) *eventbridge.DeleteConnectionInput {
		return &eventbridge.DeleteConnectionInput{Name: c.Name}
	}),
	Watch: "events describe-connection --name {id} --query Name",
})
