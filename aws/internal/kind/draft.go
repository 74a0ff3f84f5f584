package kind

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// Draft is the resource that Spec.Describe fills in. Its links and price come from Spec.Links and Spec.Price.
type Draft struct {
	*graph.Resource
	Site *api.Site
	// Gone drops the resource from the scan: it is deleted although AWS still lists it, or it belongs to AWS.
	Gone bool
	// Inspected says whether its late details have been read.
	Inspected bool
}

// Is sets the id and builds the ARN, as in d.Is(id, "ec2", "subnet/").
func (d *Draft) Is(id *string, service, prefix string) {
	d.ID = val.Str(id)
	d.ARN = d.MakeARN(service, prefix+d.ID)
}

// MakeARN builds an ARN in the resource's account and region.
func (d *Draft) MakeARN(service, resource string) string {
	region := d.Region
	if region == graph.Global {
		region = ""
	}
	return "arn:" + d.Site.Account.Partition + ":" + service + ":" + region + ":" + d.Account + ":" + resource
}

// State records AWS's state as the fact "status". gone and going list, with spaces between, the states that mean deleted and deleting.
func (d *Draft) State(state, gone, going string) {
	among := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return strings.EqualFold(word, state) })
	}
	d.Gone = d.Gone || among(gone)
	d.Deleting = d.Deleting || among(going)
	if d.Facts["status"] == "" {
		d.Fact("status", strings.ToLower(state))
	}
}

// Fact records something to show the operator, such as "type", "size" or "engine". An empty value is left out.
func (d *Draft) Fact(name, value string) {
	if value == "" {
		return
	}
	if d.Facts == nil {
		d.Facts = map[string]string{}
	}
	d.Facts[name] = text.WithoutURLSecrets(value)
}

// Tally records a count as a fact, unless it is zero.
func (d *Draft) Tally(name string, count int) {
	if count > 0 {
		d.Fact(name, strconv.Itoa(count))
	}
}

// Owner locks a resource that another account has shared with this one.
func (d *Draft) Owner(account *string) {
	owner := val.Str(account)
	if owner != "" && owner != d.Account {
		d.Locked = "it belongs to account " + owner
	}
}

// Alias adds what links may call the resource, besides its id and ARN.
func (d *Draft) Alias(names ...string) {
	for _, name := range names {
		if name != "" && !slices.Contains(d.Aliases, name) {
			d.Aliases = append(d.Aliases, name)
		}
	}
}

// CalledInText adds what a configuration may call the resource, besides its ARN: its name, URL, host name or address.
func (d *Draft) CalledInText(names ...string) { d.Called = append(d.Called, names...) }

// AnswersAt adds the IP addresses, host names or URLs by which the operator can find the resource. An alias need not be repeated here.
func (d *Draft) AnswersAt(hosts ...string) {
	for _, given := range hosts {
		if host := names.Host(given); host != "" && !slices.Contains(d.Hosts, host) {
			d.Hosts = append(d.Hosts, host)
		}
	}
}

func (d *Draft) Note(format string, args ...any) {
	d.Notes = append(d.Notes, text.WithoutURLSecrets(fmt.Sprintf(format, args...)))
}

// Orphan makes the resource an orphan if nothing blocks or uses it. Call it only if every possible user would show as a link.
func (d *Draft) Orphan(reason string) { d.OrphanRule = &graph.OrphanRule{Reason: reason} }

// Suspect is Orphan for a resource that could have a user which no link shows. doubt names that user.
func (d *Draft) Suspect(reason, doubt string) {
	d.OrphanRule = &graph.OrphanRule{Reason: reason, UnseenUser: doubt}
}

// Waste is Suspect for a resource that is plainly unused, such as an empty VPC, but that someone may still want.
// It applies once the resource is graph.ActivityPeriod old. If its owner is dead, it is an orphan.
func (d *Draft) Waste(reason, doubt string) {
	d.OrphanRule = &graph.OrphanRule{Reason: reason, UnseenUser: doubt, Waste: true, Period: graph.ActivityPeriod}
}

// Sealed records that a successful reply withheld some text that could name other resources. what is such as "environment".
func (d *Draft) Sealed(what, why string) {
	d.Unseen = append(d.Unseen, graph.Unseen{Cause: graph.TextSealed, What: what, Why: text.WithoutURLSecrets(why)})
}

// NotDescribed records that the resource is listed, but that AWS would not describe it, so none of its links is known.
// kinds narrows where those could lead, as in Shows.
func (d *Draft) NotDescribed(why string, kinds ...ref.Kind) {
	d.Unread = why
	d.Unseen = append(d.Unseen, graph.Unseen{Cause: graph.ReadFailed, What: "description", Why: why, Kinds: val.Map(kinds, ref.Kind.String)})
}

// Doubt weakens the orphan rule, if one is set, so that the resource can only be a suspect.
func (d *Draft) Doubt(doubt string) {
	if rule := d.OrphanRule; rule != nil && (rule.UnseenUser == "" || rule.Waste) {
		rule.UnseenUser, rule.Waste = doubt, false
	}
}

// WouldLack records, if applies is true, something that a restored copy would be without.
func (d *Draft) WouldLack(applies bool, what string) {
	if applies {
		d.Lacks = strings.TrimPrefix(d.Lacks+"; "+what, "; ")
	}
}

// NoFinalSnapshot says why AWS cannot take the final snapshot that the kind offers.
func (d *Draft) NoFinalSnapshot(why string) {
	d.NoSnapshot = true
	d.Note("it gets no final snapshot: %s", why)
}

// LastUsed sets the activity from AWS's last-used time; nil means never. verb is such as "read" or "assumed". Set Created first.
func (d *Draft) LastUsed(when *time.Time, verb string) {
	activity := &graph.Activity{State: graph.Inactive, Evidence: "AWS has no record that it was ever " + verb}
	if when != nil {
		activity.LastUsed = *when
		activity.Evidence = "last " + verb + " " + text.Span(time.Since(*when)) + " ago"
	}
	switch {
	case when != nil && time.Since(*when) < graph.ActivityPeriod:
		activity.State = graph.Active
	case when == nil && d.Created.IsZero(), time.Since(d.Created) < graph.ActivityPeriod:
		activity.State = graph.UseUnknown
	}
	d.Activity = activity
}

// LastUsedIfActive is LastUsed that never reports idle, for a resource that is needed while quiet, such as an attached volume's key.
func (d *Draft) LastUsedIfActive(when *time.Time, verb string) {
	d.LastUsed(when, verb)
	if d.Activity.State == graph.Inactive {
		d.Activity.State = graph.UseUnknown
	}
}

// ConsoleURL returns the page of an ARN in the AWS console.
func ConsoleURL(partition, arn string) string {
	host := "console.aws.amazon.com"
	switch partition {
	case "aws-cn":
		host = "console.amazonaws.cn"
	case "aws-us-gov":
		host = "console.amazonaws-us-gov.com"
	}
	return "https://" + host + "/go/view?arn=" + url.QueryEscape(arn)
}
