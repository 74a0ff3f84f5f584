package sim

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
)

// Event is one entry in CloudTrail.
type Event struct {
	Name      string // such as "CreateLoadBalancer"
	Source    string // such as "elasticloadbalancing.amazonaws.com"
	Resource  string
	Caller    string // an ARN; the account's caller by default
	UserAgent string
}

// AddEvent adds a CloudTrail event of the given age. Writes that the simulator models are recorded automatically.
func (a *Account) AddEvent(event Event, ago time.Duration) {
	defer a.lock()()
	a.addEvent(event, a.now.Add(-ago))
}

type entry struct {
	Event
	id     string
	at     time.Time
	global bool
}

func (a *Account) addEvent(event Event, at time.Time) {
	event.Caller = cmp.Or(event.Caller, a.opts.Caller)
	global := event.Source == "iam.amazonaws.com" || event.Source == "route53.amazonaws.com"
	a.trail = append(a.trail, entry{event, a.uuid(), at, global})
}

var eventSources = map[string]string{
	"elb": "elasticloadbalancing", "elbv2": "elasticloadbalancing", "cloudwatchlogs": "logs", "applicationautoscaling": "autoscaling",
}

func (a *Account) recordWrite(call Call) {
	source := cmp.Or(eventSources[call.service()], call.service()) + ".amazonaws.com"
	a.addEvent(Event{Name: call.operation(), Source: source, Resource: call.ID, UserAgent: "aws-sdk-go-v2"}, a.now)
}

func (e entry) has(attribute types.LookupAttribute) bool {
	return text(attribute.AttributeValue) == map[types.LookupAttributeKey]string{
		types.LookupAttributeKeyResourceName: e.Resource,
		types.LookupAttributeKeyEventName:    e.Name,
		types.LookupAttributeKeyEventSource:  e.Source,
		types.LookupAttributeKeyUsername:     path.Base(e.Caller),
		types.LookupAttributeKeyReadOnly:     "false",
	}[attribute.AttributeKey]
}

// lookupEvents serves the last 90 days, newest first.
func (a *Account) lookupEvents(in *cloudtrail.LookupEventsInput) (*cloudtrail.LookupEventsOutput, error) {
	if len(in.LookupAttributes) > 1 {
		return nil, refuse("InvalidLookupAttributesException", "You cannot specify more than one lookup attribute.")
	}
	found := where(a.trail, func(e entry) bool {
		here := e.global && a.inGlobalHome() || !e.global && !a.view.away
		inTime := a.now.Sub(e.at) <= 90*day && (in.StartTime == nil || !e.at.Before(*in.StartTime)) &&
			(in.EndTime == nil || !e.at.After(*in.EndTime))
		return here && inTime && (len(in.LookupAttributes) == 0 || e.has(in.LookupAttributes[0]))
	})
	slices.SortStableFunc(found, func(x, y entry) int { return x.at.Compare(y.at) })
	// The token counts from the oldest event, so that new ones do not shift the pages.
	if left, err := strconv.Atoi(text(in.NextToken)); err == nil && left >= 0 && left < len(found) {
		found = found[:left]
	}
	out := &cloudtrail.LookupEventsOutput{}
	if left := len(found) - a.opts.PageSize; left > 0 {
		found, out.NextToken = found[left:], new(strconv.Itoa(left))
	}
	slices.Reverse(found)
	out.Events = each(found, func(e entry) types.Event {
		detail := fmt.Sprintf(`{"eventTime":%q,"eventName":%q,"eventSource":%q,"awsRegion":%q,"userAgent":%q,`+
			`"userIdentity":{"type":"AssumedRole","arn":%q}}`,
			e.at.UTC().Format(time.RFC3339), e.Name, e.Source, a.view.region, e.UserAgent, e.Caller)
		return types.Event{
			EventId: &e.id, EventName: &e.Name, EventSource: &e.Source, EventTime: &e.at, ReadOnly: new("false"), Username: new(path.Base(e.Caller)),
			Resources: []types.Resource{{ResourceName: &e.Resource}}, CloudTrailEvent: &detail,
		}
	})
	return out, nil
}
