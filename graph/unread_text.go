package graph

// Text can name a resource of any kind and region, so unread text casts doubt further than an unread link does.
// In the keys of this file, an empty region or kind stands for all.

// namedBy returns the keys of what a kind's text could name within a place; see Kind.Names.
func namedBy(k *Kind, within Key) []Key {
	if k.NamesAnything {
		return []Key{within}
	}
	keys := make([]Key, len(k.Names))
	for i, name := range k.Names {
		keys[i] = Key{Account: within.Account, Region: within.Region, Kind: name}
	}
	return keys
}

// addUnlistedText notes a failed listing, whose resources may have text.
func (s *coverage) addUnlistedText(g *Graph, gap *Gap) {
	within := Key{Account: gap.Account}
	if gap.DeniedBy != "" && gap.Region != Global {
		within.Region = gap.Region // organisations close whole regions, and nothing runs there that could use a resource elsewhere
	}
	for _, key := range namedBy(g.Kind(gap.Kind), within) {
		if s.textGaps[key] == nil {
			s.textGaps[key] = gap
		}
	}
}

// unreadText describes text that could name the resource and was not read, or returns "".
func (n *Node) unreadText() string {
	for _, region := range []string{"", n.Region} {
		for _, kind := range []string{"", n.Kind} {
			if gap := n.Graph.coverage.textGaps[Key{Account: n.Account, Region: region, Kind: kind}]; gap != nil {
				return "what could name it is unknown: " + gap.String()
			}
		}
	}
	if found := n.unreadTextsThat(everyNode); len(found) > 0 {
		return found[0]
	}
	return ""
}

// unreadTextsThat describes the listed resources whose unread text could name n. counts chooses among them.
func (n *Node) unreadTextsThat(counts func(*Node) bool) []string {
	var found []string
	for _, kind := range []string{"", n.Kind} {
		for _, u := range n.Graph.coverage.textsOver[Key{Account: n.Account, Kind: kind}] {
			if why := u.describe(func(user *Node) bool { return user != n && !user.Going && counts(user) }); why != "" {
				found = append(found, why)
			}
		}
	}
	return found
}
