package graph

import "time"

// Item is a resource as a plan remembers it.
type Item struct {
	Key
	Name     string    `json:"name,omitempty"`
	Title    string    `json:"title"`
	ARN      string    `json:"arn,omitempty"`
	VPC      string    `json:"vpc,omitempty"`
	Created  time.Time `json:"created,omitzero"`
	Version  string    `json:"version,omitempty"`
	Data     string    `json:"data,omitempty"`
	Shared   bool      `json:"shared,omitempty"`
	Unknown  bool      `json:"unknown,omitempty"`  // at the review, it had a gap or an unread detail
	Retained bool      `json:"retained,omitempty"` // at the review, its stack was set to retain it

	// These say how to find a generic resource again.
	Type       string `json:"type,omitempty"`
	Identifier string `json:"identifier,omitempty"`

	SnapshotName string `json:"final_snapshot_name,omitempty"`
	Address      string `json:"terraform_address,omitempty"`
}

func (n *Node) Item() Item {
	return Item{Key: n.Key, Name: n.Name, Title: n.Title(), ARN: n.ARN, VPC: n.VPC, Created: n.Created, Version: n.Version,
		Data: n.DataAtRisk(), Shared: n.Shared, Unknown: len(n.Gaps) > 0 || n.Unread != "", Retained: n.Retained(),
		Address: n.TerraformAddress(), Type: n.Type, Identifier: n.Identifier}
}

// ReplacedBy reports whether r, which has the item's key, was re-created since the item was recorded.
func (item Item) ReplacedBy(r *Resource) bool {
	return item.Version != r.Version || !item.Created.IsZero() && !r.Created.IsZero() && !item.Created.Equal(r.Created)
}

// Outcome is a receipt's entry for a resource that still exists, with the reason.
type Outcome struct {
	Item
	Reason string `json:"reason"`
}
