package store

import (
	"bytes"
	"encoding/json"
	"os"

	"unsnarl/graph"
	"unsnarl/graph/run"
)

// copyLine is the part of an entry that says what an undo made.
type copyLine struct {
	Action  graph.Action      `json:"action"`
	Item    graph.Item        `json:"resource"`
	Now     *graph.Key        `json:"now"`
	Renamed map[string]string `json:"renamed"`
}

// readCopies is run.Unread.Copies. It passes over what it cannot read: an undo that depends on more of a journal checks every line.
func readCopies(name string) []run.Copy {
	saved, _ := os.ReadFile(journalPath(name))
	text, _ := plainText(saved)
	var copies []run.Copy
	for line := range bytes.Lines(text) {
		var c copyLine
		wanted := bytes.Contains(line, []byte(`"now"`)) || bytes.Contains(line, []byte(`"renamed"`))
		if !wanted || json.Unmarshal(line, &c) != nil || c.Action == "" || c.Item.Kind == "" {
			continue
		}
		e := run.Entry{Action: c.Action, Item: c.Item, Renamed: c.Renamed}
		if c.Now != nil {
			e.Now = &graph.Resource{Key: *c.Now}
		}
		copies = append(copies, e.Copy())
	}
	return copies
}
