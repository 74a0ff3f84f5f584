package run

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/recovery"
)

// namesake finds a resource that has the name of one that was deleted, and another id. Only a name that is a part of
// the ARN counts, as a load balancer's is: AWS allows one of each, and its create would hand back the one that is there.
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

// createdWithin is how long after a call was sent its resource may say that it was created, with the clocks' difference.
const createdWithin = 5 * time.Minute

// madeBy reports whether a resource is what a restore of was would have made, if AWS took a call whose answer was lost.
// It must not have been there before, and must look the part. It has no tags yet, unless the call wrote them.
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
	return r.VPC == r.ID || sitsWhereItDid(was, r) // a VPC is made with the region's DHCP options, and gets its own later
}

// sitsWhereItDid tells apart look-alikes, such as the untagged NAT gateways of two subnets.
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

// twinOf finds, among the parts that AWS has made with a restored whole, the one that takes an old part's place.
func twinOf(old *graph.Resource, whole *graph.Node) *graph.Resource {
	var twins []*graph.Resource
	for _, part := range whole.WithContents() {
		if part.Fixed && part.Kind == old.Kind {
			twins = append(twins, part.Resource)
		}
	}
	if len(twins) > 1 { // as an instance's interfaces may be
		twins = slices.DeleteFunc(twins, func(twin *graph.Resource) bool { return twin.Facts["address"] != old.Facts["address"] })
	}
	if len(twins) != 1 {
		return nil
	}
	return twins[0]
}
