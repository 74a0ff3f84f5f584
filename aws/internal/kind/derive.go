package kind

import (
	"slices"
	"sync"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// tables holds the lookups that are derived from all the kinds' declarations.
type tables struct {
	infos     []graph.Kind
	byName    map[string]graph.Kind
	declarers map[string][]Declarer
	makers    []madeBy
	questions []Question
}

// Declarer is a kind that declares a link to another.
type Declarer struct {
	Kind string
	graph.Link
}

// derivation is computed on first use, by which time every service has registered.
var derivation func() *tables

func init() { derivation = sync.OnceValue(derive) }

// Infos describes every kind to the model, in order. The slice is shared.
func Infos() []graph.Kind { return derivation().infos }

// Info is the kind as the model sees it.
func (k *Handler) Info() graph.Kind { return derivation().byName[k.info.Name] }

// DeclarersOf lists the links that other kinds may declare to a kind. Finding those links means listing the declaring kinds.
func DeclarersOf(name string) []Declarer { return derivation().declarers[name] }

func derive() *tables {
	d := &tables{byName: map[string]graph.Kind{}, declarers: map[string][]Declarer{}, questions: slices.Clone(questions)}
	touches := map[string][]string{}
	for _, name := range Names() {
		declared := registry[name].Declared()
		for _, maker := range declared.Makes {
			d.makers = append(d.makers, madeBy{maker, name})
		}
		for _, shape := range slices.Concat(declared.Links, mentionShapes(declared)) {
			for _, other := range shape.Targets() {
				d.declarers[other] = append(d.declarers[other], Declarer{name, shape.Link})
				a, b := name, other
				if shape.Reverse {
					a, b = b, a
				}
				if shape.touches() {
					touches[a] = append(touches[a], b)
				}
			}
		}
	}
	for _, name := range Names() {
		info := registry[name].ownInfo()
		info.Touches, info.Beside = val.Union(info.Touches, touches[name]), registry[name].beside()
		if calls := registry[name].Calls(graph.Delete); len(calls) > 0 {
			info.Service = calls[len(calls)-1].Service().IAM
		}
		d.infos = append(d.infos, info)
		d.byName[name] = info
		d.questions = append(d.questions, registry[name].deferredQuestions()...)
	}
	return d
}

// touches reports whether failing to list the link's A leaves the state of its B unknown. Weak links and loose blockers hold nothing
// back. A stack's members and a service's interfaces carry their own marks, which show the link without the listing.
func (s Shape) touches() bool {
	return s.Reach == ToKinds && !s.Weak && (s.Relation != graph.Blocks || !s.Loose)
}

// Targets names the kinds that the link can lead to.
func (s Shape) Targets() []string {
	switch s.Reach {
	case ToAnyKind:
		return Names()
	case ToMakers:
		return val.Where(Names(), func(name string) bool { return len(registry[name].Declared().Makes) > 0 })
	}
	return val.Map(s.Kinds, ref.Kind.String)
}

// mentionShapes stands for the links that searching a kind's text can make.
func mentionShapes(declared Declared) []Shape {
	if !declared.Mentions {
		return nil
	}
	usual := Shape{Link: graph.Link{Relation: graph.Uses, Mention: true, Weak: declared.OnlyPolicies}}
	// Text is searched for the other kinds too, but names them so seldom that unreadable text casts no doubt on them.
	seldom := Shape{Link: graph.Link{Relation: graph.Uses, Mention: true, Weak: true}}
	for _, name := range Names() {
		other := registry[name]
		switch {
		case other.declared.Mentioned:
			usual.Kinds = append(usual.Kinds, ref.Kind(name))
		case other.Searched():
			seldom.Kinds = append(seldom.Kinds, ref.Kind(name))
		}
	}
	return []Shape{usual, seldom}
}

// Searched reports whether text is searched for the kind's resources.
func (k *Handler) Searched() bool { return !k.info.Attachment && k.info.Name != graph.Unsupported }

// namedWeakly lists the kinds that the kind's policy or its weak links can name.
func (k *Handler) namedWeakly() []string {
	named := val.Flat(val.Where(k.declared.Links, func(s Shape) bool { return s.Weak && s.Reach == ToKinds }), Shape.Targets)
	if len(k.policy) > 0 || slices.Contains(named, ref.IAMRole.String()) {
		named = append(named, val.Map(namedInPolicies, ref.Kind.String)...)
	}
	return named
}

// ownInfo is the part of Info that needs no other kind's declaration.
func (k *Handler) ownInfo() graph.Kind {
	info := k.info
	info.NamesAnything, info.Names = info.NamesAnything || k.declared.Mentions, val.Union(info.Names, k.namedWeakly())
	info.Rehearses, info.Measured = len(k.writes[graph.Rehearse]) > 0, k.activity != nil
	info.Witnessed, info.Tagless = k.witness.ask != nil, k.tags.batch == NoTags.batch
	info.LooksInside = k.inside.read != nil
	info.Parks, info.Taggable = len(k.writes[graph.Park]) > 0, len(k.retag.calls) > 0
	info.FreeTags = k.retag.anyText
	info.Closes, info.Mends = len(k.writes[graph.Open]) > 0, len(k.writes[graph.Mend]) > 0
	if len(k.writes[graph.Restore]) > 0 && info.Reversal == "" {
		info.Reversal = graph.Undoable
	}
	info.Skimmable = info.Indexed && k.tags.batch == 1 && len(k.late) == 0 && (k.routine || len(k.whileFew)+len(k.forUndo) == 0)
	limit := k.writeLimit()
	info.Rate, info.Burst, info.Loads = limit.Refill, int(limit.Burst), k.usualLoads()
	_, info.Batch = k.deleting()
	return info
}

// beside is Abilities.Beside, for the kinds whose narrow looks must list this one in full.
func (k *Handler) beside() map[string][]graph.Load {
	if len(k.details)+len(k.whileFew)+len(k.list.each) == 0 {
		return nil
	}
	found := map[string][]graph.Load{}
	for _, shape := range slices.Concat(k.declared.Links, mentionShapes(k.declared)) {
		for _, other := range val.Where(shape.Targets(), func(other string) bool { return !shape.Reverse && found[other] == nil }) {
			found[other] = k.loadsBeside(other)
		}
	}
	return found
}
