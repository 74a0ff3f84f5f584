package store

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestAStreamedDocumentIsTheSameAsAWholeOne(t *testing.T) {
	type entry struct {
		Name string   `json:"name"`
		Rows []string `json:"rows"`
	}
	type document struct {
		Before entry   `json:"before"`
		Rows   []entry `json:"rows"`
		After  int     `json:"after"`
	}
	for _, rows := range [][]entry{{}, {{Name: "one"}}, {{"<a>\x1b\x7f\u202e", []string{"é"}}, {"\n  \"rows\": [", []string{}}}} {
		frame := document{Before: entry{"\n  \"rows\": [", []string{"inner"}}, Rows: []entry{}}
		var streamed strings.Builder
		if err := StreamJSON(&streamed, frame, "rows", rows, func(e entry) entry { return e }); err != nil {
			t.Fatal(err)
		}
		frame.Rows = rows
		if whole, _ := JSON(frame); streamed.String() != string(whole) || strings.ContainsAny(streamed.String(), "\x1b\x7f\u202e") {
			t.Errorf("streamed:\n%s\nwhole:\n%s", &streamed, whole)
		}
	}
}

// Earlier releases hashed the whole document at once, and their plans must still open.
func TestAChecksumIsThatOfTheDocumentWithSortedKeys(t *testing.T) {
	const untidy = `{"z": [ {"b": 1.50, "a": "<é>"}, [2, []], null ], "checksum": "x", "<": [], "a": {"y": 1e3, "x": null}}`
	for _, text := range []string{`{}`, untidy} {
		var document map[string]any
		if err := json.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		delete(document, "checksum")
		canonical, _ := json.Marshal(document)
		if got, err := checksum([]byte(text)); err != nil || got != fmt.Sprintf("sha256:%x", sha256.Sum256(canonical)) {
			t.Errorf("%s has the checksum %s (%v)", text, got, err)
		}
	}
}
