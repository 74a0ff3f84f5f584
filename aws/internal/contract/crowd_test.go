package contract_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// crowded makes the narrow looks take every shortcut.
func crowded(o *aws.Options) { o.AlwaysCrowded, o.Unattended = true, true }

func inACrowd(faults ...error) error {
	if err := errors.Join(faults...); err != nil {
		return fmt.Errorf("in a crowd: %w", err)
	}
	return nil
}

// checkFoundAlone wants a kind that is asked for one resource, by its id or its ARN, to describe it as a listing does.
// So Names, Stub and HoldersUnder must agree with List. A narrow look hides a fault in those if it lists the kind for another reason.
func checkFoundAlone(m *Modelled, n *graph.Node) error {
	k := kind.Named(n.Kind)
	description := func(found kind.Listing) string {
		own := val.Where(found.Resources, func(r *graph.Resource) bool { return r.Key == n.Key })
		return strings.Join(val.Map(own, func(r *graph.Resource) string { return string(r.Raw) }), "\n")
	}
	look := func(id string) *kind.Look {
		l := m.NewLook(n.Region)
		l.Focus.IDs, l.Focus.Subjects.Exact = map[string]bool{n.ID: true}, id == n.ID
		l.Focus.Subjects.Add(n.Kind)
		return l
	}
	listed := description(k.Collect(look(n.ID), kind.Linked))
	for _, id := range val.Where([]string{n.ID, n.ARN}, func(id string) bool { return id != "" }) {
		if found, fetched := k.CollectOnly(look(id), []string{id}, kind.Linked); fetched && description(found) != listed {
			return fmt.Errorf("asked for %s alone, the kind gives %q, and its listing gives %q", id, description(found), listed)
		}
	}
	return nil
}

// checkReadAgain wants the look before a run to read the plan's own resource from AWS, whatever it reuses of the review.
// That is so if it makes every call about the resource that a look with no review makes.
func checkReadAgain(m *Modelled, n *graph.Node) error {
	if len(kind.Named(n.Kind).Declared().Lists) == 1 { // only the calls for each parent are reused
		return nil
	}
	var mu sync.Mutex
	var calls []string
	m.Alter = func(called api.Operation, in, out any) error {
		mu.Lock()
		defer mu.Unlock()
		if slices.Contains(kind.Named(n.Kind).Declared().Lists, called) {
			if reply := string(Must(json.Marshal(out))(m.T)); strings.Contains(reply, val.Tail(val.Tail(n.ID, "/"), ":")) {
				calls = append(calls, called.Name)
			}
		}
		return nil
	}
	defer func() { m.Alter = nil }()
	lookBefore := func() []string {
		calls = nil
		Must(m.Session.LookBefore(m.T.Context(), graph.Portion{Items: []graph.Item{{Key: n.Key, VPC: n.VPC}}}))(m.T)
		return calls
	}
	alone := lookBefore()
	if _, _, err := m.Session.ScanAround(m.T.Context(), aws.Around{Refs: []string{n.ID}, Kind: n.Kind}); err != nil {
		return err
	}
	again := lookBefore()
	if stale := val.Where(alone, func(call string) bool { return !slices.Contains(again, call) }); len(stale) > 0 {
		return fmt.Errorf("the look before deleting %s trusts the review's replies to %q", n.Title(), stale)
	}
	return nil
}

func TestAWrongIndexIsFound(t *testing.T) {
	t.Parallel()
	g := plainScan(t)
	synctest.Test(t, func(t *testing.T) {
		m := Fixtures(t, crowded)
		m.Tamper = func(called api.Operation, in any) {
			if called.Name == "ListDeadLetterSourceQueues" {
				setText(idsIn(in)["QueueUrl"], "elsewhere")
			}
		}
		wantFault(t, "misses", checkNarrowLook(m, m.Find(g, "app-failed", "sqs-queue")))
	})
}
