package awstest

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/sim"
)

// Modelled is the product pointed at an account that is made of every kind's fixture. It refuses nothing, and its writes change nothing.
// A read is answered with only what its filters and ids match.
type Modelled struct {
	*World
	// Alter, if it is set, may change each reply, or fail the call. in and out are the SDK's pointers.
	Alter func(called api.Operation, in, out any) error
	// Tamper, if it is set, may change each request before it is answered, to plant a fault that a kind could have.
	Tamper func(called api.Operation, in any)
	// Complain is called for a request that AWS would not understand. By default it fails the test.
	Complain func(error)

	config    sdk.Config
	mu        sync.Mutex
	replies   map[api.Operation][]reply
	withdrawn map[string]bool
	writes    []Written
}

// Written is a write that was sent, with its input as JSON.
type Written struct{ Name, Input string }

// Fixtures returns an account of every kind's fixture.
func Fixtures(t *testing.T, change ...func(*aws.Options)) *Modelled {
	t.Helper()
	m := &Modelled{replies: map[api.Operation][]reply{}, withdrawn: map[string]bool{}, Complain: func(err error) { t.Error(err) }}
	all := Must(LoadFixtures())(t)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		for _, r := range all[name].replies {
			m.replies[r.called] = append(m.replies[r.called], r)
		}
	}
	cfg := sim.New(sim.Options{}).Config()
	cfg.APIOptions = append(cfg.APIOptions, HoldToPolicy(t), func(stack *middleware.Stack) error {
		return stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Fixtures", m.handle), middleware.After)
	})
	m.World, m.config = openWorld(t, cfg, change...), cfg
	return m
}

// NewLook starts a narrow look at one region, in which every kind is a crowd. It is for a test that asks a kind itself and not the Session.
func (m *Modelled) NewLook(region string) *kind.Look {
	m.T.Helper()
	access := &api.Access{Account: Must(m.Session.Accounts(m.T.Context()))(m.T)[0], Config: m.config}
	return kind.NewLook(m.T.Context(), access.Site(region), &kind.Focus{Subjects: kind.NewSubjects(0)})
}

// Add puts a test's own replies before the fixtures'. They are in a fixture's form, with each operation as package.Operation.
func (m *Modelled) Add(text string) {
	m.T.Helper()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range slices.Backward(Must(parseFixture([]byte(text), "", ""))(m.T).replies) {
		m.replies[r.called] = append([]reply{r}, m.replies[r.called]...)
	}
}

// Withdraw takes some kinds' fixtures out of the account. The name "" stands for what Add has added.
func (m *Modelled) Withdraw(kinds ...string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, name := range kinds {
		m.withdrawn[name] = true
	}
}

// Reinstate puts a kind's fixture back, as a restore does.
func (m *Modelled) Reinstate(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.withdrawn, name)
}

// Writes returns the writes that were sent, in order.
func (m *Modelled) Writes() []Written {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.writes)
}

// aboutTheCaller holds the calls that the simulator answers.
var aboutTheCaller = []string{"GetCallerIdentity", "ListAccountAliases", "DescribeRegions"}

func (m *Modelled) handle(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	middleware.InitializeOutput, middleware.Metadata, error,
) {
	called := api.OperationOf(in.Parameters)
	if slices.Contains(aboutTheCaller, called.Name) {
		return next.HandleInitialize(ctx, in)
	}
	if m.Tamper != nil {
		// A kind may share the input between calls, so the change is made in a deep copy.
		tampered := reflect.New(reflect.TypeOf(in.Parameters).Elem()).Interface()
		request, _ := json.Marshal(in.Parameters) // answer reports an input that JSON cannot hold
		if err := json.Unmarshal(request, tampered); err != nil {
			m.Complain(err)
		}
		m.Tamper(called, tampered)
		in.Parameters = tampered
	}
	out, err := m.answer(called, in.Parameters, api.RegionOf(ctx))
	if m.Alter != nil && err == nil {
		err = m.Alter(called, in.Parameters, out)
	}
	return middleware.InitializeOutput{Result: out}, middleware.Metadata{}, err
}

func (m *Modelled) answer(called api.Operation, in any, region string) (any, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	out := reflect.New(called.Output())
	request, err := json.Marshal(in)
	if err != nil || region != "us-east-1" && region != "global" {
		return out.Interface(), err
	}
	if !called.Reads() {
		m.writes = append(m.writes, Written{called.Name, string(request)})
	}
	answered, gone := false, false
	for _, r := range m.replies[called] {
		if !r.isFor(request) || !m.current(r) {
			gone = gone || r.only
			continue
		}
		body, _ := r.decode() // it was checked when it was loaded
		if m.withdrawn[r.file] {
			gone = gone || len(r.when) > 0 || !hasList(body.Elem())
			continue
		}
		if called.Reads() && !applyIDs(called, in, body) {
			gone = true
			continue
		}
		answered = true
		merge(out, body)
	}
	if called.Reads() {
		if err := applyFilters(called, in, out); err != nil {
			m.Complain(err)
			return nil, &smithy.GenericAPIError{Code: "InvalidParameterValue", Message: err.Error()}
		}
	}
	if gone && !answered {
		return nil, &smithy.GenericAPIError{Code: "NotFound", Message: "it has been deleted"}
	}
	return out.Interface(), nil
}

// current reports whether a reply applies, given the writes so far; see reply.after.
func (m *Modelled) current(r reply) bool {
	lastMade := func(r reply) int {
		if r.after == "" {
			return 0
		}
		i := slices.IndexFunc(m.writes, func(w Written) bool { return w.Name == r.after[strings.LastIndex(r.after, ".")+1:] })
		if i < 0 {
			return -1
		}
		return i + 1
	}
	return lastMade(r) >= 0 && !slices.ContainsFunc(m.replies[r.called], func(other reply) bool {
		return other.file == r.file && slices.Equal(other.when, r.when) && lastMade(other) > lastMade(r)
	})
}

// hasList reports whether a reply is a listing, which is empty rather than not found once its resources have gone.
func hasList(reply reflect.Value) bool {
	for field, value := range reply.Fields() {
		wrapped := strings.HasSuffix(field.Name, "List") && value.Kind() == reflect.Pointer && !value.IsNil()
		if field.IsExported() && (value.Kind() == reflect.Slice && value.Len() > 0 || wrapped) {
			return true
		}
	}
	return false
}
