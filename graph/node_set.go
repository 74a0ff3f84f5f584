package graph

import "slices"

// NodeSet is a set of nodes that is quick at any size: a list while they are few, and then a bit for each node of their graph.
// Its zero value is empty.
type NodeSet struct {
	few   [16]*Node
	count int // of few
	// These are made once few is full.
	nodes  []*Node // Graph.Nodes
	bits   []uint64
	others map[*Node]bool // those of another graph
}

func NewNodeSet(nodes []*Node) *NodeSet {
	s := &NodeSet{}
	for _, n := range nodes {
		s.Add(n)
	}
	return s
}

func (s *NodeSet) Has(n *Node) bool {
	if s.hasBitFor(n) {
		return s.bits[n.Index/64]&(1<<(n.Index%64)) != 0
	}
	return slices.Contains(s.few[:s.count], n) || s.others[n]
}

// Add adds a node, and reports whether it is new to the set.
func (s *NodeSet) Add(n *Node) bool {
	switch {
	case s.Has(n):
		return false
	case s.count < len(s.few):
		s.few[s.count] = n
		s.count++
		return true
	case s.bits == nil && n.Graph != nil:
		s.nodes, s.bits = n.Graph.Nodes, make([]uint64, len(n.Graph.Nodes)/64+1)
		for _, early := range s.few {
			s.mark(early)
		}
	}
	s.mark(n)
	return true
}

func (s *NodeSet) mark(n *Node) {
	if s.hasBitFor(n) {
		s.bits[n.Index/64] |= 1 << (n.Index % 64)
		return
	}
	if s.others == nil {
		s.others = map[*Node]bool{}
	}
	s.others[n] = true
}

func (s *NodeSet) hasBitFor(n *Node) bool { return n.Index < len(s.nodes) && s.nodes[n.Index] == n }
