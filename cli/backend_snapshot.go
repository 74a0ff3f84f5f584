package cli

import (
	"context"
	"io"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
	"unsnarl/tui"
)

// snapshot is a saved scan. It can plan, and never read more or delete.
type snapshot struct{ graph.Inventory }

func readSnapshot(r io.Reader) (graph.Inventory, error) {
	return store.ReadSnapshot(r, aws.ModelKinds())
}

// readFrom reads the snapshot of --from.
func (a *app) readFrom(r io.Reader) (graph.Inventory, error) {
	if a.skims {
		return store.SkimSnapshot(r, aws.ModelKinds())
	}
	return readSnapshot(r)
}

var errSnapshot = usagef("this is a snapshot, not a live account")

func (s snapshot) Scan(context.Context, func(graph.ScanProgress)) (graph.Inventory, error) {
	return s.Inventory, nil
}

func (s snapshot) Accounts(context.Context) ([]graph.Account, error) {
	return s.Inventory.Accounts, nil
}

func (snapshot) ScanAround(context.Context, aws.Around) (_ graph.Inventory, narrow bool, _ error) {
	return
}
func (snapshot) Inspect(context.Context, []*graph.Resource, graph.Details) []*graph.Resource {
	return nil
}
func (snapshot) Vet(context.Context, graph.Vetting) []*graph.Resource         { return nil }
func (snapshot) Measure(context.Context, []*graph.Resource) []*graph.Resource { return nil }
func (snapshot) Metrics([]*graph.Resource) int                                { return 0 }
func (snapshot) RunOf(*plan.Plan) string                                      { return "" }
func (snapshot) Close() error                                                 { return nil }

func (snapshot) Look(context.Context, []graph.Item, graph.Details) (graph.Inventory, error) {
	return graph.Inventory{}, errSnapshot
}

func (snapshot) Recount(context.Context, []graph.Item) (graph.Inventory, error) {
	return graph.Inventory{}, errSnapshot
}

func (snapshot) LookInside(context.Context, *graph.Resource) (graph.Contents, error) {
	return graph.Contents{}, errSnapshot
}

func (snapshot) Start(context.Context, run.Job) (*run.Run, error)           { return nil, errSnapshot }
func (snapshot) PastRuns(context.Context) ([]tui.PastRun, error)            { return nil, errSnapshot }
func (snapshot) PlanUndo(context.Context, string) (run.Job, error)          { return run.Job{}, errSnapshot }
func (snapshot) History(context.Context, graph.Item) (graph.History, error) { return nil, errSnapshot }
func (snapshot) Places(context.Context) (_, _ []string, _ error)            { return nil, nil, errSnapshot }
func (snapshot) FollowBill(context.Context) error                           { return errSnapshot }
func (snapshot) Switch(context.Context, []string, []string) error           { return errSnapshot }
