package e2e

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

// A read that a kind gains must be declared as kind.Evidence, or scripts that run under the released policy would begin to exit 3.
func TestARoleOfTheLastReleaseLacksOnlyEvidence(t *testing.T) {
	t.Parallel()
	granted := strings.Fields(strings.ToLower(string(Must(os.ReadFile("testdata/browse-policy-a230237.txt"))(t))))
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t)
		m.Alter = func(called api.Operation, _, _ any) error {
			if slices.Contains(granted, strings.ToLower(called.Action())) {
				return nil
			}
			return &smithy.GenericAPIError{Code: "AccessDenied"}
		}
		g := m.Scan()
		g = g.Inspected(t.Context(), m.Session, g.Nodes, graph.ForReview)
		g = query.Reads{From: m.Session}.Reviewed(t.Context(), g, g.Nodes, graph.Vetting{})
		if len(g.Inventory.Gaps) > 0 || len(g.BlindSpots()) == 0 {
			t.Errorf("gaps %v, blind spots %v", g.Inventory.Gaps, g.BlindSpots())
		}
		for _, n := range g.Nodes {
			unread := n.UnreadUsers(graph.ByItself{Node: n}.Stays)
			unread = slices.DeleteFunc(unread, func(why string) bool { return !strings.Contains(why, "Denied") })
			// A rare kind's own resource may be listed without its tags. It then stays, as it did when it had no kind.
			if n.Unread+n.TagsUnread != "" && !n.Info.Rare || len(unread) > 0 {
				t.Errorf("%s is held: %s%s%q", n.Title(), n.Unread, n.TagsUnread, unread)
			}
		}
	})
}
