package clue

import (
	"os"
	"strings"
	"testing"
)

func TestReadTextDecodes(t *testing.T) {
	const want = "keep:é🙂"
	for _, way := range encodings {
		if got, err := ReadText(strings.NewReader(way.save(want)), 100); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", way.name, got, err)
		}
	}
}

func TestReadTextLimit(t *testing.T) {
	if got, err := ReadText(strings.NewReader("12345"), 5); err != nil || string(got) != "12345" {
		t.Errorf("at the limit: got %q, %v", got, err)
	}
	if _, err := ReadText(&endless{text: "x"}, 5); err == nil || !strings.Contains(err.Error(), "5 bytes") {
		t.Errorf("endless stream: got %v", err)
	}
	file, err := os.Open("testdata/terraform.tfstate")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	before := sizeLeft(file)
	if _, err := ReadText(file, 1000); err == nil || sizeLeft(file) != before {
		t.Errorf("a large file should be refused unread: got %v", err)
	}
}
