package aws

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"

	"unsnarl/graph"
)

var lookupEvents = api((*cloudtrail.Client).LookupEvents)

// historyPages bounds a lookup: CloudTrail serves two pages of 50 a second.
const historyPages = 20

// History asks CloudTrail who created, changed and deleted a resource in the
// last 90 days. Only the item's ID is needed; without a region it asks in each
// of the session's, and in the home of the global services.
func (s *Session) History(ctx context.Context, item graph.Item) (graph.History, error) {
	a, err := s.account(ctx, item.Account)
	if err != nil {
		return nil, err
	}
	regions := []string{item.Region}
	switch item.Region {
	case "":
		regions = union(a.Regions, a.homes())
	case graph.Global:
		regions = a.homes()
	}
	var questions [][2]string
	for _, region := range regions {
		for _, name := range union([]string{item.ID, cmp.Or(item.ARN, item.ID)}, nil) {
			questions = append(questions, [2]string{region, name})
		}
	}
	events, err := gather(questions, func(q [2]string) (found []types.Event, _ error) {
		in := &cloudtrail.LookupEventsInput{LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: &q[1]}}}
		pages := 0
		err := lookupEvents.pages(ctx, a.site(q[0]), in, func(out *cloudtrail.LookupEventsOutput) bool {
			found, pages = append(found, out.Events...), pages+1
			return pages < historyPages
		})
		return found, err
	})
	if err != nil {
		return nil, fmt.Errorf("asking CloudTrail: %s", withAction(err))
	}
	history := graph.History{}
	seen := map[string]bool{}
	for _, e := range slices.Backward(events) {
		if !seen[str(e.EventId)] && str(e.ReadOnly) != "true" {
			seen[str(e.EventId)] = true
			history = append(history, eventOf(e, item))
		}
	}
	slices.SortStableFunc(history, func(a, b graph.Event) int { return a.Time.Compare(b.Time) })
	return history, nil
}

// homes is where CloudTrail keeps the events of IAM and Route 53.
func (a *account) homes() []string {
	switch a.Partition {
	case "aws":
		return []string{"us-east-1"}
	case "aws-us-gov":
		return []string{"us-gov-west-1"}
	case "aws-cn":
		return []string{"cn-north-1", "cn-northwest-1"}
	}
	return []string{a.config.Region}
}

func eventOf(e types.Event, item graph.Item) graph.Event {
	var record struct {
		UserAgent, ErrorCode string
		UserIdentity         struct{ ARN, InvokedBy string }
	}
	_ = json.Unmarshal([]byte(str(e.CloudTrailEvent)), &record) // the summary's fields serve without it
	return graph.Event{
		Time: val(e.EventTime), Name: str(e.EventName), Agent: record.UserAgent, Error: record.ErrorCode,
		Who: cmp.Or(record.UserIdentity.ARN, record.UserIdentity.InvokedBy, str(e.Username)), Change: changeOf(str(e.EventName), item.Kind),
	}
}

// changeOf tells the making and ending of a resource from events that only
// mention it, such as CreateTags, or CreateSubnet for a VPC.
func changeOf(event, kind string) string {
	event = strings.TrimRight(event, "0123456789_v") // Lambda appends its API's date
	switch k := registry[kind]; {
	case k != nil:
		deletes := k.writes(graph.Delete)
		for i, action := range deletes {
			last := i == len(deletes)-1
			if name := tail(action, ":"); last && name == event {
				return "deleted"
			} else if last && objectOf(name) == objectOf(event) && hasVerb(event, creating) {
				return "created"
			}
		}
	case slices.ContainsFunc(words("Tags Listeners Policy Rule Route Version Targets Instances"), func(part string) bool {
		return strings.Contains(event, part) && event != "RunInstances" && event != "TerminateInstances"
	}):
	case hasVerb(event, creating):
		return "created"
	case hasVerb(event, ending):
		return "deleted"
	}
	return "changed"
}

var (
	creating = words("Create Run Allocate Request Register Import")
	ending   = words("Delete Terminate Release Deregister Stop")
)

func hasVerb(event string, verbs []string) bool {
	return slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(event, verb) })
}

func objectOf(event string) string {
	for _, verb := range slices.Concat(creating, ending) {
		event = strings.TrimPrefix(event, verb)
	}
	return event
}
