package sim

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
)

// Call is one attempt that reached the account; a retry is another.
type Call struct {
	Name     string // the SDK package (shortened for elb and elbv2) and the operation, such as "elbv2:DeleteListener"
	Region   string
	ID       string // the target of a modelled write, if it exists
	Write    bool
	Applied  bool   // the write was accepted, even if its reply was lost
	Code     string // the error code, "ConnectionError" for a lost reply, or empty
	Injected bool   // the error came from a fault or a rate limit, not from the state of the account
	Time     time.Time

	missing bool
}

func (c Call) service() string   { return c.Name[:strings.IndexByte(c.Name, ':')] }
func (c Call) operation() string { return c.Name[strings.IndexByte(c.Name, ':')+1:] }

func codeOf(err error) string {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.code
	}
	if err != nil {
		return "ConnectionError"
	}
	return ""
}

// OnCall runs observe after each attempt is answered, before the caller sees the reply. observe runs on the caller's goroutine with nothing
// locked, so it may change the account or cancel a context.
func (a *Account) OnCall(observe func(Call)) {
	defer a.lock()()
	a.onCall = append(a.onCall, observe)
}

// Calls returns every attempt so far, in order.
func (a *Account) Calls() []Call {
	defer a.lock()()
	return slices.Clone(a.calls)
}

// Writes returns every attempt to write, accepted or not.
func (a *Account) Writes() []Call {
	return where(a.Calls(), func(c Call) bool { return c.Write })
}

// Refusals returns the writes that AWS's rules refused. Not-found answers and injected faults do not count.
func (a *Account) Refusals() []Call {
	return where(a.Writes(), func(c Call) bool { return c.Code != "" && c.Code != "DryRunOperation" && !c.Injected && !c.missing })
}

// Alive returns the id of every resource and attachment that exists, even if it is being deleted. It leaves out associations with the
// default ACL and main table, apex NS and SOA records, default listener rules, security-group rules that name no other group, and what
// [Account.Unmodelled] made.
func (a *Account) Alive() map[string]bool {
	// If a.turn is locked, its holder runs the hooks. Waiting could deadlock, since the caller may itself be a hook.
	if a.turn.TryLock() {
		defer a.turn.Unlock()
		a.runHooks()
	}
	defer a.lock()()
	alive := map[string]bool{}
	for _, r := range a.byKey {
		if r.live() && !r.hidden {
			alive[r.id] = true
		}
	}
	return alive
}

// MadeBy runs build and returns the ids of the resources that it created.
func (a *Account) MadeBy(build func()) map[string]bool {
	before := a.Alive()
	build()
	made := a.Alive()
	maps.DeleteFunc(made, func(id string, _ bool) bool { return before[id] })
	return made
}

// Kind returns the kind name of an id that the account has or had.
func (a *Account) Kind(id string) string {
	defer a.lock()()
	return string(a.named(id).kind)
}

// ARN returns a resource's ARN, or "" for an attachment that has none.
func (a *Account) ARN(id string) string {
	defer a.lock()()
	return a.named(id).arn
}

// Parts returns the ids of the resources that are deleted with this one, such as an instance's root volume or a VPC's defaults.
func (a *Account) Parts(id string) []string {
	defer a.lock()()
	r := a.named(id)
	return idsOf(where(r.users, func(user *resource) bool { return user.isPartOf(r) && user.live() && !user.hidden }))
}
