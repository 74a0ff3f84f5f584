// Package kind says what a kind of resource is, and how one is read, deleted and restored. A kind is one Spec, in one file of
// its service's package. The IAM policy, the write gate, the script, a narrow look and the docs are all derived from it.
package kind

import (
	"cmp"
	"maps"
	"slices"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// Spec declares one kind. T is AWS's description of one resource. It is stored as JSON in snapshots and journals, so the
// names of its fields must not change.
type Spec[T any] struct {
	// Kind holds its name, noun, traits and waits. Touches, Interfaces, Rate and what follows from the fields below are derived.
	graph.Kind
	Known Known

	List Source[T]
	Find Finder[T] // fetches a few again for a poll; without it the kind is listed
	// Stub makes enough of a T for Find from an id or ARN, so that a narrow look need not list the kind.
	// Declare it only if there can be very many, and Find returns all that List does.
	Stub func(ref string) (T, bool)
	// Holders finds all that are linked to a few resources of another kind, so that a narrow look at those need not list this one.
	Holders Holders[T]

	Tags    Tagger    // TagsInline, TagsFrom, TagsInBatches or NoTags
	Details Detail[T] // links depend on these, so a scan always fetches them
	Late    Detail[T] // only a review needs these: protection flags, contents
	// WhileFew are Details while there are at most a hundred of the kind, and Late beyond that. They are for the rarer links
	// of a kind that can come in thousands.
	WhileFew Detail[T]
	// Policy reads the policy for NamesPrincipals, where a scan does not. It is read of each resource that would outlast a role or a
	// user. If a restore needs it too, put it in Restore.Needs as well.
	Policy Detail[T]
	// Secrets names the fields of T that may hold a secret, besides the usual ones. They are never stored, and nor is
	// any other text that kinds/stored.txt does not list.
	Secrets []string

	Describe func(*Draft, T)
	Price    func(T) Cost // Free, Flat or a function
	Links    Links[T]     // All, or NoLinks

	// Makes tells the network interfaces that are its own by their descriptions.
	Makes []Maker
	// Mentions returns the text in which it may name other resources. The text is searched, and never kept.
	Mentions func(T) []Text
	// OnlyPolicies means that all of that text is policies. They hold nothing back, so a failed listing of the kind hides no user.
	OnlyPolicies bool
	// Mentioned means that text often names one of these, so that text which cannot be read casts doubt on it. All text is searched
	// for every resource's ARN and EC2-style id, and for what Describe gave to Draft.CalledInText.
	Mentioned bool

	Activity func(*graph.Resource, T) Gauge
	// UsedSince is for a parked resource whose use shows in no metric, as a bucket's does in its newest object.
	UsedSince Witness[T]

	Delete    Write[T]
	Unprotect Write[T]
	Rehearse  Write[T] // Delete as a dry run
	GiveUp    Write[T] // Delete, leaving behind what is in the way

	Restore Restore[T]
	Mend    Mend[T]
	Park    Switch[T]
	Retag   Retagger

	// Watch is an AWS CLI command that prints nothing, or fails as not found,
	// once the resource has gone; Settle is one for when it is no longer Busy.
	// {id} and {arn} stand for the resource's, and {Field} for a field of T.
	Watch, Settle string
}

// Known is what the rest of the world calls a kind. Each field is a list with spaces between.
type Known struct {
	IDs string // prefixes of its EC2-style ids, such as "vpce-svc"
	// ARNs has "service:type", for anything under that type, or a pattern for the whole resource part, such as "lambda:function:*".
	// In a pattern * stays within one segment, and ** matches anything.
	ARNs      string
	Terraform string // the types that own one
	Stack     string // CloudFormation's types
	Words     string // its other names in errors, in lower case and without spaces
	// Nameless says why it has none of these.
	Nameless string
}

// Handler is a Spec with its T dropped.
type Handler struct {
	declared Declared
	info     graph.Kind
	newItem  func() item

	list                   *Origin
	find                   finder
	stub                   func(ref string) (item, bool)
	holders                holders
	tags                   Tagger
	details, late, forUndo []detail
	whileFew, forSnapshot  []detail
	policy                 []detail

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
	retag    Retagger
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
	Secrets             []string
	Near                bool     // a narrow look lists it only in the VPCs that it is about
	Untagged            bool     // AWS cannot tag it
	Protects            bool     // it has Mend.Protect
	Harmless            string   // see Mend.Harmless
	Missing             []string // the fields that must be declared, and are not
}

var registry = map[string]*Handler{}

// Register adds a kind. It returns a value so that a declaration can call it.
func Register[T any](k Spec[T]) bool {
	h := &Handler{
		declared: Declared{Known: k.Known, Makes: k.Makes, Mentioned: k.Mentioned, Watch: k.Watch, Settle: k.Settle, Secrets: k.Secrets},
		info:     k.Kind, newItem: func() item { return new(T) },
		list: k.List.Origin, find: k.Find.finder, tags: k.Tags, details: k.Details.all, late: k.Late.all, forUndo: k.Restore.Needs.all,
		describer: func(d *Draft, it item) { k.Describe(d, *it.(*T)) },
		price:     onItem(k.Price), links: k.Links.all, mentions: onItem(k.Mentions),
		without: k.Restore.Without, retag: k.Retag, whileFew: k.WhileFew.all, policy: k.Policy.all,
	}
	h.declared.OnlyPolicies = k.OnlyPolicies
	h.holders, h.forSnapshot, h.rejudged = k.Holders.holders, k.Restore.WithSnapshot.all, k.Restore.Rejudged
	if k.Stub != nil {
		h.stub = func(ref string) (item, bool) {
			stub, ok := k.Stub(ref)
			return &stub, ok
		}
	}
	if k.Activity != nil {
		h.activity = func(r *graph.Resource, it item) Gauge { return k.Activity(r, *it.(*T)) }
	}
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
	absent := map[string]bool{"Known": d.Known == Known{}, "Tags": !k.tags.declared, "Price": k.price == nil, "Links": k.links == nil}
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

// Declared returns what the kind declares, as far as that does not depend on T.
func (k *Handler) Declared() Declared { return k.declared }

// Reads lists the calls that browsing makes.
func (k *Handler) Reads() []api.Operation {
	calls := slices.Concat(k.list.calls, k.find.calls, k.tags.calls, k.witness.calls)
	for _, d := range slices.Concat(k.details, k.whileFew, k.late, k.forUndo, k.forSnapshot, k.policy) {
		calls = append(calls, d.calls...)
	}
	return calls
}

// Cost is the estimate for a month of one resource standing idle, in US dollars.
type Cost struct {
	USD     float64
	Unknown bool // a part of it is in no table, and is left out of USD
}

// Free is the Price of a kind that costs nothing while it is idle.
func Free[T any](T) Cost { return Cost{} }

// Unpriced is the Price of a kind that costs money, and has no table.
func Unpriced[T any](T) Cost { return Cost{Unknown: true} }

// Flat is the Price of a kind whose resources all cost the same.
func Flat[T any](usd float64) func(T) Cost { return func(T) Cost { return Cost{USD: usd} } }
