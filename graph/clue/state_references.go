package clue

import (
	"slices"
	"strings"

	"unsnarl/graph/names"
)

// Reference lists the resources that one entry of a state names.
type Reference struct {
	Address string
	Sort    EntrySort
	Kind    string   // for a ResourceEntry
	Names   []string // ids, ARNs and names
}

// EntrySort says what an entry of a state stands for.
type EntrySort uint8

const (
	ResourceEntry  EntrySort = iota // a resource of a kind, whose links a scan shows too
	SettingEntry                    // a setting of another resource, such as a bucket's policy or a route
	UnmatchedEntry                  // a resource that no kind covers
	LookupEntry                     // a data source, or another provider's resource
)

// refer records what an entry names, if anything.
func (s *State) refer(r Reference) {
	if len(r.Names) > 0 {
		s.References = append(s.References, r)
	}
}

// addLookup takes in a data source. Only the resource that it stands for counts: a list, such as aws_subnets, does without any one.
func (s *State) addLookup(address string, a *attributes) {
	s.refer(Reference{Address: address, Sort: LookupEntry, Names: a.uniqueIDs()})
}

// addForeign takes in a resource of another provider. It may be an AWS resource, as with awscc, or name one, as a Kubernetes volume does.
func (s *State) addForeign(address string, a *attributes) {
	if m, ok := a.identify(address); ok {
		s.Adopted = append(s.Adopted, m)
	} else {
		s.addOfNoKind(address, a)
	}
	unique := slices.DeleteFunc(a.names(), func(name string) bool { return !names.IsUnique(name) })
	s.refer(Reference{Address: address, Sort: LookupEntry, Names: unique})
}

func (s *State) addOfNoKind(address string, a *attributes) {
	s.OfNoKind = append(s.OfNoKind, Managed{Address: address, ID: string(a.ID), ARN: a.ownARN()})
}

// adopted returns the resource that an entry governs although owned does not list it, as aws_default_vpc governs a VPC.
func adopted(tfType, address string, a *attributes, listed []Managed) (Managed, bool) {
	kind := names.KindOfTerraformType(tfType)
	last := tfType[strings.LastIndexByte(tfType, '_')+1:]
	switch {
	case kind != "":
		m := Managed{Address: address, Kind: kind, ID: string(a.ID)}
		return m, !slices.ContainsFunc(listed, func(m Managed) bool { return m.Kind == kind })
	case len(listed) > 0, settings[last], adopters[last] && last != "accepter":
		return Managed{}, false
	}
	return a.identify(address)
}

// identify tells an entry's kind from its ARN or its EC2 id, for a type that is not known.
func (a *attributes) identify(address string) (Managed, bool) {
	m := Managed{Address: address, ID: string(a.ID), ARN: strings.TrimSuffix(a.ownARN(), ":*")}
	// Cloud Control joins the parts of an id with bars, as in 203.0.113.7|eipalloc-1a2b3c4d.
	for _, ref := range append(strings.Split(m.ID, "|"), m.ARN) {
		if m.Kind = names.KindOf(ref); m.Kind != "" {
			m.ID = ref
			m.Region = a.region(m)
			return m, true
		}
	}
	return Managed{}, false
}

// uniqueIDs returns the entry's own id and ARN, unless the id is a plain name, which a resource of any kind could have.
func (a *attributes) uniqueIDs() []string {
	return slices.DeleteFunc(slices.Compact([]string{string(a.ID), string(a.ARN)}), func(id string) bool { return !names.IsUnique(id) })
}
