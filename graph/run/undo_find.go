package run

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/recovery"
)

// namesake finds a resource with a deleted resource's name and a different id. Only a name that is in the ARN counts, as a load
// balancer's is. AWS keeps such names unique, and the create call would return the existing resource.
func namesake(was *graph.Resource, inv graph.Inventory) *graph.Resource {
	at := strings.LastIndex(was.ARN, "/"+was.Name+"/")
	if was.Name == "" || at < 0 {
		return nil
	}
	stem := was.ARN[:at+len(was.Name)+2]
	for _, r := range inv.Resources {
		if r.Kind == was.Kind && r.ID != was.ID && !r.Deleting && r.Name == was.Name && strings.HasPrefix(r.ARN, stem) {
			return r
		}
	}
	return nil
}

// createdWithin is how far a resource's creation time may be from the time of its create call, allowing for clock skew.
const createdWithin = 5 * time.Minute

// madeBy reports whether r could be the copy of was that an unanswered create call made. r must be new since that call, and must
// resemble was. It may lack tags, which a later call may have been due to write.
func madeBy(p *past, was, r *graph.Resource) bool {
	switch {
	case r.Kind != was.Kind || r.Region != was.Region || r.Deleting || r.Default || r.Fixed || slices.Contains(p.before, r.ID):
		return false
	case !r.Created.IsZero() && r.Created.Sub(p.unanswered).Abs() > createdWithin:
		return false
	case r.ID == was.ID:
		return true
	case r.VPC != was.VPC && r.VPC != r.ID && r.VPC != "":
		return false
	case recovery.WithoutRevision(r.Name) != recovery.WithoutRevision(was.Name) && (r.Name != "" || len(r.Tags) > 0):
		return false
	}
	for key, value := range r.Tags {
		if was.Tags[key] != value {
			return false
		}
	}
	for _, fact := range []string{"address", "cidr", "size", "type"} {
		if r.Facts[fact] != was.Facts[fact] {
			return false
		}
	}
	return r.VPC == r.ID || sitsWhereItDid(was, r) // a new VPC has the region's DHCP options until a later call
}

// sitsWhereItDid reports whether r has the same placement as was. This tells apart, say, the untagged NAT gateways of two subnets.
func sitsWhereItDid(was, r *graph.Resource) bool {
	for _, link := range r.Links {
		var places []string
		for _, old := range was.Links {
			if sitsIn(old) && old.To.Kind == link.To.Kind {
				places = append(places, old.To.ID)
			}
		}
		if sitsIn(link) && len(places) > 0 && !slices.Contains(places, link.To.ID) {
			return false
		}
	}
	return true
}

// twinOf returns the fixed part that AWS created with a restored parent to replace old, or nil if there is no single match.
func twinOf(old *graph.Resource, whole *graph.Node) *graph.Resource {
	var twins []*graph.Resource
	for _, part := range whole.WithContents() {
		if part.Fixed && part.Kind == old.Kind {
			twins = append(twins, part.Resource)
		}
	}
	if len(twins) > 1 { // an instance may have several interfaces
		twins = slices.DeleteFunc(twins, func(twin *graph.Resource) bool { return twin.Facts["address"] != old.Facts["address"] })
	}
	if len(twins) != 1 {
		return nil
	}
	return twins[0]
}
