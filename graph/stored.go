package graph

import (
	"maps"

	"unsnarl/graph/text"
)

// Stored returns a copy that is safe to write to a file: the URLs in its description and tags lose their passwords and queries.
func (r *Resource) Stored() *Resource {
	if r == nil {
		return nil
	}
	stored := *r
	stored.Raw = []byte(text.WithoutURLSecrets(string(r.Raw)))
	stored.Tags = maps.Clone(r.Tags)
	for key, value := range r.Tags {
		stored.Tags[key] = text.WithoutURLSecrets(value)
	}
	stored.Lacks = text.Clauses(r.Lacks, r.CutTags())
	return &stored
}

// CutTags describes what Stored removes from the resource's tags, or returns "".
func (r *Resource) CutTags() string {
	for _, value := range r.Tags {
		if text.WithoutURLSecrets(value) != value {
			return "the password or query of a URL in its tags"
		}
	}
	return ""
}
