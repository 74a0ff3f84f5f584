package idlist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// finder looks rows up. It is stricter than Graph.Find: a list is read again after its resources have gone, and a row must not then
// come to mean something else, such as a snapshot that is named after a deleted volume.
type finder struct {
	*graph.Graph
	kinds     []string
	kindNamed map[string]string        // by the squeezed name and noun
	folded    map[string][]*graph.Node // by id, ARN and name, in lower case; made on first use
	accounts  map[string]fit           // by the cell
	gaps      map[place]*graph.Gap
}

// place is where a row says that its resource is. An empty field means anywhere.
type place struct{ kind, region, account string }

// fit says how well an account cell fits the scanned accounts.
type fit struct{ could, sure bool }

func newFinder(g *graph.Graph, kinds []string) *finder {
	f := &finder{Graph: g, kinds: kinds, kindNamed: map[string]string{}, accounts: map[string]fit{}, gaps: map[place]*graph.Gap{}}
	for _, k := range g.Inventory.Kinds {
		f.kindNamed[tags.Squeeze(k.Noun)] = k.Name
	}
	for _, k := range g.Inventory.Kinds {
		f.kindNamed[tags.Squeeze(k.Name)] = k.Name
	}
	f.kindNamed[graph.Unsupported] = graph.Unsupported
	return f
}

func (p place) inAccount(a graph.Account) bool {
	if p.account == "" || p.account == a.ID {
		return true
	}
	could, _ := fits(p.account, a)
	return could
}

func (p place) has(n *graph.Node) bool {
	return (p.kind == "" || p.kind == n.Kind) && (p.region == "" || p.region == n.Region || n.Region == graph.Global) &&
		(len(n.Graph.Inventory.Accounts) == 1 || p.inAccount(n.Graph.Inventory.Account(n.Account)))
}

func those(nodes []*graph.Node, keep func(*graph.Node) bool) []*graph.Node {
	var kept []*graph.Node
	for _, n := range nodes {
		if keep(n) {
			kept = append(kept, n)
		}
	}
	return kept
}

// preferring keeps the nodes that pass a test, unless none does.
func preferring(nodes []*graph.Node, test func(*graph.Node) bool) []*graph.Node {
	if len(nodes) > 1 && slices.ContainsFunc(nodes, test) {
		return those(nodes, test)
	}
	return nodes
}

// find returns what a row could mean, and where that would be.
func (f *finder) find(r *Row) ([]*graph.Node, place, error) {
	where, err := f.placeOf(r)
	if err != nil {
		return nil, where, err
	}
	ref := cmp.Or(r.ARN, r.ID)
	if known := f.exactly(ref); len(known) > 0 && isID(ref) {
		nodes, err := f.confirm(r, known, where)
		return nodes, where, err
	}
	ref = names.Unmistakable(strings.Trim(ref, `"',`))
	arn, isARN := names.ParseARN(ref)
	if isARN && arn.Account != "" {
		if !f.fit(arn.Account).could {
			return nil, where, f.otherAccount(r, arn.Account)
		}
		where.account = arn.Account
	}
	if where.kind == "" && !strings.Contains(ref, ",") && len(names.KindsOf(ref)) == 1 {
		where.kind = names.KindOf(ref)
	}
	nodes, err := f.byName(r, where)
	if where.kind == "" && isARN {
		where.kind = graph.Unsupported
	}
	return nodes, where, err
}

func (f *finder) placeOf(r *Row) (place, error) {
	where := place{region: r.Region}
	if !isBlank(r.Kind) {
		if where.kind = f.kindNamed[tags.Squeeze(r.Kind)]; where.kind == "" {
			return where, fmt.Errorf("there is no kind %s; unsnarl kinds lists them", quote(r.Kind))
		}
	}
	if isBlank(r.Account) {
		return where, nil
	}
	where.account = r.Account
	switch fit := f.fit(r.Account); {
	case !fit.could:
		return where, f.otherAccount(r, r.Account)
	case !fit.sure && !isID(r.ID) && r.ARN == "":
		return where, fmt.Errorf("the account %s has lost too many digits to be recognised; write it in full", quote(r.Account))
	}
	return where, nil
}

func (f *finder) fit(cell string) fit {
	best, known := f.accounts[cell]
	if !known {
		for _, a := range f.Inventory.Accounts {
			could, sure := fits(cell, a)
			best = fit{best.could || could, best.sure || could && sure}
		}
		f.accounts[cell] = best
	}
	return best
}

func (f *finder) otherAccount(r *Row, account string) error {
	return fmt.Errorf("%s is of account %s, and this is %s; use that account's profile, or remove the row", r.Ref(), quote(account), f.Scope())
}

// forms returns a ref as it was written, and then without what gets copied along with it.
func forms(ref string) []string { return append([]string{ref}, names.ReadPasted(ref).Candidates...) }

// exactly returns the resources that have ref as their id or ARN.
func (f *finder) exactly(ref string) []*graph.Node {
	has := func(form string) []*graph.Node {
		return those(f.Names[form], func(n *graph.Node) bool { return n.ID == form || n.ARN == form })
	}
	found := has(ref)
	if len(found) == 0 {
		for _, form := range names.ReadPasted(ref).Candidates {
			if found = has(form); len(found) > 0 {
				break
			}
		}
	}
	return found
}

// confirm checks the rest of a row against the resource that its ARN or id plainly names. They differ if one column was sorted alone.
func (f *finder) confirm(r *Row, known []*graph.Node, where place) ([]*graph.Node, error) {
	if where.kind == graph.Unsupported {
		where.kind = "" // the list may be older than the kind
	}
	nodes := those(known, where.has)
	if len(nodes) == 0 {
		n := known[0]
		return nil, fmt.Errorf("%s is of kind %s in %s, account %s, and the row says otherwise; correct it", r.Ref(), n.Kind, n.Region, n.Account)
	}
	nodes = preferring(nodes, func(n *graph.Node) bool { return n.ID == r.ID })
	n := nodes[0]
	if r.ARN == "" || r.ID == "" || r.ID == n.ID || r.ID == n.Name || strings.HasSuffix(strings.ToLower(n.ARN), strings.ToLower(r.ID)) {
		return nodes, nil
	}
	// Otherwise the ARN rules, since a spreadsheet may have taken the id for a number or a date.
	if others := f.exactly(r.ID); !slices.Contains(others, n) && (len(others) > 0 || isID(r.ID)) {
		return nil, fmt.Errorf("the id is %s, and the ARN is that of %s; correct one of them", r.Ref(), n.Title())
	}
	return nodes, nil
}

// byName finds a row that has no unmistakable id, or whose ARN is not known in the form that it has.
func (f *finder) byName(r *Row, where place) ([]*graph.Node, error) {
	possible := func(n *graph.Node) bool {
		return where.has(n) && (r.ARN == "" || r.ID == "" || mayHaveARN(n, r.ARN, where))
	}
	var alike []*graph.Node
	for _, form := range forms(cmp.Or(r.ID, r.ARN)) {
		byID := isID(form) || r.ARN != ""
		called := those(f.inAnyCase(form), func(n *graph.Node) bool {
			return possible(n) && (!byID || strings.EqualFold(n.ID, form) || strings.EqualFold(n.ARN, form))
		})
		alike = append(alike, called...)
		nodes := those(called, func(n *graph.Node) bool { return slices.Contains(namesOf(n), form) || ignoresCase(n) })
		if len(nodes) == 0 && r.ARN == "" {
			nodes = those(f.Names[form], func(n *graph.Node) bool { return possible(n) && !n.Info.Attachment && !isID(form) })
		}
		if len(nodes) > 0 {
			return f.likeliest(nodes, form, where), nil
		}
	}
	if len(alike) > 0 {
		return nil, fmt.Errorf("%s was not found, and %s differs from it only in letter case; correct or remove the row", r.Ref(),
			alike[0].Title())
	}
	return nil, nil
}

func (f *finder) likeliest(nodes []*graph.Node, ref string, where place) []*graph.Node {
	nodes = preferring(nodes, func(n *graph.Node) bool { return slices.Contains(f.kinds, n.Kind) })
	// A user that vetting found, such as a pipeline, often has the name of the role that it uses.
	nodes = preferring(nodes, func(n *graph.Node) bool { return n.Type == "" || slices.Contains(f.kinds, graph.Unsupported) })
	if where.kind != "" {
		nodes = preferring(nodes, func(n *graph.Node) bool { return n.ID == ref })
	}
	return nodes
}

// mayHaveARN is false for a resource that has a row's id but another ARN: one of another service, or one that has taken the name since.
func mayHaveARN(n *graph.Node, arn string, where place) bool {
	if n.ARN == "" || names.KindOfID(n.ID) != "" {
		return where.kind != "" || isID(n.ID)
	}
	has, _ := names.ParseARN(strings.ToLower(n.ARN))
	given, _ := names.ParseARN(strings.ToLower(arn))
	return has.Service == given.Service && has.Resource == strings.TrimSuffix(given.Resource, ":*")
}

// ignoresCase is true if AWS never has two resources whose ids differ only in case. For any other, such a near miss is an error.
func ignoresCase(n *graph.Node) bool {
	return slices.Contains([]string{"s3-bucket", "db-instance", "db-cluster", "ecr-repository", "iam-role", "iam-user"}, n.Kind)
}

func namesOf(n *graph.Node) []string {
	all := []string{n.ID, text.Clean(n.ID), n.ARN, n.Name}
	if !n.Fixed {
		all = append(all, n.Tags[tags.Name])
	}
	return all
}

func (f *finder) inAnyCase(ref string) []*graph.Node {
	if f.folded == nil {
		f.folded = make(map[string][]*graph.Node, 2*len(f.Nodes))
		for _, n := range f.Nodes {
			for _, name := range namesOf(n) {
				name = strings.ToLower(name)
				if known := f.folded[name]; name != "" && (len(known) == 0 || known[len(known)-1] != n) {
					f.folded[name] = append(known, n)
				}
			}
		}
	}
	return f.folded[strings.ToLower(ref)]
}
