package kind

import (
	"errors"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// Inquiry is what the questions of one vetting share.
type Inquiry struct {
	Memory    *Memory
	Inventory graph.Inventory

	byPlace map[graph.Key][]*graph.Resource
	settled map[graph.Key]bool // the kinds that were listed in full
	glances sync.Map           // a *Look for each *api.Site
}

func NewInquiry(memory *Memory, v graph.Vetting) *Inquiry {
	in := &Inquiry{Memory: memory, Inventory: v.Inventory,
		byPlace: map[graph.Key][]*graph.Resource{}, settled: map[graph.Key]bool{}}
	for _, r := range v.Inventory.Resources {
		in.byPlace[r.Place()] = append(in.byPlace[r.Place()], r)
	}
	for _, l := range v.Inventory.Listed {
		for _, name := range l.Kinds {
			in.settled[graph.Key{Account: l.Account, Region: l.Region, Kind: name}] = true
		}
	}
	return in
}

// placeOf returns where a kind is listed for this region.
func (a *Asking) placeOf(name string) graph.Key {
	place := graph.Key{Account: a.Account.ID, Region: a.Region, Kind: name}
	if Named(name).info.Global {
		place.Region = graph.Global
	}
	return place
}

// Failed reports whether the scan failed to list a kind in this region. A question need not report that again.
func (a *Asking) Failed(name ref.Kind) bool {
	place := a.placeOf(name.String())
	return slices.ContainsFunc(slices.Concat(a.Inventory.Gaps, a.Inventory.Blind), func(gap graph.Gap) bool {
		return !gap.Detail && gap.Account == place.Account && gap.Region == place.Region && gap.Kind == place.Kind
	})
}

// Resources returns all of a kind in this region. It lists them if the inventory is from a narrow look, or has a gap.
func (a *Asking) Resources(name ref.Kind) ([]*graph.Resource, error) {
	return a.resources(name, "list ", &Focus{})
}

// resourcesBriefly is Resources for a question that needs only their ids. In a crowd, it passes over the details that it can.
func (a *Asking) resourcesBriefly(name ref.Kind) ([]*graph.Resource, error) {
	return a.resources(name, "briefly list ", &Focus{Subjects: NewSubjects(graph.Crowd)})
}

func (a *Asking) resources(name ref.Kind, how string, focus *Focus) ([]*graph.Resource, error) {
	place := a.placeOf(name.String())
	if found, whole := a.Glance(name); whole {
		return found.Resources, nil
	}
	return Remember(a, how+place.Kind, func() ([]*graph.Resource, error) {
		found := Named(place.Kind).Collect(NewLook(a.Ctx, a.Account.Site(place.Region), focus), Linked)
		return found.Resources, found.Err
	})
}

// Scanned returns the resource of this region that has an ARN, or nil.
func (a *Asking) Scanned(arn string) *graph.Resource {
	name := names.KindOf(arn)
	if Named(name) == nil {
		return nil
	}
	all := a.byPlace[a.placeOf(name)]
	if i := slices.IndexFunc(all, func(r *graph.Resource) bool { return r.ARN == arn }); i >= 0 {
		return all[i]
	}
	return nil
}

// glanceCalls is how many calls of each operation a glance makes.
const glanceCalls = 5

// Glance is Resources with a bound on its calls. It reports whether it has them all. Only what it lists itself has Listing.Texts.
func (a *Asking) Glance(name ref.Kind) (found Listing, whole bool) {
	place := a.placeOf(name.String())
	if a.settled[place] {
		return Listing{Resources: a.byPlace[place]}, true
	}
	at := a.Account.Site(place.Region)
	fresh := NewLook(api.Limited(a.Ctx, glanceCalls), at, &Focus{})
	if listings, kept := a.Memory.listings.Load(at); kept {
		fresh.shared = listings.(*sync.Map)
	}
	look, _ := a.glances.LoadOrStore(at, fresh)
	found, _ = Remember(a, "glance at "+place.Kind, func() (Listing, error) {
		return Named(place.Kind).Collect(look.(*Look), Tagged), nil
	})
	err := api.Worst(found.Err, found.DetailErr, found.UnreadErr)
	return found, err == nil || errors.Is(err, api.ErrNotOffered)
}

// A scan has searched every description for every name. A narrow look has not, so this searches the kinds that it left out.
var (
	_ = RegisterQuestion(Question{What: "other kinds' descriptions", About: AboutAnything, Ask: glanceAtOtherKinds})
	_ = RegisterQuestion(Question{What: "other kinds' descriptions", About: AboutAnything, Ask: glanceAtOtherKinds, Where: Globally})
)

func glanceAtOtherKinds(a *Asking) error {
	unlisted := val.Where(Names(), func(name string) bool {
		// An attachment tells only of its two ends, and a backup of where it came from. A rare kind has next to no free text,
		// and a look lists it if it declares a link to a subject.
		info := Named(name).info
		here := info.Global == (a.Region == graph.Global)
		return here && !info.Attachment && !info.Backup && !info.Rare && !a.settled[a.placeOf(name)] && !a.Failed(ref.Kind(name))
	})
	a.NothingToAsk(true) // an explanation says in any case that descriptions are searched
	var glancing sync.WaitGroup
	for _, name := range unlisted {
		glancing.Go(func() {
			found, whole := a.Glance(ref.Kind(name))
			a.Found(val.Flat(found.Resources, func(r *graph.Resource) []User { return a.usersIn(r, found.Texts[r.Key]) })...)
			if !whole {
				a.record(func(answer *Answer) { answer.Skimmed = append(answer.Skimmed, text.Plural(Named(name).info.Noun)) })
			}
		})
	}
	glancing.Wait()
	return nil
}

// usersIn returns the user that a glance's resource stands for. The tagging API lists every kind, and its entry for a scanned resource
// supplies the tags that a narrow look does not read.
func (a *Asking) usersIn(r *graph.Resource, texts []Text) []User {
	if r.Kind != graph.Unsupported || names.KindOf(r.ARN) == "" {
		return []User{{Resource: r, Texts: texts}}
	}
	return val.Map(val.One(a.Scanned(r.ARN)), func(tagged graph.Resource) User {
		tagged.Tags = r.Tags
		return User{Resource: &tagged}
	})
}
