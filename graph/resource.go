// Package graph is the model: resources, the links between them, their owners,
// and the plans that delete them in a safe order. It knows no SDK and no
// terminal; what is particular to a kind arrives as data.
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

// Resource is one thing in an account as a scan saw it. Attachments are
// resources too. Once it is in an Inventory it is never changed.
type Resource struct {
	Key
	ARN     string            `json:"arn,omitempty"`
	Name    string            `json:"name,omitempty"`
	Tags    map[string]string `json:"tags,omitempty"`
	Created time.Time         `json:"created,omitzero"`
	Version string            `json:"version,omitempty"` // differs when it is no longer what was reviewed, for kinds with no creation time
	Monthly float64           `json:"monthly_usd,omitempty"`
	VPC     string            `json:"vpc,omitempty"`
	Console string            `json:"console,omitempty"` // its page in the AWS console, where it has one of its own

	Aliases []string `json:"aliases,omitempty"` // what links may call it, besides its id and ARN
	Links   []Link   `json:"links,omitempty"`
	Holders []Holder `json:"holders,omitempty"`
	Idle    *Idle    `json:"idle,omitempty"`
	Notes   []string `json:"notes,omitempty"` // what a reviewer should know

	// Each of these is a phrase for the operator, and empty when it does not apply.
	Data       string `json:"data,omitempty"`        // what would be lost with it
	Protection string `json:"protection,omitempty"`  // AWS's deletion protection flag
	Locked     string `json:"locked,omitempty"`      // why no consent reaches it
	Breaks     string `json:"breaks,omitempty"`      // what outside the scan would break
	Unread     string `json:"unread,omitempty"`      // a detail that could not be read
	TagsUnread string `json:"tags_unread,omitempty"` // why its tags could not be read
	Busy       string `json:"busy,omitempty"`        // who AWS still counts as a user; see Kind.Settles
	Failed     string `json:"failed,omitempty"`      // why AWS's last attempt to delete it failed

	Fixed    bool          `json:"fixed,omitempty"`    // a part that cannot go alone
	Linger   time.Duration `json:"linger,omitempty"`   // how long a fixed part typically outlasts its whole
	Default  bool          `json:"default,omitempty"`  // made by AWS for the account; never an orphan
	Deleting bool          `json:"deleting,omitempty"` // on its way out
	Late     bool          `json:"late,omitempty"`     // details that only a review needs are not fetched yet
	Queue    string        `json:"queue,omitempty"`    // resources that share a queue are deleted one at a time

	NoSnapshot bool `json:"no_snapshot,omitempty"` // AWS cannot take the final snapshot that its kind offers

	// These phrases speak against calling it, or the whole that it is part of, an orphan.
	Starts  string `json:"starts,omitempty"`  // how it can start work by itself, which also keeps its owner alive
	Working string `json:"working,omitempty"` // what it does although no link shows a user

	// PolicyUnread means that it may have a policy which a scan does not read, so the roles and users that it names are unknown.
	PolicyUnread bool `json:"policy_unread,omitempty"`
	// Guests names the other accounts that its own policy lets in. A scan cannot see whether they use it.
	Guests []string `json:"guests,omitempty"`

	Running  bool              `json:"running,omitempty"`  // it computes or serves right now
	Unpriced bool              `json:"unpriced,omitempty"` // it costs money that Monthly leaves out
	Facts    map[string]string `json:"facts,omitempty"`    // what a person decides by: type, size, engine, status
	Activity *Activity         `json:"activity,omitempty"` // nil until it has been read

	// Undescribed means that it was listed and not described, so its links are unknown. It is also Late.
	Undescribed bool `json:"undescribed,omitempty"`
	// Abandons names the members that a failed stack would leave behind under the abandon consent.
	Abandons []string `json:"abandons,omitempty"`

	ForGood string `json:"for_good,omitempty"` // why this one cannot be restored, although its kind can
	Lacks   string `json:"lacks,omitempty"`    // what a restored copy would be without
	Saved   bool   `json:"saved,omitempty"`    // Raw also holds the details that only a restore needs

	// Caveat is what a copy may be without, or does without by design. It lowers the promise, and leaves an undo complete.
	Caveat string `json:"caveat,omitempty"`
	// MayBeEmpty means that Data is only a precaution: AWS has no count, or one that lags and shows none.
	MayBeEmpty bool `json:"may_be_empty,omitempty"`
	// LateForSnapshot means that Raw lacks the details that only a restore from a final snapshot needs. See WithSnapshots.
	LateForSnapshot bool `json:"late_for_snapshot,omitempty"`
	// Recycled says how AWS keeps it once it is deleted, so that an undo gets it back whole, under the same id.
	Recycled string `json:"recycled,omitempty"`
	// Rank is its place among the parts of its whole, where the first that matches decides, as with a listener's rules. It starts at 1.
	Rank int `json:"rank,omitempty"`
	// Closed means that an undo has made it out of service, and that it still is. See Kind.Closes.
	Closed bool `json:"closed,omitempty"`
	// NeedsCopy means that Raw lacks secrets, so that only the copy which AWS keeps can bring it back.
	NeedsCopy bool `json:"needs_copy,omitempty"`
	// Import is the id by which Terraform imports it, where that is not its own.
	Import string `json:"import,omitempty"`

	// These are for a park.
	Unstoppable string `json:"unstoppable,omitempty"`  // why AWS would refuse to switch it off
	StopLoses   string `json:"stop_loses,omitempty"`   // what switching it off destroys
	StopChanges string `json:"stop_changes,omitempty"` // what is different once it is woken, and needs no consent
	// MayLose is what is lost while it is off, unless its metrics show that it gets none. See Activity.LosesNothing.
	MayLose string `json:"may_lose,omitempty"`
	// Retention is how long a queue or a stream keeps a message, and Backlog means that some are waiting.
	Retention time.Duration `json:"retention,omitempty"`
	Backlog   bool          `json:"backlog,omitempty"`

	Raw json.RawMessage `json:"raw,omitempty"` // AWS's description, without secrets
}

// Holder is a blocker that is not in the scan, such as a service that no kind covers.
type Holder struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
}

// Idle is a kind's orphan rule: the resource is an orphan if nothing blocks or uses it.
type Idle struct {
	Reason string `json:"reason"`
	// Unless names a kind. One of those, as a part of something that the resource
	// holds, means that it is at work: a load balancer's targets.
	Unless string `json:"unless,omitempty"`
	// Everywhere means that a user could be in any region, so all must be scanned.
	Everywhere bool `json:"everywhere,omitempty"`
	// Leaked makes it an orphan even while its owner lives.
	Leaked bool `json:"leaked,omitempty"`
	// Doubt names a user that a scan cannot see. With one, the resource is only a suspect.
	Doubt string `json:"doubt,omitempty"`
	// Period is how old the resource must be before the reason can be true of it.
	Period time.Duration `json:"period,omitempty"`
}

// Relation is one of the four ways in which A is linked to B.
type Relation string

const (
	Blocks  Relation = "blocks"  // AWS refuses to delete B while A exists
	PartOf  Relation = "part-of" // A goes when B goes
	Manages Relation = "manages" // A brings B back
	Uses    Relation = "uses"    // AWS lets B go, and A breaks
)

// Link joins the resource that declares it to another. The declarer is A,
// unless Reverse is set.
type Link struct {
	Relation Relation `json:"relation"`
	Reverse  bool     `json:"reverse,omitempty"`
	To       Ref      `json:"to"`
	Why      string   `json:"why"`             // a sentence; {a} and {b} stand for the two ends
	Field    string   `json:"field,omitempty"` // the API field that shows it
	Code     string   `json:"code,omitempty"`  // the error that AWS would return

	// Guard marks a blocker or manager that a subtree never reaches through:
	// deleting a role must not terminate the instances that run under it.
	Guard bool `json:"guard,omitempty"`
	// Loose takes the order out of a link. A loose blocker is only beneath B; a
	// loose user holds B back if it stays, but need not go first.
	Loose bool `json:"loose,omitempty"`
	// Firm marks a blocker that B's own description names. It holds even if it is not found.
	Firm bool `json:"firm,omitempty"`
	// Pinned means that A's final snapshot will go on blocking B.
	Pinned bool `json:"pinned,omitempty"`
	// IfData means that the link holds only while the other end has data.
	IfData bool `json:"if_data,omitempty"`
	// Dangling is why the declarer is an orphan if the other end does not exist.
	Dangling string `json:"dangling,omitempty"`
	// Doubt says how the other end could exist unseen. With one, a dangling declarer is only a suspect.
	Doubt string `json:"doubt,omitempty"`

	// Mention means that the link was found by matching text, and that no API field declares it.
	Mention bool `json:"mention,omitempty"`
	// Weak means that A only names B, as a policy does. B is no orphan, and is not held back: the review warns.
	Weak bool `json:"weak,omitempty"`
	// Standby means that B is there for a rare event of A's, as a dead-letter queue is. Its silence is healthy.
	Standby bool `json:"standby,omitempty"`
	// Sweep says which end a sweep takes once the other goes.
	Sweep SweepEnd `json:"sweep,omitempty"`

	// Retained means that A made B, and is told to leave it behind. B goes only if it is named.
	Retained bool `json:"retained,omitempty"`
	// Terms says how a manager deletes B, where that differs from how unsnarl would. It replaces B's notes in a review.
	Terms string `json:"terms,omitempty"`
	// Final means that the manager deletes B in a way that cannot be undone, although unsnarl's own delete could be.
	Final bool `json:"final,omitempty"`
	// Snapshots means that the manager takes a final snapshot of B. Without it, B gets none when its manager deletes it.
	Snapshots bool `json:"snapshots,omitempty"`

	// Protects says how the declarer keeps the other end closed, as a sign-in rule does its listener: "asks for a sign-in".
	// An undo puts nothing of the other end into service before the declarer is back.
	Protects string `json:"protects,omitempty"`
	// Needed means that AWS refuses to make A without B, where the relation does not say so: a web ACL and its IP set.
	Needed bool `json:"needed,omitempty"`
	// ByIdentity means that A holds on to B's unique id, as a policy does a role's. A copy of B is a stranger to A.
	ByIdentity bool `json:"by_identity,omitempty"`
	// Mended means that an undo of B points A at the copy, although A was never deleted.
	Mended bool `json:"mended,omitempty"`
	// Dispensable means that A is restored without B if B does not come back, as a route table is without one of its routes.
	Dispensable bool `json:"dispensable,omitempty"`
	// Consumes means that A takes B's messages, which pile up and expire while A is off.
	Consumes bool `json:"consumes,omitempty"`
}

// SweepEnd is the end of a link that is of no use without the other.
type SweepEnd string

const (
	SweepA SweepEnd = "a" // A points at nothing once B has gone: an alias record, a schedule
	SweepB SweepEnd = "b" // B serves nothing once A has gone: a function's own log group
)

// Ref names the other end of a link by id, ARN or alias. An empty Kind matches
// any; an empty Region means the declarer's own, or a global resource.
type Ref struct {
	Kind   string `json:"kind,omitempty"`
	ID     string `json:"id"`
	Region string `json:"region,omitempty"`
}

// Unsupported is the kind of tagged resources that no other kind covers.
const Unsupported = "other"

// WholeAccount is the kind of a gap that stands for every kind, as when an account of an organisation refuses the role.
const WholeAccount = "the account"

// Kind is what the model must know about a kind of resource.
type Kind struct {
	Name string `json:"name"`
	Noun string `json:"noun"`
	Verb string `json:"verb"` // "delete", "revoke", "deregister"...

	Global     bool `json:"global,omitempty"`
	Attachment bool `json:"attachment,omitempty"` // removed when it is in the way
	Severable  bool `json:"severable,omitempty"`  // an attachment whose removal needs no consent
	Live       bool `json:"live,omitempty"`       // keeps its owner alive
	Landmark   bool `json:"landmark,omitempty"`   // shown at the top of a tree even when it is beneath something
	Container  bool `json:"container,omitempty"`  // its parts are data
	Pointer    bool `json:"pointer,omitempty"`    // likely owned by the owner of what it uses
	Settles    bool `json:"settles,omitempty"`    // AWS releases it late, so a step waits until it is not Busy
	Rehearses  bool `json:"rehearses,omitempty"`  // AWS has a dry run of its delete
	Indexed    bool `json:"indexed,omitempty"`    // the tagging API lists it

	Snapshot Snapshot `json:"snapshot,omitempty"`

	// Touches lists the kinds that one of these can block, use, manage, contain
	// or be part of, and so what is unknown when it cannot be listed.
	Touches []string `json:"touches,omitempty"`
	// Interfaces means that its hold on subnets and groups also shows in the
	// listing of network interfaces.
	Interfaces bool `json:"interfaces,omitempty"`

	// Traits are what the model must know about a few special kinds, so that it need not know their names.
	Traits Traits `json:"traits,omitzero"`

	Reversal Reversal `json:"reversal,omitempty"` // how far its delete can be taken back; empty means not at all
	Parks    bool     `json:"parks,omitempty"`    // it has a switch that turns it off
	Taggable bool     `json:"taggable,omitempty"` // unsnarl can write its tags
	Measured bool     `json:"measured,omitempty"` // its activity can be read from metrics

	// Witnessed means that the use of a parked one can be read from something other than metrics.
	Witnessed bool `json:"witnessed,omitempty"`
	// Closes means that a restore can make one out of service, and open it once all that protects it is back.
	Closes bool `json:"closes,omitempty"`
	// Mends means that an undo can put back what a delete took from one that then stayed. HalfLoses is what it cannot.
	Mends     bool   `json:"mends,omitempty"`
	HalfLoses string `json:"half_loses,omitempty"`
	// Differs names the fields of its description that are no settings, since AWS chooses them anew for a restored copy.
	// Each is a field's name, at any depth, or some of its path, such as "Endpoint.Address". Any other difference is reported.
	Differs []string `json:"-"`

	// Rate is how many of the kind AWS lets go in a second, once the first Burst have gone.
	Rate  float64 `json:"rate,omitempty"`
	Burst int     `json:"burst,omitempty"`
	// Batch is how many one call can delete, if that is several. Rate and Burst then count calls.
	Batch int `json:"batch,omitempty"`

	Wait     time.Duration `json:"wait,omitempty"` // typical, from the call until it is gone
	Deadline time.Duration `json:"deadline,omitempty"`
}

// Snapshot says whether AWS can take a final snapshot of a kind.
type Snapshot string

const (
	SnapshotOffered Snapshot = "offered"
	SnapshotDefault Snapshot = "default"
)

// Traits marks the kinds that play a part of their own in the model.
type Traits struct {
	Network        bool   `json:"network,omitempty"`          // other resources are in it, and give its id as their VPC
	Interface      bool   `json:"interface,omitempty"`        // services hold subnets and groups through it
	Placement      bool   `json:"placement,omitempty"`        // whatever holds it does so through an interface
	Stack          bool   `json:"stack,omitempty"`            // it can manage any kind
	Plumbing       bool   `json:"plumbing,omitempty"`         // it only connects or configures other things, and is shown after them
	Owner          string `json:"owner,omitempty"`            // the sort of owner that one of these is, such as "cluster"
	Quota          string `json:"quota,omitempty"`            // another kind whose quota error also stands for this one
	Lag            string `json:"lag,omitempty"`              // why AWS may have refused a delete that nothing blocks now
	Assumer        bool   `json:"assumer,omitempty"`          // services assume it; the fact "trusts" lists them
	Principal      bool   `json:"principal,omitempty"`        // the policies of other resources name it; see Resource.PolicyUnread
	Starter        bool   `json:"starter,omitempty"`          // one of these can have Starts, so an owner is dead only if they were listed
	Hollow         bool   `json:"hollow,omitempty"`           // an idle one is of no use to anything, in whatever region
	Restarts       bool   `json:"restarts,omitempty"`         // AWS starts a stopped one again by itself
	Refilled       bool   `json:"refilled,omitempty"`         // one that AWS makes with its whole is restored by all the calls but the first
	Redated        bool   `json:"redated,omitempty"`          // an edit moves its date too, so a later one need not mean another resource
	Recovers       bool   `json:"recovers,omitempty"`         // AWS keeps a deleted one for a while, so a restore brings back its data too
	Instant        bool   `json:"instant,omitempty"`          // its delete is a transaction, so AWS's yes is its end; the receipt still checks
	KeepsID        bool   `json:"keeps_id,omitempty"`         // a restored copy has the old id, although that is not just its name
	NewHost        bool   `json:"new_host,omitempty"`         // a restored copy has its name, and another host name
	StopsMembers   bool   `json:"stops_members,omitempty"`    // a park stops each thing that it manages, where others let those go
	WriteOnly      bool   `json:"write_only,omitempty"`       // its users only write to it, and so work as before with an empty copy
	BilledWhileOff bool   `json:"billed_while_off,omitempty"` // switching it off saves nothing
}

// Reversal says how far a delete can be taken back.
type Reversal string

const (
	Undoable     Reversal = "can be undone"
	SettingsOnly Reversal = "settings only" // it comes back without its contents or a setting
	// FromSnapshot is Undoable after a final snapshot, and otherwise ForGood. Only a kind has it.
	FromSnapshot Reversal = "from its snapshot"
	ForGood      Reversal = "for good"
)

// Words is the reversal as a person reads it.
func (r Reversal) Words() string {
	if r == SettingsOnly {
		return "contents lost"
	}
	return string(r)
}
