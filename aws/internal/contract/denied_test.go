package contract_test

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// TestADeniedListingIsReported denies each call of each kind's listing in a real scan. A kind that swallowed
// the denial would seem to have fewer resources, and what those hold would seem free.
func TestADeniedListingIsReported(t *testing.T) {
	t.Parallel()
	for name, fixture := range Must(LoadFixtures())(t) {
		for call := range fixture.ListsWithout {
			if !slices.ContainsFunc(listingCalls(name), func(o api.Operation) bool { return o.Name == call }) {
				t.Errorf("the fixture of %s has %s under listsWithout, which is no call of its listing", name, call)
			}
		}
	}
	for i, round := range denialRounds() {
		onFixtures(t, fmt.Sprint("round ", i+1), func(t *testing.T, m *Modelled) {
			report(t, checkDenied(m, round, deny)...)
		})
	}
}

func TestASwallowedDenialIsFound(t *testing.T) {
	t.Parallel()
	// The first call of a listing, and a later one.
	for name, call := range map[string]string{"subnet": "DescribeSubnets", "ecs-service": "DescribeServices"} {
		onFixtures(t, name, func(t *testing.T, m *Modelled) {
			swallow := func(out any) error {
				reflect.ValueOf(out).Elem().SetZero()
				return nil
			}
			denied := val.Where(listingCalls(name), func(o api.Operation) bool { return o.Name == call })
			wantFault(t, "with "+call+" denied, a scan takes "+name+" as listed", checkDenied(m, denied, swallow)...)
		})
	}
}

func deny(any) error { return &smithy.GenericAPIError{Code: "AccessDenied"} }

func listingCalls(name string) []api.Operation { return kind.Named(name).Declared().Lists }

// denialRounds deals the calls of all listings into a few rounds, so that no kind has two calls in one. The denial
// of its first call would hide what a kind makes of its second.
func denialRounds() [][]api.Operation {
	together := map[api.Operation][]api.Operation{}
	for _, name := range kind.Names() {
		for _, call := range listingCalls(name) {
			together[call] = append(together[call], listingCalls(name)...)
		}
	}
	var rounds [][]api.Operation
	for _, call := range val.Flat(kind.Names(), listingCalls) {
		if slices.ContainsFunc(rounds, func(round []api.Operation) bool { return slices.Contains(round, call) }) {
			continue
		}
		clashes := func(other api.Operation) bool { return slices.Contains(together[call], other) }
		i := slices.IndexFunc(rounds, func(round []api.Operation) bool { return !slices.ContainsFunc(round, clashes) })
		if i < 0 {
			i, rounds = len(rounds), append(rounds, nil)
		}
		rounds[i] = append(rounds[i], call)
	}
	return rounds
}

// failuresOf returns the list in which a kind's failed listing belongs.
func failuresOf(inv graph.Inventory, name string) []graph.Gap {
	if kind.Named(name).Info().Rare {
		return inv.Blind
	}
	return inv.Gaps
}

// checkDenied scans with some calls answered by refuse, and wants each kind that lists with one of them to have a gap.
func checkDenied(m *Modelled, denied []api.Operation, refuse func(out any) error) []error {
	var made sync.Map
	m.Alter = func(called api.Operation, _, out any) error {
		if !slices.Contains(denied, called) {
			return nil
		}
		made.Store(called, true)
		return refuse(out)
	}
	inv := Must(m.Session.Scan(m.T.Context(), nil))(m.T)
	listed := val.Flat(inv.Listed, func(l graph.Listing) []string { return l.Kinds })
	fixtures := Must(LoadFixtures())(m.T)
	var faults []error
	for _, name := range kind.Names() {
		for _, call := range val.Where(denied, func(o api.Operation) bool { return slices.Contains(listingCalls(name), o) }) {
			names := func(gap graph.Gap) bool {
				return gap.Kind == name && gap.Denied && !gap.Detail && gap.Action == call.Action()
			}
			waived := fixtures[name].ListsWithout[call.Name] != ""
			switch _, reached := made.Load(call); {
			case waived && !slices.Contains(listed, name):
				faults = append(faults, fmt.Errorf("the fixture of %s says that it lists without %s, and it does not", name, call.Name))
			case waived:
			case !reached:
				faults = append(faults, fmt.Errorf("the fixture of %s never leads a scan to call %s", name, call.Name))
			case slices.Contains(listed, name):
				faults = append(faults, fmt.Errorf("with %s denied, a scan takes %s as listed", call.Name, name))
			case !slices.ContainsFunc(failuresOf(inv, name), names):
				faults = append(faults, fmt.Errorf("with %s denied, a scan does not say that %s lacks %s", call.Name, name, call.Action()))
			}
		}
	}
	return faults
}
