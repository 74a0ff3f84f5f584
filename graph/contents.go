package graph

import "time"

// Contents is a look inside a resource: names, dates and sizes, and never the data. It is read on demand, and never stored.
type Contents struct {
	Summary string    `json:"summary"`               // "12 objects, 9 MiB"
	Written time.Time `json:"last_written,omitzero"` // the date of the newest thing that was read
	// Partial says what was not read, if there was too much. Something newer than Written may then exist.
	Partial string        `json:"partial,omitempty"`
	Lists   []ContentList `json:"lists"`
}

// ContentList is the first few entries of one sort, such as a bucket's top folders.
type ContentList struct {
	Heading string         `json:"heading"`
	Entries []ContentEntry `json:"entries"`
	More    int            `json:"more,omitempty"` // how many were read, and left out
}

// ContentEntry is a folder, an object, an image or a log stream.
type ContentEntry struct {
	Name   string    `json:"name"`
	Time   time.Time `json:"time,omitzero"` // when it was last written
	Bytes  int64     `json:"bytes,omitempty"`
	Detail string    `json:"detail,omitempty"` // its size and the like, in words
}

// Add appends a list of the first limit entries, if there are any.
func (c *Contents) Add(heading string, entries []ContentEntry, limit int) {
	if shown := min(len(entries), limit); shown > 0 {
		c.Lists = append(c.Lists, ContentList{heading, entries[:shown], len(entries) - shown})
	}
}

// LatestEntryFirst orders entries by date.
func LatestEntryFirst(a, b ContentEntry) int { return b.Time.Compare(a.Time) }
