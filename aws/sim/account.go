// Package sim is the simulated AWS account behind --demo and the tests.
//
// It sits under the real SDK clients (see [Account.Config]), so paging, retries and middleware all run, but no socket
// is opened. It refuses what AWS refuses and is slow where AWS is slow. It starts no goroutine: whatever has fallen due
// happens at the next call, so testing/synctest controls its clock.
//
// Builder methods such as [Account.VPC] return the id that AWS's delete call takes. They are safe to call while
// clients run, make resources that are a day old, and panic when given an id that the account never had.
package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"time"
)

// How long AWS takes, before Options.Pace is applied.
const (
	InterfaceLinger    = 57 * time.Second // a load balancer's interfaces outlive it
	InstanceShutdown   = 60 * time.Second
	TaskStop           = 167 * time.Second // also how long a service is DRAINING
	CertificateRelease = 16 * time.Second
	NATDeletion        = 60 * time.Second
	TargetDrain        = 300 * time.Second

	databaseDeletion       = 300 * time.Second
	distributionDeployment = 180 * time.Second

	staleWindow = 5 * time.Second
	day         = 24 * time.Hour
)

// Options describes an account. The zero value is valid.
type Options struct {
	Pace      float64       // multiplies AWS's delays; 0 means 1
	Latency   time.Duration // added to every attempt
	PageSize  int           // rows per page, whatever the caller asks; 0 means 3
	Region    string        // where regional resources live; us-east-1 by default
	Partition string        // aws by default
	AccountID string        // 123456789012 by default
	Caller    string        // the caller's ARN; by default a session of the role "admin"
	RateLimit bool          // throttle at AWS's published request rates
}

// Account is one simulated AWS account.
type Account struct {
	opts Options

	// turn serialises calls. Unlike mu, it stays locked while a test's hook runs builders.
	turn sync.Mutex

	mu       sync.Mutex
	now      time.Time
	pinned   time.Time // while a Later function runs, the moment it was due
	changes  agenda    // AWS's delayed changes, run under mu
	hooks    agenda    // functions passed to Later, run outside mu
	ids      *rand.Rand
	serial   int
	byKind   map[kind][]*resource
	byKey    map[key]*resource
	byToken  map[string]*resource // the resource that each client token created
	view     view
	ops      map[reflect.Type]operation
	files    map[string]map[string]string // by bucket and key
	faults   faults
	registry registry
	charges  []Charge
	abroad   map[string]*Account // by region
	calls    []Call
	trail    []entry
	onCall   []func(Call)
}

// New returns an empty account.
func New(opts Options) *Account {
	opts.Pace = cmp.Or(opts.Pace, 1)
	opts.PageSize = cmp.Or(opts.PageSize, 3)
	opts.Region = cmp.Or(opts.Region, "us-east-1")
	opts.Partition = cmp.Or(opts.Partition, "aws")
	opts.AccountID = cmp.Or(opts.AccountID, "123456789012")
	opts.Caller = cmp.Or(opts.Caller, fmt.Sprintf("arn:%s:sts::%s:assumed-role/admin/operator", opts.Partition, opts.AccountID))
	a := &Account{
		opts:    opts,
		ids:     rand.New(rand.NewPCG(1, 1)),
		byKind:  map[kind][]*resource{},
		byKey:   map[key]*resource{},
		abroad:  map[string]*Account{},
		byToken: map[string]*resource{},
		ops:     map[reflect.Type]operation{},
	}
	a.serveIdentity()
	a.serveNetwork()
	a.serveInterfaces()
	a.serveCompute()
	a.serveClassic()
	a.serveBalancers()
	a.serveTargets()
	a.serveCertificates()
	a.serveECS()
	a.serveScaling()
	a.serveLogs()
	a.serveRoles()
	a.servePolicies()
	a.serveZones()
	a.serveBuckets()
	a.serveDatabases()
	a.serveFunctions()
	a.serveQueues()
	a.serveAPIs()
	a.serveRules()
	a.serveSchedules()
	a.serveDistributions()
	a.serveAccessControls()
	a.serveNetworkCreates()
	a.serveComputeCreates()
	a.serveIAMCreates()
	a.serveBalancerCreates()
	a.serveDataCreates()
	a.serveECSCreates()
	a.serveScalingCreates()
	a.serveCloudControl()
	serve(a, a.getMetricData)
	serve(a, a.getResources)
	serve(a, a.lookupEvents)
	serve(a, a.getCostAndUsage)
	return a
}

// Abroad returns a second region of the account. It has its own resources, and shares the faults and the record of calls.
func (a *Account) Abroad(region string) *Account {
	opts := a.opts
	opts.Region = region
	other := New(opts)
	defer a.lock()()
	other.ids = rand.New(rand.NewPCG(2, uint64(len(a.abroad))))
	a.abroad[region] = other
	return other
}

// Later runs change once delay, multiplied by the pace, has passed. It may call builders, but not SDK clients.
func (a *Account) Later(delay time.Duration, change func()) {
	defer a.lock()()
	a.hooks.add(a.now.Add(a.paced(delay)), change)
}

// after schedules a change that AWS makes by itself, such as an instance finishing its shutdown.
func (a *Account) after(delay time.Duration, change func()) {
	a.changes.add(a.now.Add(a.paced(delay)), change)
}

func (a *Account) paced(delay time.Duration) time.Duration {
	return time.Duration(float64(delay) * a.opts.Pace)
}

// lock locks the account, applies the changes that are due, and returns the unlock function.
func (a *Account) lock() func() {
	a.mu.Lock()
	a.view = view{}
	now := a.pinned
	if now.IsZero() {
		now = time.Now()
	}
	for next, ok := a.changes.due(now); ok; next, ok = a.changes.due(now) {
		a.now = next.at
		next.run()
	}
	a.now = now
	return a.mu.Unlock
}

// runHooks runs the Later functions that are due. The caller must hold a.turn.
func (a *Account) runHooks() {
	for {
		a.mu.Lock()
		next, ok := a.hooks.due(time.Now())
		a.pinned = next.at
		a.mu.Unlock()
		if !ok {
			return
		}
		next.run()
	}
}

type appointment struct {
	at  time.Time
	run func()
}

// agenda is a queue of scheduled functions, sorted by time and then by insertion order.
type agenda []appointment

func (g *agenda) add(at time.Time, run func()) {
	i := len(*g)
	for i > 0 && (*g)[i-1].at.After(at) {
		i--
	}
	*g = slices.Insert(*g, i, appointment{at, run})
}

func (g *agenda) due(now time.Time) (appointment, bool) {
	if len(*g) == 0 || (*g)[0].at.After(now) {
		return appointment{}, false
	}
	next := (*g)[0]
	*g = (*g)[1:]
	return next, true
}

// hex returns n pseudo-random hex digits, at most 32. The sequence is the same on every run.
func (a *Account) hex(n int) string {
	return fmt.Sprintf("%016x%016x", a.ids.Uint64(), a.ids.Uint64())[:n]
}

func (a *Account) uuid() string {
	h := a.hex(32)
	return h[:8] + "-" + h[8:12] + "-4" + h[13:16] + "-8" + h[17:20] + "-" + h[20:]
}

func (a *Account) arn(service, path string) string {
	return fmt.Sprintf("arn:%s:%s:%s:%s:%s", a.opts.Partition, service, a.opts.Region, a.opts.AccountID, path)
}

func (a *Account) globalARN(service, account, path string) string {
	return fmt.Sprintf("arn:%s:%s::%s:%s", a.opts.Partition, service, account, path)
}
