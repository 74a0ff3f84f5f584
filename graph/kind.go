package graph

import "time"

// Unsupported is the kind of the resources that no other kind covers. Each is generic or a stray.
const Unsupported = "other"

// WholeAccount is the kind of a gap that stands for every kind, as when an account of an organisation refuses the role.
const WholeAccount = "the account"

// Kind is what the model must know about a kind of resource, so that it need not know any kind by name.
type Kind struct {
	Name    string `json:"name"`
	Noun    string `json:"noun"`
	Verb    string `json:"verb"` // "delete", "revoke", "deregister"...
	Global  bool   `json:"global,omitempty"`
	Indexed bool   `json:"indexed,omitempty"` // the tagging API lists it
	Rare    bool   `json:"rare,omitempty"`    // few accounts have it, so a listing that fails is a blind spot and no gap

	// Its place among other resources.
	Attachment bool `json:"attachment,omitempty"` // it joins two resources, and a plan removes it when it blocks one
	Severable  bool `json:"severable,omitempty"`  // an attachment that can be removed without a consent, such as a group's rule
	Container  bool `json:"container,omitempty"`  // its parts count as data, as a zone's records do
	Landmark   bool `json:"landmark,omitempty"`   // shown at the top of a tree, even when it is also beneath something
	Plumbing   bool `json:"plumbing,omitempty"`   // it only connects or configures other resources, and is shown after them
	Network    bool `json:"network,omitempty"`    // a VPC
	Interface  bool `json:"interface,omitempty"`  // a network interface
	Placement  bool `json:"placement,omitempty"`  // a subnet or a security group: services block it through their interfaces
	Interfaces bool `json:"interfaces,omitempty"` // it always has network interfaces, so their listing shows its subnets and groups
	Stack      bool `json:"stack,omitempty"`      // it can manage any kind
	Assumer    bool `json:"assumer,omitempty"`    // a role that services assume; see Resource.Trusts
	Principal  bool `json:"principal,omitempty"`  // the policies of other resources can name it
	// AssumesAs is the service that must be trusted by any role that the kind runs under, if it is always the same: "logs".
	AssumesAs string `json:"assumes_as,omitempty"`
	// NamedInText means that programs usually find it by a name in their settings, as with a queue; see TextSealed.
	NamedInText bool `json:"named_in_text,omitempty"`
	// Touches lists the kinds that it can block, use, manage, contain or be part of. They are unknown when it cannot be listed.
	Touches []string `json:"touches,omitempty"`
	// Names lists further kinds that it often names, as a rule does an address. NamesAnything is for a kind with free text, such as
	// a script. While such a resource is unread, what it could name is at most a suspect, in every region.
	Names         []string `json:"names,omitempty"`
	NamesAnything bool     `json:"names_anything,omitempty"`

	// Apps. A kind that is Live serves too. A function does both: it is an app, unless only one API calls it.
	Serves bool `json:"serves,omitempty"` // it serves requests or runs work
	// Supports means that it exists for the resources that use it, so --with-used may take it. A network never does, nor does anything
	// that takes requests from outside AWS, since a scan cannot see those users.
	Supports bool `json:"supports,omitempty"`
	Watches  bool `json:"watches,omitempty"`  // it only observes what it links to, as an alarm does
	Numbered bool `json:"numbered,omitempty"` // it is a revision or a version; see Family

	// Owners and orphans.
	Owner   string `json:"owner,omitempty"`   // the sort of owner that it is, such as "cluster"
	Live    bool   `json:"live,omitempty"`    // its existence keeps its owner alive, as an instance's does
	Starter bool   `json:"starter,omitempty"` // it can have Resource.Starts, so an owner is dead only if this kind was listed
	Pointer bool   `json:"pointer,omitempty"` // it likely belongs to the owner of its target, as a DNS record does
	Backup  bool   `json:"backup,omitempty"`  // it is what a dead owner would be restored from, so that death makes it only a suspect
	Hollow  bool   `json:"hollow,omitempty"`  // when idle it is empty, so no other region need be scanned for users

	// Deleting it.
	Wait     time.Duration `json:"wait,omitempty"`     // the typical time from the call until it is gone
	Deadline time.Duration `json:"deadline,omitempty"` // the longest that a run waits
	Settles  bool          `json:"settles,omitempty"`  // AWS is slow to see that it is unused, so a step waits until it is not Busy
	Instant  bool          `json:"instant,omitempty"`  // it is gone when the call succeeds, so a step does not poll
	Redated  bool          `json:"redated,omitempty"`  // an edit changes its creation time, so a later time need not mean a new resource
	Snapshot Snapshot      `json:"snapshot,omitempty"`
	Quota    string        `json:"quota,omitempty"` // another kind that shares its quota
	Lag      string        `json:"lag,omitempty"`   // why AWS may have refused a delete that nothing blocks now

	// Restoring it.
	Reversal  Reversal `json:"reversal,omitempty"`   // empty means ForGood
	Recovers  bool     `json:"recovers,omitempty"`   // AWS keeps it for a while after a delete, so a restore brings back its data too
	Refilled  bool     `json:"refilled,omitempty"`   // AWS creates a default one with its VPC; restoring that one skips the create call
	KeepsID   bool     `json:"keeps_id,omitempty"`   // a restored copy has the old id, although the id is not just its name
	NewHost   bool     `json:"new_host,omitempty"`   // a restored copy has the old name, and a new host name
	WriteOnly bool     `json:"write_only,omitempty"` // its users only write to it, so they work as before with an empty copy
	// Differs names the fields of its description that AWS chooses anew in a copy. An undo reports a difference in any other field.
	// Each entry is a field's name at any depth, or a part of its path, such as "Endpoint.Address".
	Differs []string `json:"-"`

	// Parking it.
	Restarts       bool `json:"restarts,omitempty"`         // AWS starts it again by itself after a while
	StopsMembers   bool `json:"stops_members,omitempty"`    // a park stops its members; other managers are scaled to zero
	BilledWhileOff bool `json:"billed_while_off,omitempty"` // switching it off saves nothing

	// On the bill. Service is the prefix of its IAM actions. A kind sets neither here: see Spec.Billed.
	Service string    `json:"-"`
	Billed  []Billing `json:"-"`

	Abilities
}

// Abilities says what unsnarl can do to a kind. No kind sets these: they follow from the calls that it declares.
type Abilities struct {
	Rehearses bool   `json:"rehearses,omitempty"`  // its delete has a dry run
	Parks     bool   `json:"parks,omitempty"`      // it can be switched off
	Taggable  bool   `json:"taggable,omitempty"`   // its tags can be written
	FreeTags  bool   `json:"free_tags,omitempty"`  // the values of its tags may hold any character
	Tagless   bool   `json:"tagless,omitempty"`    // AWS gives it no tags
	Measured  bool   `json:"measured,omitempty"`   // metrics show whether it is used
	Witnessed bool   `json:"witnessed,omitempty"`  // something other than metrics shows whether it was used while parked
	Closes    bool   `json:"closes,omitempty"`     // it can be restored out of service, and opened once its guards are back
	Mends     bool   `json:"mends,omitempty"`      // an undo can repair it after a delete that stopped half-way
	HalfLoses string `json:"half_loses,omitempty"` // what such a repair cannot bring back

	LooksInside bool `json:"looks_inside,omitempty"` // its Contents can be listed

	// Skimmable means that its late details can only be tags and settings for an undo. A review need not read them for very many.
	Skimmable bool `json:"-"`
	// Loads is what a run usually spends on a resource. Beside is what a narrow look at another spends on it, by the kind of that other.
	Loads  []Load            `json:"-"`
	Beside map[string][]Load `json:"-"`

	// AWS accepts Burst deletes at once, and then Rate a second. Batch is how many resources one call takes, if several.
	Rate  float64 `json:"rate,omitempty"`
	Burst int     `json:"burst,omitempty"`
	Batch int     `json:"batch,omitempty"`
}

// Pace is Rate and Burst, counted in resources.
func (k *Kind) Pace() (perSecond float64, burst int) {
	return k.Rate * float64(max(1, k.Batch)), k.Burst * max(1, k.Batch)
}

// Snapshot says whether AWS can take a final snapshot of a kind, and whether unsnarl takes one unless told not to.
type Snapshot string

const (
	SnapshotOffered Snapshot = "offered"
	SnapshotDefault Snapshot = "default"
)

// Reversal says how far a delete can be taken back.
type Reversal string

const (
	Undoable     Reversal = "can be undone"
	SettingsOnly Reversal = "settings only" // it comes back without its contents or a setting
	// FromSnapshot is only for a Kind. It means Undoable after a final snapshot, and otherwise ForGood.
	FromSnapshot Reversal = "from its snapshot"
	ForGood      Reversal = "for good"
)

// Words is the reversal as the screen shows it.
func (r Reversal) Words() string {
	if r == SettingsOnly {
		return "contents lost"
	}
	return string(r)
}
