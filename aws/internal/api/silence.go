package api

import (
	"context"
	"errors"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a service may stay silent after every other has finished answering.
	patience = 10 * time.Second
	// silentFor is how long a silent service's reads then fail at once, so that the next look does not wait again.
	silentFor = time.Minute
)

var errSilent = errors.New("the service did not answer, although the others did")

// health is what a site knows of one service.
type health struct {
	answered    atomic.Bool
	silentUntil atomic.Int64 // in Unix nanoseconds
}

func (s *Site) healthOf(service *Service) *health {
	known, ok := s.health.Load(service)
	if !ok {
		known, _ = s.health.LoadOrStore(service, &health{})
	}
	return known.(*health)
}

func (s *Site) heardFrom(service *Service) {
	s.healthOf(service).answered.Store(true)
	s.Account.lastReply.Store(time.Now().UnixNano())
}

// unlessSilent makes a call, but cancels a read from a service that has never answered once all other services have finished.
// That listing becomes a gap. A service that has answered before gets the full timeout.
func (s *Site) unlessSilent(ctx context.Context, called Operation, call func(context.Context) error) error {
	h := s.healthOf(called.Service())
	if !called.Reads() || h.answered.Load() {
		return call(ctx)
	}
	if time.Now().UnixNano() < h.silentUntil.Load() {
		return errSilent
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go s.watchSilence(ctx, h, cancel)
	err := call(ctx)
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		return errSilent
	}
	return err
}

func (s *Site) watchSilence(ctx context.Context, h *health, giveUp context.CancelCauseFunc) {
	for wait := patience; !h.answered.Load(); wait = time.Second {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		last := s.Account.lastReply.Load()
		if !h.answered.Load() && last != 0 && time.Since(time.Unix(0, last)) >= patience {
			h.silentUntil.Store(time.Now().Add(silentFor).UnixNano())
			giveUp(errSilent)
		}
	}
}
