package aws

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Code that starts a task or an instance now and then leaves no link between its runs, and only CloudTrail shows it.
var _ = kind.RegisterQuestion(kind.Question{What: "CloudTrail's events", OnlyUnused: true, Ask: askCloudTrail,
	About: kind.AboutKinds(ref.SecurityGroup, ref.InstanceProfile, ref.Image), Calls: []api.Op{lookupEvents}})

const (
	// launchedWithin allows for a monthly job.
	launchedWithin = 35 * day
	// mostLookups take half a minute, since CloudTrail serves two a second.
	mostLookups = 60
	// recentPages bounds one lookup. An unused resource has a few events at most.
	recentPages = 3
)

func askCloudTrail(a *kind.Asking) error {
	now, later := inTurn(a.Subjects, len(a.Account.Regions))
	for _, r := range later {
		a.Doubt(r, fmt.Sprintf("CloudTrail has yet to be asked about it; a run makes %d lookups, so run again", mostLookups))
	}
	here := val.Where(now, func(r *graph.Resource) bool { return r.Region == a.Region || r.Region == graph.Global })
	_, _ = kind.ReadEach(a, here, func(r *graph.Resource) ([]struct{}, error) { // each error concerns one subject
		use, err := kind.Remember(a, "events of "+r.Kind+" "+r.ID, func() (use string, err error) {
			for _, name := range namesInEvents(r) {
				if use, err = recentUse(a, r, name); use != "" || err != nil {
					break
				}
			}
			return use, err
		})
		if use != "" {
			a.Doubt(r, use)
		}
		a.Missed(kind.Missed{What: "CloudTrail's events", Err: err, About: func(other *graph.Resource) bool { return other == r }})
		return nil, nil
	})
	return nil
}

// inTurn splits the subjects into those that fit in one run's lookups and the rest. The order changes daily, so that
// resources which are always in use do not take every turn.
func inTurn(subjects []*graph.Resource, regions int) (now, later []*graph.Resource) {
	turn := func(r *graph.Resource) uint32 {
		hash := fnv.New32()
		_, _ = hash.Write([]byte(time.Now().UTC().Format(time.DateOnly) + r.ID)) // a hash never fails
		return hash.Sum32()
	}
	lookups := 0
	for _, r := range slices.SortedFunc(slices.Values(subjects), func(a, b *graph.Resource) int { return cmp.Compare(turn(a), turn(b)) }) {
		cost := len(namesInEvents(r))
		if r.Region == graph.Global { // an instance in any region may have used it
			cost *= regions
		}
		if lookups += cost; lookups <= mostLookups {
			now = append(now, r)
		} else {
			later = append(later, r)
		}
	}
	return now, later
}

// namesInEvents returns what an event may call a resource. CloudTrail matches a name whole, and a launch gives a profile's name or its ARN.
func namesInEvents(r *graph.Resource) []string {
	if ref.Kind(r.Kind) == ref.InstanceProfile {
		return []string{r.ID, r.ARN}
	}
	return []string{r.ID}
}

// recentUse describes the latest event that created something with a resource, or returns "".
func recentUse(a *kind.Asking, r *graph.Resource, name string) (use string, err error) {
	in := &cloudtrail.LookupEventsInput{StartTime: new(time.Now().Add(-launchedWithin)),
		LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: &name}}}
	pages := 0
	err = api.Pages(a.Ctx, a.Site, (*cloudtrail.Client).LookupEvents, in, func(out *cloudtrail.LookupEventsOutput) bool {
		for _, e := range out.Events {
			event := eventOf(e, graph.Item{Key: r.Key})
			if use == "" && createsWith(event) && time.Since(event.Time) < launchedWithin {
				use = "CloudTrail shows " + event.Name + " with it " + text.Span(time.Since(event.Time)) + " ago"
			}
		}
		if pages++; use == "" && pages == recentPages && out.NextToken != nil {
			use = "CloudTrail has too many recent events about it to read"
		}
		return use == ""
	})
	return use, err
}

// createsWith reports whether an event about a resource made something else, which then used the resource.
func createsWith(e graph.Event) bool {
	makes := hasVerb(e.Name, creating) || hasVerb(e.Name, strings.Fields("Start Launch Restore Associate"))
	return makes && e.Change != "created" && e.Error == "" && e.Name != "CreateTags"
}
