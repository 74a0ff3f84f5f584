package graph

import "time"

// Load is what one resource costs against one of AWS's rate limits. Several kinds may share a limit, as all of IAM's do.
type Load struct {
	// Limit names it, as in "logs:DeleteLogGroup". Each region has its own. It allows Burst calls at once, and then Rate a second.
	Limit string  `json:"limit"`
	Rate  float64 `json:"rate"`
	Burst float64 `json:"burst"`

	Look  float64 `json:"calls"` // with which a run checks the resource against its review
	Write float64 `json:"-"`     // the calls of its last look, its delete and its poll
	Most  int     `json:"-"`     // if it is not 0, the calls are made only while a region has no more of the kind
}

// RunLoads returns what a run spends on the resource.
func (n *Node) RunLoads() []Load {
	if n.Loads != nil {
		return n.Loads
	}
	return n.Info.Loads
}

// Takes returns how long some calls take, once the burst is spent.
func (l Load) Takes(calls float64) time.Duration {
	return time.Duration(calls / l.Rate * float64(time.Second))
}

// Meter follows how much of some rate limits has been spent. It holds the time at which each will be full again.
type Meter map[meterKey]time.Duration

type meterKey struct{ region, limit string }

// Spend makes some calls no sooner than a time, and returns when the last of them can be made.
func (m Meter) Spend(region string, l Load, calls float64, from time.Duration) time.Duration {
	if calls == 0 {
		return from
	}
	key := meterKey{region, l.Limit}
	m[key] = max(m[key], from) + l.Takes(calls)
	return max(from, m.Wait(region, l))
}

// Wait returns when the last call that was spent can be made.
func (m Meter) Wait(region string, l Load) time.Duration {
	return max(0, m[meterKey{region, l.Limit}]-l.Takes(l.Burst))
}

// RoundTrip is how long a call to AWS typically takes.
const RoundTrip = 80 * time.Millisecond

// MostWriters is how many writes a run makes at once, unless their kind takes them in batches.
const MostWriters = 16

// Crowd is the most resources of a kind in a region that a narrow look reads alike. Of more, it reads only what can matter.
const Crowd = 20

// FirstPortion is the most time that AWS's rate limits may add to a run's first look. What does not fit is checked while the run goes on.
const FirstPortion = 4 * time.Second

// Portion is the part of a plan that a run checks with one narrow look.
type Portion struct {
	Items   []Item
	Details Details
	// Planned holds every resource of the plan. The last look at each will read its tags.
	Planned map[Key]bool
	// Later means that writes are under way, so the look lets their calls go first.
	Later bool
}
