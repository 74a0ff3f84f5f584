package aws

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/smithy-go/middleware"

	"unsnarl/graph"
)

// site is one region of one account, or its global services.
type site struct {
	*account
	region string
	config aws.Config
	pace   pacer

	clients sync.Map // by the client's type
}

func (a *account) site(region string) *site {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.sites[region] == nil {
		s := &site{account: a, region: region, config: a.config.Copy()}
		// The SDK finds a global service's home from any region of the partition.
		if region != graph.Global {
			s.config.Region = region
		}
		s.config.Retryer, s.config.RetryMaxAttempts = newRetryer, 0
		s.config.APIOptions = append(slices.Clip(s.config.APIOptions), s.install)
		a.sites[region] = s
	}
	return a.sites[region]
}

// install puts the gate and the pacer beneath every client.
func (s *site) install(stack *middleware.Stack) error {
	var called operation
	err := stack.Initialize.Add(middleware.InitializeMiddlewareFunc("Gate",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			called = operationOf(reflect.TypeOf(in.Parameters).Elem())
			if err := s.admit(ctx, called); err != nil {
				return middleware.InitializeOutput{}, middleware.Metadata{}, err
			}
			return next.HandleInitialize(ctx, in)
		}), middleware.Before)
	if err != nil {
		return err
	}
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("Pace",
		func(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (out middleware.FinalizeOutput, metadata middleware.Metadata, err error) {
			err = s.pace.do(ctx, called, func() error {
				began := time.Now()
				out, metadata, err = next.HandleFinalize(ctx, in)
				s.debug.note(s.region, called, began, err)
				return err
			})
			return out, metadata, err
		}), "Retry", middleware.After)
}

// admit is the one place that decides whether a write may be sent. It must be
// for a step of a confirmed plan, in this account, and one that its kind declares.
func (s *site) admit(ctx context.Context, called operation) error {
	if called.reads() {
		return nil
	}
	w, permitted := graph.Permitted(ctx)
	switch {
	case s.ReadOnly != "":
		return fmt.Errorf("%s was not sent: %s", called.action, s.ReadOnly)
	case !permitted || w.Resource.Account != s.ID || w.Resource.Region != s.region:
		return fmt.Errorf("%s was not sent: it is no step of a confirmed plan", called.action)
	}
	if k := registry[w.Resource.Kind]; k == nil || !slices.Contains(k.writes(w.Action), called.action) {
		return fmt.Errorf("%s was not sent: it is not how to %s a %s", called.action, w.Action, w.Resource.Kind)
	}
	return nil
}

func (o operation) reads() bool {
	return slices.ContainsFunc([]string{"Describe", "List", "Get", "Lookup"}, func(verb string) bool { return strings.HasPrefix(o.name, verb) })
}

// debugLog writes a line for each attempt. It holds no request or reply, so no secrets.
type debugLog struct {
	mu  sync.Mutex
	out io.Writer
}

func newDebugLog(out io.Writer) *debugLog {
	if out == nil {
		return nil
	}
	return &debugLog{out: out}
}

func (d *debugLog) note(region string, called operation, began time.Time, err error) {
	if d == nil {
		return
	}
	result := "ok"
	if err != nil {
		result = classify(called, err).Error()
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// A full disk must not stop a run for the sake of its debug log.
	_, _ = fmt.Fprintf(d.out, "%s %s %s:%s %dms %s\n", began.UTC().Format("2006-01-02T15:04:05.000Z"), region, called.service.cli, called.name, time.Since(began).Milliseconds(), result)
}
