package graph

// Relation is one of the four ways in which A is linked to B.
type Relation string

const (
	Blocks  Relation = "blocks"  // AWS refuses to delete B while A exists
	PartOf  Relation = "part-of" // A is deleted with B, which is called its whole
	Manages Relation = "manages" // A made B, its member, and would make it again
	Uses    Relation = "uses"    // AWS lets B be deleted, and A breaks
)

// Link joins the resource that declares it to another. The declarer is A, unless Reverse is set.
type Link struct {
	Relation Relation `json:"relation"`
	Reverse  bool     `json:"reverse,omitempty"`
	To       Ref      `json:"to"`
	Why      string   `json:"why"`             // a sentence; {a} and {b} stand for the two ends
	Field    string   `json:"field,omitempty"` // the API field that shows the link
	Code     string   `json:"code,omitempty"`  // the error that AWS would return

	// Mention means that the link was found by searching text, such as a function's environment, and not in a field made for it.
	Mention bool `json:"mention,omitempty"`
	// Weak means that A only names B, as a policy does. B is then no orphan, but its delete gets only a warning.
	Weak bool `json:"weak,omitempty"`
	// Undeclared marks a weak link from a field that no kind declares. Nobody knows what it means, so B may still be a suspect.
	Undeclared bool `json:"undeclared,omitempty"`

	InDelete
	InUsage
	InStack
	InUndo
}

// InDelete says how a link shapes a delete.
type InDelete struct {
	// Boundary marks a blocker or manager that a subtree never includes: deleting a role must not terminate the instances that run under it.
	Boundary bool `json:"guard,omitempty"`
	// Loose means that A need not be deleted before B. A loose blocker is only shown beneath B. A loose user that stays still holds B back.
	Loose bool `json:"loose,omitempty"`
	// Setting means that A, a generic resource, is a setting or a child of B. It goes first, and a keep on either holds both.
	Setting bool `json:"setting,omitempty"`
	// Firm marks a blocker that B's own description names, so B is blocked even if the scan did not find A.
	Firm bool `json:"firm,omitempty"`
	// Pinned means that A's final snapshot will go on needing B.
	Pinned bool `json:"pinned,omitempty"`
	// IfData means that the link applies only while the other end has data: a stack is blocked by its bucket unless that is empty.
	IfData bool `json:"if_data,omitempty"`
	// Sweep says which end --sweep adds to a plan that deletes the other.
	Sweep SweepEnd `json:"sweep,omitempty"`
}

// InUsage says what a link shows about whether its ends are used.
type InUsage struct {
	// Dangling is the reason why the declarer is an orphan if the other end does not exist.
	Dangling string `json:"dangling,omitempty"`
	// MayExist says how the other end could exist where the scan cannot see it. With that, a dangling declarer is only a suspect.
	MayExist string `json:"doubt,omitempty"`
	// Standby means that A uses B only on rare events, as with a dead-letter queue, so B may rightly have no traffic.
	Standby bool `json:"standby,omitempty"`
	// Consumes means that A reads B's messages, which pile up and expire while A is parked.
	Consumes bool `json:"consumes,omitempty"`
	// Attaches means that B is billed separately but belongs with A, so A's row shows the cost of both: an instance and its volume.
	Attaches bool `json:"attaches,omitempty"`
}

// InStack says what a manager, such as a CloudFormation stack, does with its member B when the manager is deleted.
type InStack struct {
	Retained  bool   `json:"retained,omitempty"`  // it leaves B behind, so B is deleted only if the operator names it
	Terms     string `json:"terms,omitempty"`     // how its delete of B differs from unsnarl's; this replaces B's notes in a review
	Final     bool   `json:"final,omitempty"`     // its delete of B cannot be undone, although unsnarl's could be
	Snapshots bool   `json:"snapshots,omitempty"` // it takes a final snapshot of B
}

// InUndo says how a link shapes an undo.
type InUndo struct {
	// Protects says how the declarer limits access to the other end: a listener's sign-in rule "asks for a sign-in".
	// An undo keeps the other end out of service until the declarer is restored.
	Protects string `json:"protects,omitempty"`
	// Needed means that AWS refuses to create A without B, although B can be deleted first: a web ACL and its IP set.
	Needed bool `json:"needed,omitempty"`
	// ByIdentity means that A stores B's unique id, as a policy stores a role's, and so will not recognise a restored copy of B.
	ByIdentity bool `json:"by_identity,omitempty"`
	// Mended means that restoring B also points A, which was never deleted, at the copy.
	Mended bool `json:"mended,omitempty"`
	// Dispensable means that A can be restored without B, as a route table can without the target of one route.
	Dispensable bool `json:"dispensable,omitempty"`
}

// SweepEnd is the end of a link that is useless without the other.
type SweepEnd string

const (
	SweepA SweepEnd = "a" // A points at nothing once B is deleted: an alias record, a schedule
	SweepB SweepEnd = "b" // B serves nothing once A is deleted: a function's own log group
)

// Ref names the other end of a link by id, ARN or alias. An empty Kind matches any. An empty Region means the declarer's, or global.
type Ref struct {
	Kind   string `json:"kind,omitempty"`
	ID     string `json:"id"`
	Region string `json:"region,omitempty"`
}

// Refs is a set of resources, by the kind and the names that a Ref can give.
type Refs map[Ref]bool

func NewRefs(resources []*Resource) Refs {
	refs := Refs{}
	for _, r := range resources {
		for _, name := range append([]string{r.ID, r.ARN}, r.Aliases...) {
			refs[Ref{Kind: r.Kind, ID: name}] = true
		}
	}
	return refs
}

// Has reports whether a ref could mean one of the resources. It ignores the region.
func (refs Refs) Has(ref Ref) bool { return refs[Ref{Kind: ref.Kind, ID: ref.ID}] }
