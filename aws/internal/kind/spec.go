// Package kind says what a kind of resource is, and how one is read, deleted and restored. A kind is one Spec, in one file of
// its service's package. The IAM policy, the write gate, the script, a narrow look and the docs are all derived from it.
package kind

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Spec declares one kind. T is AWS's description of one resource. Snapshots and journals store T as JSON, so never rename its fields.
type Spec[T any] struct {
	// Kind holds the name, noun, flags and waits. Leave Touches and Abilities unset: they are derived from the fields below.
	graph.Kind
	Known Known

	List Source[T]
	Find Finder[T] // fetches a few known resources again, for a poll; without Find, a poll lists the whole kind
	// Stub turns an id or ARN into enough of a T for Find, so that a narrow look need not list the kind.
	// Declare it only if the kind can have very many resources, and Find returns every field that List does.
	Stub func(ref string) (T, bool)
	// Names is for a kind whose List makes a call for each resource. It lists just enough of each for Find, and for Describe to give
	// its id, so that a narrow look in a crowd makes those calls only for the resources that it wants.
	Names Source[T]
	// Index lets a narrow look in a crowd read the Details of only the resources that are linked to its subjects.
	Index Index
	// Holders finds this kind's resources by the resource that they link to, so that a narrow look at that one need not list this kind.
	Holders Holders[T]

	Tags    Tagger    // TagsInline, TagsFrom, TagsInBatches or NoTags
	Details Detail[T] // links depend on these, so a scan always fetches them
	Late    Detail[T] // only a review needs these: protection flags, contents
	// WhileFew count as Details up to FewUpTo resources. Beyond that, a review reads them if they could link to something in its plan.
	// Use them for rare links of a kind that comes in thousands, and declare each with Shows.
	WhileFew Detail[T]
	// Routine means that WhileFew and Restore.Needs show nothing that could hold a resource itself back, except the data that
	// Describe assumes until they are read. A last look skips WhileFew, and a review of very many leaves both to the run.
	Routine bool
	// Policy reads the resource policy, if a scan does not. Vetting reads it if a subject is of a kind that policies name, such as a role.
	// If a restore needs the policy too, also put it in Restore.Needs.
	Policy Detail[T]
	// Lists reads contents that only list other resources, such as an IP set's addresses. Declare each with Evidence. Only vetting reads them.
	Lists Detail[T]
	// Secrets names the fields of T that may hold a secret, besides usualSecrets. They are never stored.
	// Nor is any other text field, unless kinds/stored.txt lists it.
	Secrets []string

	Describe func(*Draft, T)
	Price    func(T) Cost // Free, Flat or a function
	// Billed lists the usage types that the kind causes on the bill. A kind that is not Free must have some.
	Billed []graph.Billing
	Links  Links[T] // All, or NoLinks

	// Makes recognises the network interfaces that this kind creates, by their descriptions.
	Makes []Maker
	// Every string of T, and of the replies to its details, is searched for the names of other resources. A hit is a weak link.
	// Provenance exempts the fields that only tell where the resource came from, by name or by the end of their path: "Source.VolumeId".
	Provenance []string
	// Mentions returns the text in which a name is a use, such as environment variables. The text is never stored.
	Mentions func(T) []Text
	// OnlyPolicies means that Mentions returns only policies. Those make weak links, so failing to list the kind hides no user.
	OnlyPolicies bool
	// Mentioned means that other kinds' text often names this kind, so unreadable text casts doubt on this kind's orphans.
	// With or without it, text is searched for every resource's ARN, EC2-style id and Draft.CalledInText names.
	Mentioned bool

	Activity func(*graph.Resource, T) Gauge
	// UsedSince finds use of a parked resource that no metric shows, such as a new object in a bucket.
	UsedSince Witness[T]
	// Inside lists what the resource holds, such as a bucket's folders. It is read only when the operator asks, and never stored.
	Inside Inside[T]

	Delete    Write[T]
	Unprotect Write[T]
	Rehearse  Write[T] // Delete as a dry run
	GiveUp    Write[T] // Delete under the abandon consent: a failed stack leaves behind the members that it cannot delete

	Restore Restore[T]
	Mend    Mend[T]
	Park    Switch[T]
	Retag   Retagger

	// Watch and Settle are AWS CLI commands for scripts. Watch prints nothing, or fails as not found, once the resource is deleted.
	// Settle does so once it is no longer Busy. {id} and {arn} stand for the resource's id and ARN, and {Field} for a field of T.
	Watch, Settle string
}

// Known is what AWS and other tools call a kind. Each field but Nameless is a space-separated list.
type Known struct {
	IDs string // prefixes of its EC2-style ids, such as "vpce-svc"
	// ARNs has "service:type", for anything under that type, or a pattern for the whole resource part, such as "lambda:function:*".
	// In a pattern * stays within one segment, and ** matches anything.
	ARNs      string
	Terraform string // Terraform's resource types
	Stack     string // CloudFormation's types
	Words     string // its other names in errors, in lower case and without spaces
	// Nameless says why the kind has no such names: "it is a setting of its cluster".
	Nameless string
}

// Handler is a registered Spec, without its type parameter; see item.
type Handler struct {
	declared Declared
	info     graph.Kind
	newItem  func() item

	list, names            *Origin
	index                  Index
	routine                bool
	find                   finder
	stub                   func(ref string) (item, bool)
	holders                holders
	tags                   Tagger
	details, late, forUndo []detail
	whileFew, forSnapshot  []detail
	policy, lists          []detail

	describer func(*Draft, item)
	price     func(item) Cost
	links     []link
	mentions  func(item) []Text
	activity  func(*graph.Resource, item) Gauge

	writes   map[graph.Action][]write
	without  []string // see Restore.Without
	fromCopy bool
	rejudged bool
	protect  []write // see Mend.Protect
	release  []write // see Switch.Release
	witness  witness
	inside   contentLister
	retag    Retagger

	knownLoads sync.Map // see loadsAfter
}

// Declared is the part of a Spec that does not depend on T.
type Declared struct {
	Known               Known
	Lists               []api.Operation // the calls of its listing
	Links               []Shape
	Makes               []Maker
	Mentions, Mentioned bool
	OnlyPolicies        bool
	Watch, Settle       string
	Secrets, Provenance []string
	Near                bool     // a narrow look lists the kind only in the VPCs of its focus
	Untagged            bool     // AWS cannot tag it
	Protects            bool     // it has Mend.Protect
	Harmless            string   // see Mend.Harmless
	Missing             []string // required fields that the Spec leaves out
}

var registry = map[string]*Handler{}

// Register adds a kind. It returns a value so that it can be called as var _ = Register(...).
func Register[T any](k Spec[T]) bool {
	h := &Handler{
		declared: Declared{Known: k.Known, Makes: k.Makes, Mentioned: k.Mentioned, Watch: k.Watch, Settle: k.Settle, Secrets: k.Secrets},
		info:     k.Kind, newItem: func() item { return new(T) },
		list: k.List.Origin, find: k.Find.finder, tags: k.Tags, details: k.Details.all, late: k.Late.all, forUndo: k.Restore.Needs.all,
		describer: func(d *Draft, it item) { k.Describe(d, *it.(*T)) },
		price:     onItem(k.Price), links: k.Links.all, mentions: onItem(k.Mentions),
		without: k.Restore.Without, retag: k.Retag, whileFew: k.WhileFew.all, policy: k.Policy.all, inside: k.Inside.lister,
	}
	h.declared.OnlyPolicies, h.declared.Provenance, h.lists = k.OnlyPolicies, k.Provenance, k.Lists.all
	h.holders, h.forSnapshot, h.rejudged = k.Holders.holders, k.Restore.WithSnapshot.all, k.Restore.Rejudged
	h.names, h.index, h.routine = k.Names.Origin, k.Index, k.Routine
	if k.Stub != nil {
		h.stub = func(ref string) (item, bool) {
			stub, ok := k.Stub(ref)
			return &stub, ok
		}
	}
	if k.Activity != nil {
		h.activity = func(r *graph.Resource, it item) Gauge { return k.Activity(r, *it.(*T)) }
	}
	h.info.Billed = k.Billed
	h.protect, h.release, h.witness = k.Mend.Protect.all, k.Park.Release.all, k.UsedSince.witness
	h.info.HalfLoses, h.declared.Harmless, h.fromCopy = k.Mend.Loses, k.Mend.Harmless, k.Restore.FromCopy
	h.writes = map[graph.Action][]write{
		graph.Delete: k.Delete.all, graph.Lift: k.Unprotect.all, graph.Rehearse: k.Rehearse.all, graph.GiveUp: k.GiveUp.all,
		graph.Restore: k.Restore.Calls.all, graph.Open: k.Restore.Open.all, graph.Mend: k.Mend.Calls.all,
		graph.Park: k.Park.Off.all, graph.Wake: k.Park.On.all,
	}
	h.register()
	return true
}

func (k *Handler) register() {
	if registry[k.info.Name] != nil {
		panic("two kinds are named " + k.info.Name)
	}
	registry[k.info.Name] = k
	k.info.Verb = cmp.Or(k.info.Verb, "delete")
	d := &k.declared
	d.Lists, d.Protects = k.list.calls, len(k.protect) > 0
	d.Mentions, d.Near, d.Untagged = k.mentions != nil, k.list.near, k.tags.batch < 0
	for _, link := range k.links {
		d.Links = append(d.Links, link.shape)
	}
	absent := map[string]bool{"Known": d.Known == Known{}, "Tags": !k.tags.declared, "Price": k.price == nil, "Links": k.links == nil,
		"Find for Stub or Names":     k.find.fetch == nil && (k.stub != nil || k.names != nil),
		"Shows for each of WhileFew": slices.ContainsFunc(k.whileFew, func(d detail) bool { return d.what == "" })}
	for field, is := range absent {
		if is {
			d.Missing = append(d.Missing, field)
		}
	}
}

// Named returns a kind, or nil.
func Named(name string) *Handler { return registry[name] }

// Names lists every kind, in order.
func Names() []string { return slices.Sorted(maps.Keys(registry)) }

func (k *Handler) Declared() Declared { return k.declared }

// Reads lists the kind's read-only calls.
func (k *Handler) Reads() []api.Operation {
	calls := slices.Concat(k.list.calls, k.find.calls, k.holders.calls, k.index.calls, k.tags.calls, k.witness.calls, k.inside.calls)
	for _, d := range slices.Concat(k.details, k.whileFew, k.late, k.forUndo, k.forSnapshot, k.policy, k.lists) {
		calls = append(calls, d.calls...)
	}
	return calls
}
