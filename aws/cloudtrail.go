package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var lookupEvents = api.For((*cloudtrail.Client).LookupEvents)

// historyPages bounds a lookup: CloudTrail serves two pages of 50 a second.
const historyPages = 20

// History asks CloudTrail who created, changed and deleted a resource in the last 90 days. Only the item's ID is required.
// Without a region, it searches the session's regions and those that record global services.
func (s *Session) History(ctx context.Context, item graph.Item) (graph.History, error) {
	a, err := s.account(ctx, item.Account)
	if err != nil {
		return nil, err
	}
	regions := []string{item.Region}
	switch item.Region {
	case "":
		regions = val.Union(a.Regions, a.homes())
	case graph.Global:
		regions = a.homes()
	}
	var questions []question
	for _, region := range regions {
		for _, name := range val.Union([]string{item.ID, cmp.Or(item.ARN, item.ID)}) {
			questions = append(questions, question{region, name})
		}
	}
	answers, err := api.Gather(questions, func(q question) ([]answer, error) { return a.lookUp(ctx, q) })
	if err != nil {
		return nil, fmt.Errorf("asking CloudTrail: %s", api.WithAction(err))
	}
	history := graph.History{}
	seen := map[string]bool{}
	var cut time.Time
	for _, found := range answers {
		for _, e := range slices.Backward(found.events) {
			if !seen[val.Str(e.EventId)] && val.Str(e.ReadOnly) != "true" {
				seen[val.Str(e.EventId)] = true
				history = append(history, eventOf(e, item))
			}
		}
		if found.cut.After(cut) {
			cut = found.cut
		}
	}
	if !cut.IsZero() {
		history = slices.Insert(history, 0, graph.Event{Time: cut, Name: "earlier events were not read", Change: "unread"})
	}
	slices.SortStableFunc(history, func(a, b graph.Event) int { return a.Time.Compare(b.Time) })
	return history, nil
}

type question struct{ region, name string }

type answer struct {
	events []types.Event // newest first, reads included
	cut    time.Time     // the oldest time read, if older events remain
}

func (a *account) lookUp(ctx context.Context, q question) ([]answer, error) {
	in := &cloudtrail.LookupEventsInput{
		LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: &q.name}},
	}
	var found answer
	pages := 0
	err := api.Pages(ctx, a.Site(q.region), (*cloudtrail.Client).LookupEvents, in, func(out *cloudtrail.LookupEventsOutput) bool {
		found.events = append(found.events, out.Events...)
		pages++
		if pages == historyPages && out.NextToken != nil && len(found.events) > 0 {
			found.cut = val.Of(found.events[len(found.events)-1].EventTime)
		}
		return pages < historyPages
	})
	return []answer{found}, err
}

// homes returns the regions where CloudTrail keeps the events of IAM and Route 53.
func (a *account) homes() []string {
	switch a.Partition {
	case "aws":
		return []string{"us-east-1"}
	case "aws-us-gov":
		return []string{"us-gov-west-1"}
	case "aws-cn":
		return []string{"cn-north-1", "cn-northwest-1"}
	}
	return []string{a.Config.Region}
}

func eventOf(e types.Event, item graph.Item) graph.Event {
	var record struct {
		UserAgent, ErrorCode string
		UserIdentity         struct{ ARN, InvokedBy string }
	}
	_ = json.Unmarshal([]byte(val.Str(e.CloudTrailEvent)), &record) // on an error, the event's summary fields are enough
	return graph.Event{
		Time: val.Of(e.EventTime), Name: val.Str(e.EventName), Agent: record.UserAgent, Error: record.ErrorCode,
		Who:    cmp.Or(record.UserIdentity.ARN, record.UserIdentity.InvokedBy, val.Str(e.Username)),
		Change: changeOf(val.Str(e.EventName), item.Kind),
	}
}

// changeOf classes an event as created, deleted or changed. CreateTags only changes a VPC, and so does CreateSubnet.
func changeOf(event, kindName string) string {
	event = strings.TrimRight(event, "0123456789_v") // Lambda appends its API's date
	k := kind.Named(kindName)
	switch {
	case k != nil && !namesItself(k, event):
	case k != nil && !hasVerb(event, creating):
		return "deleted"
	case k == nil && mentionsAPart(event):
	case hasVerb(event, creating):
		return "created"
	case hasVerb(event, ending):
		return "deleted"
	}
	return "changed"
}

// namesItself reports whether an event acts on the kind itself, judging by the name of its delete call: CreateVpc matches DeleteVpc.
func namesItself(k *kind.Handler, event string) bool {
	deletes := k.Calls(graph.Delete)
	if len(deletes) == 0 {
		return false
	}
	last := deletes[len(deletes)-1].Name
	if event != last && strings.HasPrefix(event, "Stop") {
		return false // some deletes begin with a Stop call, but most Stop calls are not deletes
	}
	return event == last || objectOf(event) == objectOf(last) && hasVerb(event, creating) ||
		slices.ContainsFunc(deletes, func(call api.Operation) bool { return call.Name == event && objectOf(event) == objectOf(last) })
}

func mentionsAPart(event string) bool {
	parts := strings.Fields("Tags Listeners Policy Rule Route Version Targets Instances")
	return event != "RunInstances" && event != "TerminateInstances" &&
		slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(event, part) })
}

var (
	creating = strings.Fields("Create Run Allocate Request Register Import")
	ending   = strings.Fields("Delete Terminate Release Deregister Stop")
)

func hasVerb(event string, verbs []string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(event, verb) })
}

// objectOf drops what differs between a create and its delete: CreateVpcEndpoint pairs with DeleteVpcEndpoints,
// and CreateTransitGatewayVpcAttachment makes one of several sorts of attachment.
func objectOf(event string) string {
	event = strings.TrimSuffix(event, "s")
	for _, sort := range []string{"VpcAttachment", "PeeringAttachment", "Connect"} {
		event = strings.Replace(event, "TransitGateway"+sort, "TransitGatewayAttachment", 1)
	}
	for _, verb := range slices.Concat(creating, ending) {
		event = strings.TrimPrefix(event, verb)
	}
	return event
}
