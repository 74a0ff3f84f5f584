package graph

// The kinds that the model itself must be able to name.
const (
	kindVPC       = "vpc"
	kindSubnet    = "subnet"
	kindGroup     = "security-group"
	kindInterface = "network-interface"
	kindStack     = "stack"
	kindListener  = "listener"
)

// gapIndex answers two questions: did this listing fail, and which failed
// listings could hide something that holds this resource?
type gapIndex struct {
	failed  map[Key]*Gap
	touched map[Key][]*Gap
}

func indexGaps(g *Graph) gapIndex {
	index := gapIndex{failed: map[Key]*Gap{}, touched: map[Key][]*Gap{}}
	var listings []*Gap
	for i := range g.Inventory.Gaps {
		if gap := &g.Inventory.Gaps[i]; !gap.Detail && index.of(gap.Account, gap.Region, gap.Kind) == nil {
			index.failed[Key{Account: gap.Account, Region: gap.Region, Kind: gap.Kind}] = gap
			listings = append(listings, gap)
		}
	}
	for _, gap := range listings {
		kind := g.Kind(gap.Kind)
		answered := kind.Interfaces && index.of(gap.Account, gap.Region, kindInterface) == nil
		for _, touched := range kind.Touches {
			if answered && (touched == kindSubnet || touched == kindGroup) {
				continue
			}
			regions := []string{gap.Region}
			if g.Kind(touched).Global {
				regions = []string{Global}
			} else if gap.Region == Global {
				regions = g.Inventory.Account(gap.Account).Regions
			}
			for _, region := range regions {
				key := Key{Account: gap.Account, Region: region, Kind: touched}
				index.touched[key] = append(index.touched[key], gap)
			}
		}
	}
	return index
}

func (index gapIndex) of(account, region, kind string) *Gap {
	if len(index.failed) == 0 {
		return nil
	}
	if gap := index.failed[Key{Account: account, Region: region, Kind: kind}]; gap != nil {
		return gap
	}
	return index.failed[Key{Account: account, Region: Global, Kind: kind}]
}

func (index gapIndex) touching(key Key) []*Gap {
	key.ID = ""
	return index.touched[key]
}

// gapFor returns the failed listing that could hide a resource, or nil.
func (g *Graph) gapFor(key Key) *Gap { return g.gaps.of(key.Account, key.Region, key.Kind) }
