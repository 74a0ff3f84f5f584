package aws

import (
	"slices"

	"unsnarl/graph"
)

// These are the links that every database service has.

// lockedBy is encryptedWith for a database. AWS would let the key go, but the
// final snapshot could then never be restored.
func (d *draft) lockedBy(field string, key *string) {
	d.blocks("kms-key", "{a} cannot be read without {b}", field, str(key)).guard().pinned()
}

// setUpBy links a database to a subnet, parameter or option group. The guard
// keeps the subtree of a mere setting from taking the database.
func (d *draft) setUpBy(kind, field, code string, name *string) links {
	return d.blocks(kind, "{a} uses {b}", field, str(name)).code(code).guard()
}

// zonedSubnet is a member of a subnet group.
type zonedSubnet struct{ ID, Zone string }

// inZones places a database that names only its zones and its subnet group.
// Where a zone has several of the group's subnets, only the interface tells which it holds.
func (d *draft) inZones(field string, group []zonedSubnet, zones, groups []string) {
	d.inNetwork(field, nil, groups)
	zones = where(zones, func(zone string) bool { return zone != "" })
	for _, s := range group {
		here := slices.Contains(zones, s.Zone)
		if here || len(zones) == 0 {
			d.mayBeIn([]string{s.ID}, groups)
		}
		if here && len(where(group, func(other zonedSubnet) bool { return other.Zone == s.Zone })) == 1 {
			d.inNetwork(field, []string{s.ID}, nil)
		}
	}
}

// subnetGroupKind is the same for every service. AWS lets a group's subnets
// and VPC go, and a database in it shows as an interface, so a failed listing
// of groups leaves both known.
func subnetGroupKind(name, noun string) graph.Kind {
	return graph.Kind{Name: name, Noun: noun, Indexed: true, Interfaces: true, Touches: words("subnet")}
}

func (d *draft) subnetGroup(name, vpc *string, members []zonedSubnet) {
	d.ID, d.Name, d.VPC = str(name), str(name), str(vpc)
	d.gone = d.ID == "default" // AWS's own
	d.idle("nothing is in it")
	d.blocks("vpc", "{a} is of no use without {b}", "VpcId", d.VPC).loose()
	d.uses("subnet", "{a} names {b}", "Subnets", mapped(members, func(s zonedSubnet) string { return s.ID })...)
}

// noSnapshot says why AWS cannot take the final snapshot that the kind offers.
func (d *draft) noSnapshot(why string) {
	d.NoSnapshot = true
	d.note("it gets no final snapshot: %s", why)
}
