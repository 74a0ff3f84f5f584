package store

import (
	"os"
	"time"

	"unsnarl/graph"
)

// longestRun is how long after its start a run is taken to be over.
const longestRun = 24 * time.Hour

// Departed returns the resources and parts that runs have deleted since a time.
// It skips an unreadable journal, and a run longer than longestRun, which is safe: at worst a delete is held back.
func Departed(since time.Time) []graph.Item {
	names, _ := JournalNames()
	var items []graph.Item
	for _, name := range names {
		if mayHaveWritten(name, since) {
			items = append(items, ReadRun(name).deletedSince(since)...)
		}
	}
	return items
}

// mayHaveWritten asks the cheapest evidence first. The file's time is not enough, since copying a folder makes every file new.
func mayHaveWritten(name string, since time.Time) bool {
	earliest := since.Add(-longestRun)
	if named, err := time.Parse(journalStamp, name[:min(len(name), len(journalStamp))]); err == nil && named.Before(earliest) {
		return false
	}
	if info, err := os.Stat(journalPath(name)); err != nil || info.ModTime().Before(since) {
		return false
	}
	outline, skimmed := skim(name)
	return !skimmed || !outline.Time.Before(earliest)
}

func (run PastRun) deletedSince(since time.Time) []graph.Item {
	var items []graph.Item
	parts := map[graph.Key][]*graph.Resource{}
	for _, e := range run.Entries {
		switch {
		case e.Action != graph.Delete || e.Time.Before(since):
		case e.Event == "before":
			parts[e.Item.Key] = e.Was
		case e.Error == "":
			items = append(items, e.Item)
			for _, part := range parts[e.Item.Key] {
				items = append(items, graph.Item{Key: part.Key})
			}
		}
	}
	return items
}
