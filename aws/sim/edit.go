package sim

import (
	"fmt"
	"maps"
	"time"
)

// named finds a resource of any kind by id or ARN. Where two kinds share a name, the newer resource wins.
func (a *Account) named(id string) *resource {
	var found *resource
	for _, r := range a.byKey {
		if (r.id == id || r.arn == id) && (found == nil || r.serial > found.serial) {
			found = r
		}
	}
	if found == nil || id == "" {
		panic(fmt.Sprintf("sim: the account has no %q; pass an id that a builder returned", id))
	}
	return found
}

// isPartOf also counts a load balancer's interfaces, which have no parent because they outlive it.
func (r *resource) isPartOf(whole *resource) bool {
	return r.parent == whole || r.kind == kInterface && (whole.kind == kBalancer || whole.kind == kClassic)
}

func (r *resource) withParts(visit func(*resource)) {
	visit(r)
	for _, user := range r.users {
		if user.isPartOf(r) {
			user.withParts(visit)
		}
	}
}

// Tag adds tags to a resource and returns its id.
func (a *Account) Tag(id string, tags Tags) string {
	defer a.lock()()
	r := a.named(id)
	r.tags = merged(r.tags, tags)
	return id
}

// Protect turns on the deletion protection of an instance, a load balancer or a log group, and returns its id.
func (a *Account) Protect(id string) string {
	defer a.lock()()
	a.must(id, kInstance, kBalancer, kLogGroup).protected = true
	return id
}

// ShareFrom gives a resource and its parts to another account. They stay listed, but writes answer not-found.
func (a *Account) ShareFrom(id, account string) {
	defer a.lock()()
	a.named(id).withParts(func(r *resource) { r.owner = account })
}

// SetAge sets how long ago a resource and its parts were created.
func (a *Account) SetAge(id string, age time.Duration) {
	defer a.lock()()
	a.named(id).withParts(func(r *resource) { r.created = a.now.Add(-age) })
}

// Remove makes a resource and its parts vanish at once, whatever depends on them.
func (a *Account) Remove(id string) {
	defer a.lock()()
	a.named(id).withParts(a.remove)
}

func merged(sets ...Tags) Tags {
	all := Tags{}
	for _, tags := range sets {
		maps.Copy(all, tags)
	}
	return all
}
