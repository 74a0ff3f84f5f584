package store

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"unsnarl/graph"
)

// Departed returns the resources and parts that runs have deleted since a time.
// It skips an unreadable journal, which is safe: at worst a delete is held back.
func Departed(since time.Time) []graph.Item {
	files, _ := os.ReadDir(JournalFolder())
	var items []graph.Item
	for _, file := range files {
		info, err := file.Info()
		if err != nil || info.ModTime().Before(since) || !strings.HasSuffix(file.Name(), journalSuffix) {
			continue
		}
		run := PastRun{Path: filepath.Join(JournalFolder(), file.Name())}
		_ = run.read() // a killed run's last line may be cut off, and the lines before it are what matters
		items = append(items, run.deletedSince(since)...)
	}
	return items
}

func (run *PastRun) deletedSince(since time.Time) []graph.Item {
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
