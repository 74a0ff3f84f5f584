package graph

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// Either of these tags keeps a resource for everyone, whatever its value.
const (
	KeepTag      = "unsnarl:keep"       // its value is the reason
	KeepUntilTag = "unsnarl:keep-until" // its value is the keep's last day, as YYYY-MM-DD
)

// Keep is a person's decision to keep one resource. Its ID may be an ARN, and the rest of its key may be empty.
type Keep struct {
	Key
	Reason string `json:"reason,omitempty"`
	// Until is the last day, as it was written. A later day only brings the keep up for a decision: the resource is still kept.
	Until  string `json:"until,omitempty"`
	Shared bool   `json:"shared,omitempty"` // it is in the resource's tags, and not in the operator's own file
}

// LastDay returns the keep's date. It is zero, which means for ever, if there is none or it cannot be read.
func (k Keep) LastDay() time.Time {
	written := strings.TrimSpace(k.Until)
	day, err := time.Parse(time.DateOnly, written)
	if err != nil {
		day, _ = time.Parse(time.RFC3339, written)
	}
	return day.UTC().Truncate(text.Day)
}

// Lapsed reports whether the keep's last day is over, in UTC.
func (k Keep) Lapsed(now time.Time) bool {
	day := k.LastDay()
	return !day.IsZero() && !now.Before(day.AddDate(0, 0, 1))
}

// Term says how long the keep lasts, as in "until 2030-03-01". It is "" for a keep without a date.
func (k Keep) Term(now time.Time) string {
	day := k.LastDay()
	switch {
	case k.Until == "":
		return ""
	case day.IsZero():
		return text.Clean(fmt.Sprintf("for ever, as %q is not a date like 2030-03-01", k.Until))
	case k.Lapsed(now):
		return "past its date of " + day.Format(time.DateOnly) + ", and still kept"
	}
	return "until " + day.Format(time.DateOnly)
}

func (k Keep) sentence(now time.Time) string {
	words := "it is on your keep list"
	if k.Shared {
		words = "it is tagged " + KeepTag
	}
	if term := k.Term(now); term != "" {
		words += " (" + term + ")"
	}
	if k.Reason != "" {
		words += ": " + text.Clean(k.Reason)
	}
	return words
}

// sharedKeep reads the keep in a resource's tags. A key may be there in several spellings, and the map's order must not choose among them.
func sharedKeep(r *Resource) (keep Keep, found bool) {
	for key, value := range r.Tags {
		switch {
		case tags.SameKey(key, KeepTag):
			found = true
			if !slices.Contains([]string{"true", "yes", "1"}, fold(value)) {
				keep.Reason = max(keep.Reason, strings.TrimSpace(value))
			}
		case tags.SameKey(key, KeepUntilTag):
			found, keep.Until = true, max(keep.Until, strings.TrimSpace(value))
		}
	}
	keep.Key, keep.Shared = r.Key, true
	return keep, found
}

// Keeps returns the keeps that people put on this very resource, the shared one first. A rule's or a parent's is not among them.
func (n *Node) Keeps() []Keep {
	if n.Kept == "" {
		return nil
	}
	return n.Graph.keeper.keepsOf(n.Resource)
}

// KeptUntil returns the last day of the longest of the resource's Keeps. It is zero if there is none, or if one has no end.
func (n *Node) KeptUntil() time.Time { return n.longestKeep().LastDay() }

// Lapsed reports whether all the resource's Keeps are past their dates. It is still kept, and someone should renew or release it.
func (n *Node) Lapsed() bool { return n.Kept != "" && n.longestKeep().Lapsed(n.Graph.Inventory.Taken) }

func (n *Node) longestKeep() Keep {
	var longest Keep
	for _, keep := range n.Keeps() {
		if keep.LastDay().IsZero() {
			return keep
		}
		if keep.LastDay().After(longest.LastDay()) {
			longest = keep
		}
	}
	return longest
}
