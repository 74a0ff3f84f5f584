package graph

import (
	"cmp"
	"encoding/json"
	"time"
)

// Global is the region of resources that belong to none.
const Global = "global"

// Key identifies a resource. ID is what AWS's delete call takes.
type Key struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	Kind    string `json:"kind"`
	ID      string `json:"id"`
}

// Compare gives keys the fixed order that makes every result deterministic.
func (k Key) Compare(o Key) int {
	switch {
	case k.Kind != o.Kind:
		return cmp.Compare(k.Kind, o.Kind)
	case k.ID != o.ID:
		return cmp.Compare(k.ID, o.ID)
	}
	return cmp.Or(cmp.Compare(k.Region, o.Region), cmp.Compare(k.Account, o.Account))
}

// Resource is one thing in an account, as a scan saw it. An attachment, such as a policy on a role, is a resource too.
// It is never changed once it is in an Inventory. The embedded groups are flat in JSON.
//
// Most strings in the groups are phrases for the operator, and empty when they do not apply.
type Resource struct {
	Key
	ARN     string            `json:"arn,omitempty"`
	Name    string            `json:"name,omitempty"`
	Type    string            `json:"type,omitempty"`    // what it is, if no kind covers it: "AWS::SSM::Document"
	Aliases []string          `json:"aliases,omitempty"` // what links may call it, besides its id and ARN
	Hosts   []string          `json:"hosts,omitempty"`   // its IP addresses, and its host names that are no aliases; see names.Host
	Tags    map[string]string `json:"tags,omitempty"`
	Created time.Time         `json:"created,omitzero"`
	Version string            `json:"version,omitempty"` // changes when it is re-created, for kinds that have no creation time
	VPC     string            `json:"vpc,omitempty"`
	Console string            `json:"console,omitempty"` // the URL of its page in the AWS console
	Facts   map[string]string `json:"facts,omitempty"`   // shown to the operator: type, size, engine, status
	Links   []Link            `json:"links,omitempty"`
	Family  *Family           `json:"family,omitempty"`
	// Identifier is what Cloud Control calls it among the resources of its Type. It is set only once Cloud Control has shown it.
	Identifier string `json:"identifier,omitempty"`

	Monthly  float64 `json:"monthly_usd,omitempty"`
	Unpriced bool    `json:"unpriced,omitempty"` // it has costs that Monthly leaves out
	// Pool names what it pays for jointly with others of its kind and region, such as the blocks that a volume's snapshots share.
	// Monthly is then what it would cost alone, and Node.Monthly is its share. Its own id means that it is known to be the only member.
	Pool string `json:"price_pool,omitempty"`
	// Charges splits the list price by the bill's usage types. It is not stored.
	Charges []Charge `json:"-"`
	// Loads replaces its kind's, once reading it in full has shown what that takes. It is not stored.
	Loads []Load `json:"-"`

	Usage
	Risks
	Deletion
	NotRead
	Recovery
	Parking
	InText `json:"-"`

	Raw json.RawMessage `json:"raw,omitempty"` // AWS's description, without secrets
	// LeftOut has a line for each field that Raw lacks, with its path and the reason, and never its value.
	LeftOut string `json:"left_out,omitempty"`
}

// A resource that keeps its contents for ever, as a log group with no retention does, has the fact ExpiresFact with the value Never.
const ExpiresFact, Never = "expires", "never"

// InText is what the search of other resources' text needs to know. It is not stored.
type InText struct {
	Called   []string // what a configuration may call it, besides its id and ARN: its name, host name or address
	Networks []string // the VPCs whose private addresses its parts can mean, if it is a private zone
}

// Usage is the evidence of whether anyone uses a resource.
type Usage struct {
	OrphanRule *OrphanRule `json:"idle,omitempty"`
	Activity   *Activity   `json:"activity,omitempty"` // nil until its metrics are read
	Vetted     *Vetted     `json:"vetted,omitempty"`   // nil until it is vetted
	Running    bool        `json:"running,omitempty"`  // it computes or serves right now
	Default    bool        `json:"default,omitempty"`  // AWS made it for the account, so it is never an orphan
	Starts     string      `json:"starts,omitempty"`   // how it can start work by itself, as a schedule can; this keeps its owner alive
	Working    string      `json:"working,omitempty"`  // what it does, although no link shows a user
	Guests     []string    `json:"guests,omitempty"`   // other accounts that its policy lets in, or "*"; a scan cannot see their use
	Trusts     []string    `json:"trusts,omitempty"`   // the principals that may assume it, if it is a role
}

// Risks are the reasons to think twice before deleting a resource.
type Risks struct {
	Data       string   `json:"data,omitempty"`         // the data that would be lost
	MayBeEmpty bool     `json:"may_be_empty,omitempty"` // Data is a precaution: AWS gives no count, or a count that lags
	Protection string   `json:"protection,omitempty"`   // the name of AWS's deletion protection flag, if that is on
	Locked     string   `json:"locked,omitempty"`       // why no consent allows deleting it
	Breaks     string   `json:"breaks,omitempty"`       // what outside the scan would break
	Notes      []string `json:"notes,omitempty"`        // anything else that a reviewer should know
}

// Deletion says how AWS deletes a resource, and how far that has got.
type Deletion struct {
	Holders    []Holder      `json:"holders,omitempty"`
	Fixed      bool          `json:"fixed,omitempty"`       // it can be deleted only with its parent, as a load balancer's interface
	Linger     time.Duration `json:"linger,omitempty"`      // how long a fixed part typically outlasts its parent
	Deleting   bool          `json:"deleting,omitempty"`    // AWS is deleting it now
	Busy       string        `json:"busy,omitempty"`        // what AWS would refuse a plain delete for, and a step waits out or removes
	Failed     string        `json:"failed,omitempty"`      // why AWS's last attempt to delete it failed
	Queue      string        `json:"queue,omitempty"`       // resources with the same queue are deleted one at a time
	NoSnapshot bool          `json:"no_snapshot,omitempty"` // AWS cannot take the final snapshot that its kind offers

	// Emptying is how long its delete takes to remove what it holds, as a bucket's objects. Uncounted means that it may take far longer.
	Emptying  time.Duration `json:"emptying,omitempty"`
	Uncounted bool          `json:"uncounted,omitempty"`

	// Abandons describes the members that a failed stack would leave behind under the abandon consent. AbandonIDs has their ids.
	Abandons   []string `json:"abandons,omitempty"`
	AbandonIDs []string `json:"abandon_ids,omitempty"`
	// FailedOn has those of the members that no kind covers. They hold nothing back, since only another delete shows whether they have gone.
	FailedOn []Holder `json:"failed_on,omitempty"`
}

// NotRead says what is missing from a resource that was listed. When a whole listing is missing, the inventory has a Gap.
type NotRead struct {
	// These reads failed. Each field holds the error.
	Unread     string `json:"unread,omitempty"` // a detail, such as its protection flag
	TagsUnread string `json:"tags_unread,omitempty"`

	Unseen []Unseen `json:"unseen,omitempty"` // the parts that may hold links to other resources

	// These reads take a call for each resource, so a scan defers them until a review needs them.
	Late            bool `json:"late,omitempty"`              // its protection, its contents, and the settings that an undo restores
	LateForSnapshot bool `json:"late_for_snapshot,omitempty"` // the settings that only a restore from a final snapshot needs
	PolicyUnread    bool `json:"policy_unread,omitempty"`     // its resource policy, which may name roles and users
	Undescribed     bool `json:"undescribed,omitempty"`       // all but the id of an old revision that nothing runs; Late is also set

	// TagsIndexed means that its tags are from the tagging API, which can lag, and not from its own service.
	TagsIndexed bool `json:"-"`
	Skimmed     bool `json:"-"` // it has been read ForSkim
}

// Recovery says how well an undo could restore a resource.
type Recovery struct {
	ForGood   string `json:"for_good,omitempty"`   // why this resource cannot be restored, although others of its kind can
	Lacks     string `json:"lacks,omitempty"`      // what a restored copy is known to be without
	Caveat    string `json:"caveat,omitempty"`     // what a copy may be without; unlike Lacks, it does not make an undo incomplete
	Saved     bool   `json:"saved,omitempty"`      // Raw has all the settings that a restore needs
	Recycled  string `json:"recycled,omitempty"`   // how AWS keeps it after a delete, so that an undo gets it back under the same id
	NeedsCopy bool   `json:"needs_copy,omitempty"` // Raw lacks secrets, so it can be restored only from the copy that AWS keeps
	Closed    bool   `json:"closed,omitempty"`     // an undo has restored it out of service, and not yet opened it; see Kind.Closes
	Import    string `json:"import,omitempty"`     // the id by which Terraform imports it, if that is not ID
	// Rank is its precedence among its parent's parts, from FirstRank: a listener rule's priority, or a deny before an allow.
	Rank int `json:"rank,omitempty"`
}

// FirstRank is the Rank of a part that overrules all others, such as a policy that only denies.
const FirstRank = 1

// Parking says what switching a resource off would do.
type Parking struct {
	Unstoppable string        `json:"unstoppable,omitempty"`  // why AWS would refuse to switch it off
	StopLoses   string        `json:"stop_loses,omitempty"`   // what switching it off destroys, such as an instance store
	StopChanges string        `json:"stop_changes,omitempty"` // what is different once it is back on; this needs no consent
	MayLose     string        `json:"may_lose,omitempty"`     // what AWS drops while it is off, if any arrives; see Activity.LosesNothing
	Retention   time.Duration `json:"retention,omitempty"`    // how long a queue or a stream keeps a message
	Backlog     bool          `json:"backlog,omitempty"`      // messages are waiting in it
}

// OrphanRule is a kind's orphan rule: the resource is an orphan if nothing blocks or uses it.
type OrphanRule struct {
	Reason string `json:"reason"`
	Brief  string `json:"brief,omitempty"` // the reason for a row, if Reason is too long for one
	// Unless names a kind whose presence shows use. A load balancer is no orphan while one of its target groups has a "target".
	// Its own parts of that kind make it only a suspect.
	Unless string `json:"unless,omitempty"`
	// Everywhere means that a user could be in any region, so all must be scanned.
	Everywhere bool `json:"everywhere,omitempty"`
	// Leaked makes it an orphan even while its owner is alive.
	Leaked bool `json:"leaked,omitempty"`
	// UnseenUser names a possible user that a scan cannot see. With one, the resource is only a suspect.
	UnseenUser string `json:"doubt,omitempty"`
	// Waste means that the only doubt is whether someone still wants the resource, as with an empty VPC. A dead owner settles that.
	Waste bool `json:"waste,omitempty"`
	// ByName means that a user may look up the newest of its Family by name, as with nightly images. That one is only a suspect.
	ByName bool `json:"by_name,omitempty"`
	// Period is the least age at which the rule applies.
	Period time.Duration `json:"period,omitempty"`
}
