package tui

import (
	"context"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

// Backend is the account that the explorer looks at. Every method may block, and may be called from any goroutine.
type Backend interface {
	graph.Reader
	// Scan lists everything. It calls progress often, from any goroutine.
	Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error)
	// Start checks a confirmed plan against a fresh look, and runs it. The error is a *run.DriftError if the account has changed.
	Start(ctx context.Context, job run.Job) (*run.Run, error)
	// PastRuns lists the runs that changed something in the accounts on the screen, oldest first.
	PastRuns(ctx context.Context) ([]PastRun, error)
	// RunOf names the run that Start made of a plan. It does not block.
	RunOf(plan *plan.Plan) string
	PlanUndo(ctx context.Context, name string) (run.Job, error)
	// History asks CloudTrail about a resource, which may be gone.
	History(ctx context.Context, item graph.Item) (graph.History, error)
	// LookInside lists what a resource holds, if its kind has the ability LooksInside.
	LookInside(ctx context.Context, r *graph.Resource) (graph.Contents, error)
	// Places returns the profiles and the enabled regions that Switch accepts.
	Places(ctx context.Context) (profiles, regions []string, err error)
	// Switch changes what the next Scan covers. The region "all" means every enabled one. A nil argument keeps the current value.
	Switch(ctx context.Context, profiles, regions []string) error
	// FollowBill reads the bill. The next Scan has it, and covers the regions and the types that it names.
	FollowBill(ctx context.Context) error
}

// Options is how the explorer starts.
type Options struct {
	Backend   Backend
	Settings  graph.Settings
	Selection query.Selection // if it is not empty, the first screen shows it
	Allow     []graph.Consent // the consents that each review starts with
	Snapshot  *bool           // whether reviews start with final snapshots; nil means for databases
	Log       *clue.Log       // from --log, explained once the scan is done
	Demo      bool
	Offline   bool // the Backend is a saved scan, which has no metrics, narrow looks or runs
	Sweep     bool // whether reviews start with the sweep
	// Activity says whether to read the metrics of everything, or of nothing. nil means those of orphans, reviews and visible rows.
	Activity *bool
	// Browse opens a URL in the operator's browser. It may block. It is nil for the demo, whose resources have no pages.
	Browse func(url string) error
	Keeper Keeper // nil if keeps cannot be stored
}

// Keeper stores the operator's own keeps. Every method may block.
type Keeper interface {
	Keeps() ([]graph.Keep, error)
	Keep(ctx context.Context, items []graph.Item, reason, until string) error
	Release(ctx context.Context, keys []graph.Key) error
}
