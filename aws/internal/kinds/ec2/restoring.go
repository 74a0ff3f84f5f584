package ec2

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// send makes one of a restore's calls. "Already exists" counts as success, since an interrupted attempt may have made the call.
func send[C, I, O, Opt any](j *kind.Job, m api.Method[C, I, O, Opt], in *I) error {
	_, err := api.For(m).Call(j.Ctx, j.Site, in)
	if errors.Is(err, graph.ErrExists) {
		return nil
	}
	return err
}

// targetsLag is how long EC2 may fail to find something that was restored a moment ago.
const targetsLag = 10 * time.Second

// sendWhatCanBe restores routes or rules, and skips any whose target no longer exists. The undo reports the skipped ones as differences.
func sendWhatCanBe[T any](j *kind.Job, open []T, put func(T) (targetGone bool, err error)) error {
	began := time.Now()
	return kind.Wait{For: "AWS to find what it names", Patience: time.Hour}.Until(j, func() (bool, error) {
		var astray []T
		for _, item := range open {
			targetGone, err := put(item)
			if targetGone {
				astray = append(astray, item)
			} else if err != nil && !errors.Is(err, graph.ErrExists) {
				return false, err
			}
		}
		open = astray
		return len(open) == 0 || time.Since(began) > targetsLag, nil
	})
}

// pick finds a resource in a reply, or returns ErrGone. EC2 may be slow to list a new resource, so an undo retries on that error.
func pick[T any](all []T, id *string, idOf func(T) *string) (T, error) {
	found, listed := val.Index(all, idOf)[val.Str(id)]
	if !listed {
		return found, fmt.Errorf("%s: %w", val.Str(id), graph.ErrGone)
	}
	return found, nil
}

// without returns the items of all whose key is not in others.
func without[T any](all, others []T, key func(T) string) []T {
	taken := val.Map(others, key)
	return val.Where(all, func(item T) bool { return !slices.Contains(taken, key(item)) })
}

// onlyIfSet turns false into nil. Where a flag does not apply, EC2 may reject it even if it is false.
func onlyIfSet(on *bool) *bool { return val.When(val.Of(on), true) }
