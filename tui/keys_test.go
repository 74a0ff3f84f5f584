package tui

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"charm.land/bubbles/v2/key"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func keyReference() string {
	var b strings.Builder
	b.WriteString("# Keys\n\nEvery key of [the explorer](explorer.md). `?` shows the same list on the screen.\n\n")
	b.WriteString("<!-- Generated from tui/bindings.go by: go test ./tui -run TestKeyReference -update -->\n")
	last := ""
	for _, binding := range bindings() {
		if binding.topic != last {
			fmt.Fprintf(&b, "\n## %s\n\n| Keys | What they do |\n|---|---|\n", binding.topic)
			last = binding.topic
		}
		fmt.Fprintf(&b, "| `%s` | %s |\n", strings.Join(binding.labels(), "` `"), binding.help)
	}
	return b.String()
}

func TestKeyReference(t *testing.T) {
	const path = "../docs/keys.md"
	if *update {
		if err := os.WriteFile(path, []byte(keyReference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != keyReference() {
		t.Fatalf("%s is out of date (%v); run: go test ./tui -run TestKeyReference -update", path, err)
	}
}

func TestEveryBoundKeyCanBePressed(t *testing.T) {
	for _, b := range bindings() {
		for _, pressed := range keyPresses(b.keys) {
			if !key.Matches(pressed, b.key) {
				t.Errorf("a key of %q arrives as %q", b.keys, pressed.String())
			}
		}
	}
}
