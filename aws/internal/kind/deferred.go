package kind

import (
	"fmt"
	"slices"
	"sync"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// namedInPolicies are the kinds that a resource policy names, as a principal or in a condition.
var namedInPolicies = []ref.Kind{ref.IAMRole, ref.IAMUser, ref.ElasticIP, ref.VPC, ref.VPCEndpoint}

// Addresses is the graph.Kind.Names of a kind that lists IP addresses, such as a rule or a record.
var Addresses = []string{ref.ElasticIP.String(), ref.NetworkInterface.String()}

// deferredQuestions returns a question for each detail of the kind that a scan may leave unread.
func (k *Handler) deferredQuestions() []Question {
	var all []Question
	where := InEveryRegion
	if k.info.Global {
		where = Globally
	}
	ask := func(d detail, pending func(*graph.Resource) bool) Question {
		about := func(r *graph.Resource) bool {
			assumer, service := Named(r.Kind).info.Assumer, k.info.AssumesAs
			return slices.Contains(d.kinds(), r.Kind) && (!assumer || service == "" || d.evidence || r.TrustsService(service))
		}
		return Question{What: text.Plural(k.info.Noun) + "' " + d.what, About: about, Where: where, holds: !d.evidence,
			Ask: func(a *Asking) error { return k.readDeferred(a, d, pending) }}
	}
	for _, d := range k.whileFew {
		pending := func(r *graph.Resource) bool { return slices.ContainsFunc(r.Unseen, d.isDeferral) }
		all = append(all, ask(d, pending))
		if d.hasText { // text can name the other kinds too, and for those it is evidence
			rest := d
			rest.evidence, rest.kinds = true, sync.OnceValue(d.otherKinds)
			all = append(all, ask(rest, pending))
		}
	}
	if len(k.policy) > 0 {
		policies := showing("policies", k.policy, namedInPolicies, true)[0]
		policies.isPolicy = true
		all = append(all, ask(policies, func(r *graph.Resource) bool { return r.PolicyUnread }))
	}
	for _, d := range k.lists {
		d.isList = true
		all = append(all, ask(d, AboutAnything))
	}
	return all
}

func (d detail) otherKinds() []string {
	return val.Where(Names(), func(name string) bool { return !slices.Contains(d.kinds(), name) })
}

func (d detail) isDeferral(u graph.Unseen) bool {
	return u.Cause == graph.ReadDeferred && u.What == d.what
}

// readDeferred reads a detail of each resource that still lacks it.
func (k *Handler) readDeferred(a *Asking, d detail, pending func(*graph.Resource) bool) error {
	name := ref.Kind(k.info.Name)
	if a.Failed(name) && !d.evidence {
		return nil // the gap holds the subjects back already
	}
	list := a.Resources
	if d.isPolicy {
		list = a.resourcesBriefly
	}
	all, listErr := list(name)
	unread := val.Where(all, func(r *graph.Resource) bool { return !r.Deleting && pending(r) })
	users, err := ReadEach(a, unread, func(r *graph.Resource) ([]User, error) {
		found, err := Remember(a, d.what+" of "+r.Kind+" "+r.ID, func() (User, error) { return k.readFurther(a.Look, r, d) })
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", k.info.Noun, text.Clean(r.ID), err)
		}
		fuller := *r
		fuller.Links = WithLinks(r.Links, found.Links)
		fuller.Unseen = append(val.Where(r.Unseen, func(u graph.Unseen) bool { return !d.isDeferral(u) }), found.Unseen...)
		fuller.PolicyUnread = r.PolicyUnread && !d.isPolicy
		return []User{{Resource: &fuller, Texts: found.Texts, Changed: true}}, nil
	})
	a.Found(users...)
	a.NothingToAsk(len(all) == 0 || !d.evidence || d.hasText) // the last two are parts of a description
	return api.Worst(listErr, err)
}

// WithLinks returns a copy of some known links, with those of more that they lack.
func WithLinks(known, more []graph.Link) []graph.Link {
	return slices.Concat(known, val.Where(more, func(link graph.Link) bool { return !slices.Contains(known, link) }))
}

// readFurther reads a detail of a known resource. It returns only the links and the texts, since a stored description lacks its secrets.
func (k *Handler) readFurther(l *Look, r *graph.Resource, d detail) (User, error) {
	var heard replies
	it, err := k.decode(r)
	if err == nil {
		err = d.fetch(l.listening(heard.hear), it)
	}
	found := User{Resource: &graph.Resource{}}
	if err != nil {
		return found, err
	}
	if described := k.describe(l.Site, it, false); described != nil {
		found.Links, found.Texts = described.Links, k.textsOf(r, it, &heard)
		for i := 0; d.isList && i < len(found.Texts); i++ {
			found.Texts[i].Uses = d.kinds()
		}
		found.Unseen = val.Where(described.Unseen, func(u graph.Unseen) bool {
			return !slices.ContainsFunc(r.Unseen, func(known graph.Unseen) bool { return known.Cause == u.Cause && known.What == u.What })
		})
	}
	return found, nil
}
