package sim

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	ec2 "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	r53 "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// Tags are a resource's tags.
type Tags = map[string]string

type key struct {
	kind kind
	id   string
}

// resource is a row of any kind. Links are followed by kind: a subnet's VPC is subnet.one(kVPC).
type resource struct {
	kind          kind
	id, arn, name string
	serial        int
	owner         string
	tags          Tags
	created       time.Time
	removed       time.Time

	parent      *resource // this resource is deleted with its parent
	peer        *resource // a rule's other group, a table's route target
	uses, users []*resource

	state     string
	ended     bool // terminated, deleted, INACTIVE or STOPPED, and still listed
	builtin   bool // made by AWS with its parent: the default group, the apex records
	hidden    bool // not a resource in its own right, so left out of Alive
	called    bool // created by an SDK call, not by a builder or a delayed change
	protected bool
	disabled  bool // a distribution is disabled
	noStop    bool // an instance's disableApiStop

	class     string // instance, volume, interface, load balancer or target type; key algorithm; rule direction
	address   string // CIDR block, private IP, DNS name, or the ARN or URL that it sends to
	publicIP  string
	zone      string
	note      string // description
	requester string // the service that owns an interface
	role      string // the ARN of the role that it runs under
	trust     string // a role's trust policy, if not the default
	reserved  *int32 // a function's reserved concurrency
	protocol  string
	port      int32
	size      int32 // GiB, desired tasks, revision, priority, device index or refills left
	comeback  *time.Duration
	load      load
	record    *r53.ResourceRecordSet
	checks    []elbv2.Action        // a listener's or rule's actions other than forward
	entries   []ec2.NetworkAclEntry // an ACL's entries, without the default denies
	variables map[string]string     // a task definition's or a function's environment
}

// view is the state of the call that is being answered.
type view struct {
	region  string // empty for builders
	away    bool   // the call went to another region, which is empty
	stale   bool
	touched *resource // the target of a write
}

// add stores r, and links it to its parent and to the resources that it uses.
func (a *Account) add(r *resource, tags Tags, uses ...*resource) *resource {
	a.serial++
	r.serial, r.owner, r.tags, r.created = a.serial, a.opts.AccountID, maps.Clone(tags), a.now
	if r.called = a.view.region != ""; !r.called {
		r.created = a.now.Add(-day)
	}
	if info := kinds[r.kind]; r.id == "" && info.prefix != "" {
		r.id = info.prefix + "-0" + a.hex(16)
		if info.arnType != "" {
			r.arn = a.arn("ec2", info.arnType+"/"+r.id)
		}
	}
	if r.id == "" {
		r.id = r.arn
	}
	r.link(r.parent, r.peer)
	r.link(uses...)
	if old := a.byKey[key{r.kind, r.id}]; old != nil && old.live() {
		panic(fmt.Sprintf("sim: there is already a %s %s; choose another name", r.kind, r.id))
	}
	a.byKind[r.kind] = append(a.byKind[r.kind], r)
	a.byKey[key{r.kind, r.id}] = r
	return r
}

func (r *resource) link(uses ...*resource) {
	for _, used := range uses {
		if used != nil && !slices.Contains(r.uses, used) {
			r.uses, used.users = append(r.uses, used), append(used.users, r)
		}
	}
}

func (r *resource) unlink(used *resource) {
	r.uses = where(r.uses, func(other *resource) bool { return other != used })
	used.users = where(used.users, func(other *resource) bool { return other != r })
}

func (r *resource) live() bool { return r != nil && r.removed.IsZero() && !r.ended }

// many returns the resources of kind k that r refers to, even deleted ones: AWS leaves such references dangling.
func (r *resource) many(k kind) []*resource { return ofKind(r.uses, k) }

func (r *resource) one(k kind) *resource {
	for _, used := range r.uses {
		if used.kind == k {
			return used
		}
	}
	return nil
}

// ref returns a pointer to r's id, or nil if r is nil.
func (r *resource) ref() *string {
	if r == nil {
		return nil
	}
	return new(r.id)
}

// remove takes r and its parts out of every listing.
func (a *Account) remove(r *resource) {
	if r.removed.IsZero() {
		r.removed = a.now
		a.removeParts(r)
	}
}

// end leaves r listed in a final state.
func (a *Account) end(r *resource, state string) {
	r.state, r.ended = state, true
	a.removeParts(r)
}

func (a *Account) removeParts(r *resource) {
	for _, user := range r.users {
		if user.parent == r {
			a.remove(user)
		}
	}
}

func (a *Account) listed(r *resource) bool {
	if r == nil || a.view.away && !kinds[r.kind].global {
		return false
	}
	return r.removed.IsZero() || a.view.stale && a.now.Sub(r.removed) < a.paced(staleWindow) && a.byKey[key{r.kind, r.id}] == r
}

func (a *Account) all(k kind) []*resource { return where(a.byKind[k], a.listed) }

// users returns the resources of kind k that refer to r and have not ended.
func (a *Account) users(r *resource, k kind) []*resource {
	return where(r.users, func(user *resource) bool { return user.kind == k && !user.ended && a.listed(user) })
}

func (a *Account) usedBy(r *resource, ks ...kind) bool {
	return slices.ContainsFunc(r.users, func(user *resource) bool {
		return user.live() && user.parent != r && slices.Contains(ks, user.kind)
	})
}

// find returns the resource with a caller's id, or AWS's not-found error.
func (a *Account) find(k kind, id *string) (*resource, error) {
	if r := a.byKey[key{k, text(id)}]; a.listed(r) {
		return r, nil
	}
	return nil, notFound(k, text(id))
}

// findAll fails the whole batch for one missing id, and returns everything for no ids.
func (a *Account) findAll(k kind, ids []string) ([]*resource, error) {
	if len(ids) == 0 {
		return a.all(k), nil
	}
	rows := make([]*resource, len(ids))
	for i := range ids {
		var err error
		if rows[i], err = a.find(k, &ids[i]); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// change runs a write on one resource. A resource shared by another account answers not-found.
func (a *Account) change(k kind, id *string, write func(*resource) error) error {
	r, err := a.find(k, id)
	if err != nil {
		return err
	}
	a.view.touched = r
	if r.owner != a.opts.AccountID {
		return notFound(k, r.id)
	}
	return write(r)
}

// destroy removes a resource, unless refuse returns an error. refuse may be nil.
func (a *Account) destroy(k kind, id *string, refuse func(*resource) error) error {
	return a.change(k, id, func(r *resource) error {
		if refuse != nil {
			if err := refuse(r); err != nil {
				return err
			}
		}
		a.remove(r)
		return nil
	})
}

// must resolves an id passed to a builder, and panics if it is unknown. It returns nil for "".
func (a *Account) must(id string, ks ...kind) *resource {
	if id == "" {
		return nil
	}
	for _, k := range ks {
		if r := a.byKey[key{k, id}]; r != nil {
			return r
		}
	}
	panic(fmt.Sprintf("sim: %q is none of %v; pass an id that a builder returned", id, ks))
}

func (a *Account) mustAll(ids []string, ks ...kind) []*resource {
	return each(where(ids, func(id string) bool { return id != "" }), func(id string) *resource { return a.must(id, ks...) })
}

// page cuts one page from rows, which are in order of creation. The token names the last row served, so that
// deleting between pages skips nothing.
func (a *Account) page(rows []*resource, token *string) ([]*resource, *string) {
	last, _ := strconv.Atoi(text(token))
	for len(rows) > 0 && rows[0].serial <= last {
		rows = rows[1:]
	}
	if len(rows) <= a.opts.PageSize {
		return rows, nil
	}
	rows = rows[:a.opts.PageSize]
	return rows, new(strconv.Itoa(rows[len(rows)-1].serial))
}

func inOrder(rows []*resource) []*resource {
	slices.SortFunc(rows, func(x, y *resource) int { return x.serial - y.serial })
	return rows
}

func each[T, U any](rows []T, convert func(T) U) []U {
	var out []U
	for _, row := range rows {
		out = append(out, convert(row))
	}
	return out
}

func where[T any](rows []T, keep func(T) bool) []T {
	var out []T
	for _, row := range rows {
		if keep(row) {
			out = append(out, row)
		}
	}
	return out
}

func ofKind(rows []*resource, k kind) []*resource {
	return where(rows, func(r *resource) bool { return r.kind == k })
}

func idsOf(rows []*resource) []string { return each(rows, func(r *resource) string { return r.id }) }

// pairs renders tags, sorted by key, as one service's tag type.
func pairs[T any](tags Tags, pair func(key, value *string) T) []T {
	if len(tags) == 0 {
		return nil
	}
	return each(slices.Sorted(maps.Keys(tags)), func(k string) T { return pair(&k, new(tags[k])) })
}

func text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}

func isSet(b *bool) bool { return b != nil && *b }
