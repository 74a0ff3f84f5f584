package e2e

import (
	"errors"
	"slices"
	"testing"
	"time"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

func TestNothingIsPrunedOnceASparedSnapshotHasGone(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		volume := a.Volume("", 10, nil)
		old, newest := a.Snapshot(volume, nil), a.Snapshot(volume, nil)
		a.SetAge(old, 90*24*time.Hour)
		order := Order{Selection: query.Selection{Kinds: []string{"snapshot"}, OlderThan: 48 * time.Hour}, SpareNewest: 1}
		p := w.Plan(order.Allowing(graph.Data))
		a.Remove(newest)
		var drift *run.DriftError
		if _, err := w.Start(t.Context(), p); !errors.As(err, &drift) || len(a.Writes()) > 0 {
			t.Errorf("got %v, after the writes %v", err, a.Writes())
		}
	})
}

func TestTheImagesOfTwoServersAreTwoFamilies(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		var older []string
		for _, family := range [][]string{
			{"db1-backup-2030-01-01"}, {"db2-backup-2030-01-02", "db2-backup-2030-01-03"}, {"build9", "build10"}, {"web-v1.9", "Web-v1.10"},
		} {
			for i, name := range family {
				if image := a.Image(name, 8, nil); i < len(family)-1 {
					a.SetAge(image, 90*24*time.Hour)
					older = append(older, image)
				}
			}
		}
		a.SetAge(w.Find(w.Scan(), "db1-backup-2030-01-01").ID, 200*24*time.Hour)
		p := w.Plan(Order{Selection: query.Selection{Kinds: []string{"image"}}, SpareNewest: 1}.Allowing(graph.Data))
		if slices.Sort(older); !slices.Equal(plannedIDs(p), older) {
			t.Errorf("planned %v, want %v", plannedIDs(p), older)
		}
	})
}
