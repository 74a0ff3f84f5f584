package cloudcontrol

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"unsnarl/aws/internal/cftypes"
)

func TestTheManualCountsTheTypes(t *testing.T) {
	var listed, deleted int
	for _, each := range cftypes.All() {
		if each.Kind() != "" || whyUnlistable(each) != nil {
			continue
		}
		listed++
		if each.Gets && each.Deletes && WhyNeverDeleted(each) == "" {
			deleted++
		}
	}
	want := message.NewPrinter(language.English).Sprintf("list %d more types, and delete %d of them", listed, deleted)
	for _, page := range []string{"README.md", "docs/types.md"} {
		content, err := os.ReadFile(fmt.Sprint("../../../../", page))
		if err != nil || !strings.Contains(strings.Join(strings.Fields(string(content)), " "), want) {
			t.Errorf("%s does not say %q (%v)", page, want, err)
		}
	}
}
