package graph

// top is the dominator of a vertex that has no other.
const top = -1

// dominators returns, for each vertex, the nearest other vertex that every path to it passes through, or top. Paths start at the open
// vertices. If only a cycle leads to some vertices, it opens them as needed, those that first accepts before the others.
//
// This is the algorithm of Cooper, Harvey and Kennedy.
func dominators(before [][]int32, open []bool, first func(vertex int) bool) []int32 {
	order := postorder(before, open, first)
	place := make([]int32, len(before))
	for i, v := range order {
		place[v] = int32(i)
	}
	const unknown = -2
	above := make([]int32, len(before))
	for v := range above {
		above[v] = unknown
		if open[v] {
			above[v] = top
		}
	}
	common := func(a, b int32) int32 {
		for a != b && a != top && b != top {
			if place[a] < place[b] {
				a = above[a]
			} else {
				b = above[b]
			}
		}
		return min(a, b)
	}
	for changed := true; changed; {
		changed = false
		for i := len(order) - 1; i >= 0; i-- {
			v, found := order[i], int32(unknown)
			for _, u := range before[v] {
				switch {
				case above[u] == unknown:
				case found == unknown:
					found = u
				default:
					found = common(found, u)
				}
			}
			if !open[v] && above[v] != found {
				above[v], changed = found, true
			}
		}
	}
	return above
}

// postorder lists each vertex after all that a depth-first search first reaches through it.
func postorder(before [][]int32, open []bool, first func(vertex int) bool) []int32 {
	after := make([][]int32, len(before))
	for v, users := range before {
		for _, u := range users {
			after[u] = append(after[u], int32(v))
		}
	}
	order, seen := make([]int32, 0, len(before)), make([]bool, len(before))
	var visit func(v int32)
	visit = func(v int32) {
		seen[v] = true
		for _, next := range after[v] {
			if !seen[next] && !open[next] {
				visit(next)
			}
		}
		order = append(order, v)
	}
	for _, starts := range []func(int) bool{func(v int) bool { return open[v] }, first, func(int) bool { return true }} {
		for v := range before {
			if !seen[v] && starts(v) {
				open[v] = true
				visit(int32(v))
			}
		}
	}
	return order
}
