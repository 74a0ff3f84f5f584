package aws

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"unsnarl/graph"
)

// draft is a resource while its kind describes it.
type draft struct {
	*graph.Resource
	site *site
	gone bool
}

// is sets the id, and the ARN from its service and the rest of it; an empty service means none.
func (d *draft) is(id *string, service, prefix string) {
	d.ID = str(id)
	if service != "" {
		d.ARN = d.arn(service, prefix+d.ID)
	}
}

func (d *draft) arn(service, resource string) string {
	region := d.Region
	if region == graph.Global {
		region = ""
	}
	return "arn:" + d.site.Partition + ":" + service + ":" + region + ":" + d.Account + ":" + resource
}

// state reads AWS's word for the resource's state, given those that mean gone and on its way out.
func (d *draft) state(state, gone, going string) {
	among := func(list string) bool {
		return slices.ContainsFunc(words(list), func(word string) bool { return strings.EqualFold(word, state) })
	}
	d.gone, d.Deleting = d.gone || among(gone), d.Deleting || among(going)
}

// owner locks a resource that another account has shared with this one.
func (d *draft) owner(account *string) {
	if owner := str(account); owner != "" && owner != d.Account {
		d.Locked = "it belongs to account " + owner
	}
}

func (d *draft) alias(names ...string) {
	for _, name := range names {
		if name != "" {
			d.Aliases = append(d.Aliases, name)
		}
	}
}

func (d *draft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// idle makes the resource an orphan if nothing blocks or uses it.
func (d *draft) idle(reason string) { d.Idle = &graph.Idle{Reason: reason} }

// heldBy records a blocker that is no resource of any kind.
func (d *draft) heldBy(id, kind, reason string) {
	d.Holders = append(d.Holders, graph.Holder{ID: id, Kind: kind, Reason: reason})
}

func consoleURL(partition, arn string) string {
	host := "console.aws.amazon.com"
	switch partition {
	case "aws-cn":
		host = "console.amazonaws.cn"
	case "aws-us-gov":
		host = "console.amazonaws-us-gov.com"
	}
	return "https://" + host + "/go/view?arn=" + url.QueryEscape(arn)
}
