package graph

import (
	"cmp"
	"fmt"
	"slices"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// gather lists each owner's members, and decides whether the owner is alive.
func (s ownerSearch) gather() {
	for _, n := range s.Nodes {
		for _, c := range n.Claims {
			c.Owner.Members = append(c.Owner.Members, n)
			if c.Attempt != nil {
				c.Attempt.Members = append(c.Attempt.Members, n)
			}
			if n.keepsOwnerAlive() {
				c.Owner.Alive = append(c.Owner.Alive, n)
				c.Owner.seenAlive(c.Attempt)
			}
		}
	}
	s.lookElsewhere()
	for _, o := range s.owners {
		if len(o.Members) == 0 {
			s.Sharers = append(s.Sharers, o.Name)
			continue
		}
		s.decide(o)
		s.Owners = append(s.Owners, o)
	}
	slices.SortFunc(s.Owners, func(a, b *Owner) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Sort, b.Sort), cmp.Compare(a.Account, b.Account))
	})
}

// keepsOwnerAlive counts a parked resource too, since it may be woken.
func (n *Node) keepsOwnerAlive() bool {
	return (n.Info.Live || n.Starts != "" || n.Parked()) && !n.Going
}

// seenAlive marks the owner as live, and the attempt too unless it is nil.
func (o *Owner) seenAlive(a *Attempt) {
	o.Life = Live
	if a != nil {
		a.Life = Live
	} else {
		o.unplaced = true
	}
}

// lookElsewhere marks as live the owners that have running resources in a region that was only probed.
func (s ownerSearch) lookElsewhere() {
	for _, r := range s.Inventory.Elsewhere {
		n := &Node{Resource: r, Info: s.Kind(r.Kind), Graph: s.Graph, Going: r.Deleting, DeleteAfter: r.ParkedUntil()}
		if !n.keepsOwnerAlive() {
			continue
		}
		said := ownerTagsOf(n).owners
		for _, tag := range said {
			o := s.owners[s.keyOf(n.Account, tag)]
			if o == nil {
				continue
			}
			o.Elsewhere = append(o.Elsewhere, n)
			o.Life = Live
			placed := slices.ContainsFunc(said, func(other tags.Owner) bool { return other.Sort == tag.Sort && other.ID != "" })
			o.unplaced = o.unplaced || !placed
			if i := slices.IndexFunc(o.Attempts, func(a *Attempt) bool { return a.ID == tag.ID }); i >= 0 {
				o.Attempts[i].Life = Live
			}
		}
	}
}

// decide marks an owner or attempt with no sign of life as dead, or as unknown if the scan could have missed a sign.
func (s ownerSearch) decide(o *Owner) {
	if o.Life != Live {
		o.mayLive = s.unseenLife(o, o.Members)
		o.Life = lifeGiven(o.mayLive)
	}
	for _, a := range o.Attempts {
		switch {
		case a.Life == Live:
		case o.unplaced && len(o.Attempts) == 1:
			a.Life = Live
		case o.unplaced:
			// An instance that carries only the name could belong to any attempt.
			a.Life = LifeUnknown
		default:
			a.Silent, a.mayLive = true, s.unseenLife(o, a.Members)
			a.Life = lifeGiven(a.mayLive)
		}
	}
}

func lifeGiven(doubt string) Life {
	if doubt != "" {
		return LifeUnknown
	}
	return Dead
}

// unseenLife says how the scan could have missed that an owner is running, or returns "".
// An owner runs in the region of its network, so if that region was scanned, the others need not be.
func (s ownerSearch) unseenLife(o *Owner, members []*Node) string {
	account := s.Inventory.Account(o.Account)
	var regions []string
	home := false
	for _, n := range members {
		if n.Info.Starter && (n.Unread != "" || len(n.Unseen) > 0) {
			return n.Title() + " may start by itself, and was not fully read"
		}
		if n.Region == Global || n.Info.Global {
			continue
		}
		// Only a cluster has resources outside its home region, such as a certificate or a copy of a snapshot.
		home = home || n.Info.Network || n.Info.Placement || n.VPC != "" || o.Sort != tags.Cluster
		if !slices.Contains(regions, n.Region) {
			regions = append(regions, n.Region)
		}
	}
	if !home && !account.AllRegions && !account.AllProbed {
		return "it may run in a region that was not scanned; --region all checks them"
	}
	if !home {
		regions = account.Regions
	}
	for _, region := range regions {
		if why := s.unlistedLife(Key{Account: o.Account, Region: region}); why != "" {
			return why
		}
	}
	return ""
}

// unlistedLife names a kind that could keep an owner alive and was not fully listed in a region, or returns "".
func (s ownerSearch) unlistedLife(region Key) string {
	why, known := s.unlisted[region]
	if known {
		return why
	}
	for _, listed := range s.Inventory.Kinds {
		k := s.Kind(listed.Name)
		place := Key{Account: region.Account, Region: region.Region, Kind: k.Name}
		if k.Global {
			place.Region = Global
		}
		blind := k.Rare && lookUp(s.coverage.blind, place) != nil
		if (k.Live || k.Parks || k.Starter) && !blind && s.extentOf(place) != listedWhole {
			why = fmt.Sprintf("its %s in %s could not all be seen", text.Plural(k.Noun), place.Region)
			break
		}
	}
	s.unlisted[region] = why
	return why
}

// ShowsLife reports whether the claim's owner has a running resource that could belong to the claim's attempt.
func (c Claim) ShowsLife() bool { return c.Life() == Live && (c.Attempt == nil || !c.Attempt.Silent) }

// mayLive says why the claim's owner, which shows no life, is not known to be dead.
func (c Claim) mayLive() string {
	if c.Attempt != nil && c.Attempt.mayLive != "" {
		return c.Attempt.mayLive
	}
	return c.Owner.mayLive
}

// survives reports whether any resource that keeps the owner alive is a survivor.
func (o *Owner) survives(stays func(*Node) bool) bool {
	return len(o.Elsewhere) > 0 || slices.ContainsFunc(o.Alive, stays)
}

// Survivals caches which owners stay alive after a delete, since each of a cluster's thousands of members may ask.
type Survivals map[*Owner]bool

func (known Survivals) Of(o *Owner, stays func(*Node) bool) bool {
	answer, ok := known[o]
	if !ok {
		answer = o.survives(stays)
		known[o] = answer
	}
	return answer
}

// Controller is the Kubernetes object, in a live cluster, that would re-create a deleted resource.
type Controller struct {
	Owner   *Owner
	Object  string // "Kubernetes Service ingress-nginx/ingress-nginx"
	Command string // the right way to remove the resource
}

// Sentence tells the operator what will happen and what to do.
func (c Controller) Sentence() string {
	return fmt.Sprintf("it belongs to %s of live %s, and will come back if it is deleted here; remove it with: %s",
		c.Object, c.Owner.Title(), c.Command)
}

// Controller returns the Kubernetes object that would re-create the resource, or nil.
func (n *Node) Controller() *Controller {
	if n.noController {
		return nil
	}
	i := slices.IndexFunc(n.Claims, func(c Claim) bool { return c.Owner.Sort == tags.Cluster && c.ShowsLife() })
	if i < 0 {
		return nil
	}
	object, command := tags.Controller(n.Tags)
	if object == "" {
		return nil
	}
	return &Controller{n.Claims[i].Owner, object, command}
}
