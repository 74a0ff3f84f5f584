package graph

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// gather lists each owner's members and decides whether it lives.
func (s ownerSearch) gather() {
	for _, n := range s.Nodes {
		for _, c := range n.Claims {
			c.Owner.Members = append(c.Owner.Members, n)
			if c.Attempt != nil {
				c.Attempt.Members = append(c.Attempt.Members, n)
			}
			if n.running() {
				c.Owner.alive = append(c.Owner.alive, n)
			}
		}
	}
	for _, o := range s.owners {
		if len(o.Members) == 0 {
			s.sharers = append(s.sharers, o.Name)
			continue
		}
		o.Life = s.lifeOf(o, o.Members)
		// An instance that carries only the name could belong to any attempt.
		unplaced := slices.ContainsFunc(o.alive, func(n *Node) bool { return n.claimBy(o).Attempt == nil })
		for _, a := range o.Attempts {
			if a.Life = s.lifeOf(o, a.Members); unplaced && len(o.Attempts) == 1 {
				a.Life = Live
			} else if unplaced && a.Life == Dead {
				a.Life = LifeUnknown
			}
		}
		s.Owners = append(s.Owners, o)
	}
	slices.SortFunc(s.Owners, func(a, b *Owner) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Sort, b.Sort), cmp.Compare(a.Account, b.Account))
	})
}

func (n *Node) running() bool { return n.Info.Live && !n.deleting }

func (g *Graph) lifeOf(o *Owner, members []*Node) Life {
	if slices.ContainsFunc(members, (*Node).running) {
		return Live
	}
	account := g.Inventory.Account(o.Account)
	regions := map[string]bool{}
	for _, n := range members {
		if n.Region != Global && !n.Info.Global {
			regions[n.Region] = true
		}
	}
	if len(regions) == 0 && !account.AllRegions {
		return LifeUnknown
	}
	for _, gap := range g.Inventory.Gaps {
		if gap.Account == o.Account && g.Kind(gap.Kind).Live && (len(regions) == 0 || regions[gap.Region]) {
			return LifeUnknown
		}
	}
	return Dead
}

// Controller is what in a live cluster would bring a resource back.
type Controller struct {
	Owner   *Owner
	Object  string // "Kubernetes Service ingress-nginx/ingress-nginx"
	Command string // the right way to remove the resource
}

// Sentence tells the operator what will happen and what to do.
func (c Controller) Sentence() string {
	return fmt.Sprintf("it belongs to %s of live %s, and will come back if it is deleted here; remove it with: %s", c.Object, c.Owner.Title(), c.Command)
}

var controllerTags = []struct{ tag, object, resource string }{
	{"kubernetes.io/service-name", "Kubernetes Service", "service"},
	{"service.k8s.aws/stack", "Kubernetes Service", "service"},
	{"ingress.k8s.aws/stack", "Kubernetes Ingress", "ingress"},
	{"karpenter.sh/nodeclaim", "Karpenter NodeClaim", "nodeclaim"},
}

// Controller returns what would bring the resource back, or nil.
func (n *Node) Controller() *Controller {
	for _, c := range n.Claims {
		if c.Owner.Sort != cluster || c.Life() != Live {
			continue
		}
		for _, known := range controllerTags {
			if object := n.Tags[known.tag]; object != "" {
				return &Controller{c.Owner, known.object + " " + Clean(object), kubectl(known.resource, object)}
			}
		}
	}
	return nil
}

func kubectl(resource, object string) string {
	if namespace, name, ok := strings.Cut(object, "/"); ok {
		return fmt.Sprintf("kubectl delete %s %s -n %s", resource, Quote(Clean(name)), Quote(Clean(namespace)))
	}
	if resource == "ingress" {
		return "kubectl delete ingress, for each one in the group " + Quote(Clean(object))
	}
	return fmt.Sprintf("kubectl delete %s %s", resource, Quote(Clean(object)))
}

// Quote makes text one word of a POSIX shell command.
func Quote(word string) string {
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("-_./:=,@+", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
