package contract_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
)

var update = flag.Bool("update", false, "rewrite the generated files")

func wantCurrent(t *testing.T, path, text string) {
	t.Helper()
	path = "../../../" + path
	if *update {
		err := os.WriteFile(path, []byte(text), 0o644)
		if err != nil {
			t.Fatal(err)
		}
	}
	if string(Must(os.ReadFile(path))(t)) != text {
		t.Errorf("%s is out of date; run make generate", path)
	}
}

// The names package must work without the SDK, so it has a copy of the kinds' names.
func TestGeneratedNames(t *testing.T) {
	const path = "graph/names/known_generated.go"
	var b strings.Builder
	b.WriteString("// Code generated from the kinds' declarations; DO NOT EDIT.\n\npackage names\n\n")
	b.WriteString("// Known has the names of every kind.\nvar Known = []Entry{\n")
	for _, name := range kind.Names() {
		known := kind.Named(name).Declared().Known
		if name == "other" {
			continue
		}
		fmt.Fprintf(&b, "\t{Kind: %q, Noun: %q", name, kind.Named(name).Info().Noun)
		values := []string{known.IDs, known.ARNs, known.Terraform, known.Stack, known.Words}
		for i, field := range []string{"IDs", "ARNs", "Terraform", "Stack", "Words"} {
			if values[i] != "" {
				fmt.Fprintf(&b, ", %s: %q", field, strings.Join(strings.Fields(values[i]), " "))
			}
		}
		b.WriteString("},\n")
	}
	wantCurrent(t, path, b.String()+"}\n")
}
