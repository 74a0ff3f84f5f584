package kind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// NamesPrincipals links a resource to each role and user that its policies name as a principal, to allow or to deny.
// AWS stores principals by unique id, so the policy does not recognise a role that is re-created under the same name.
// documents may return nils. If a scan does not read the documents, declare Spec.Policy too.
func NamesPrincipals[T any](field string, documents func(T) []*string) Links[T] {
	return Links[T]{namingPrincipals(field, onItem(documents))}
}

func namingPrincipals(field string, documents func(item) []*string) []link {
	names := graph.Link{Relation: graph.Uses, Field: field, Why: "the policy of {a} names {b}", Weak: true,
		InUndo: graph.InUndo{ByIdentity: true}}
	return []link{{Shape{Link: names, Kinds: []ref.Kind{ref.IAMRole, ref.IAMUser}}, func(d *Draft, it item, s Shape) []graph.Link {
		named := val.Union(val.Flat(documents(it), policy.Named))
		return val.Flat(named, func(principal string) []graph.Link { return s.toPrincipal(principal, d.Account) })
	}}}
}

func (s Shape) toPrincipal(principal, account string) []graph.Link {
	arn, _ := names.ParseARN(principal)
	sort, rest, _ := strings.Cut(arn.Resource, "/")
	// A session's ARN leaves out the path of its role.
	role, _, _ := strings.Cut(rest, "/")
	switch {
	case sort == "role", strings.HasPrefix(principal, "AROA"):
		return s.To(ref.IAMRole, principal)
	case sort == "user", strings.HasPrefix(principal, "AIDA"):
		return s.To(ref.IAMUser, principal)
	case sort == "assumed-role" && arn.Account == account:
		return s.To(ref.IAMRole, role)
	}
	return nil
}

// WithPolicy is Make for a call that carries a policy. AWS shows a deleted principal as its unique id, and rejects a policy that has
// such an id. So a rejected policy is sent again without its deleted principals.
func WithPolicy[T, C, I, O, Opt any](
	m api.Method[C, I, O, Opt], document func(*Job, T) *string, input func(j *Job, item T, document *string) *I,
	store func(*T, *O),
) Write[T] {
	with := func(change func(*string) *string) []write {
		return Make(m, func(j *Job, it T) *I { return input(j, it, change(document(j, it))) }, store).all
	}
	namesDeleted := func(j *Job, it item) bool {
		sent := document(j, *it.(*T))
		return val.Str(policy.WithoutDeleted(sent)) != val.Str(sent)
	}
	return Write[T]{orElse(with(func(same *string) *string { return same })[0], with(policy.WithoutDeleted)[0], namesDeleted)}
}

func orElse(first, second write, helps func(*Job, item) bool) []write {
	return []write{{calls: first.calls, run: func(j *Job, it item) error {
		err := first.run(j, it)
		if errors.Is(err, graph.ErrUnready) && helps(j, it) {
			return second.run(j, it)
		}
		return err
	}}}
}

// PutPolicy is WithPolicy for a call that only puts the policy. It is skipped if there is none.
func PutPolicy[T, C, I, O, Opt any](
	m api.Method[C, I, O, Opt], document func(T) *string, input func(item T, document *string) *I,
) Write[T] {
	return WithPolicy(m, func(_ *Job, it T) *string { return document(it) }, func(_ *Job, it T, document *string) *I {
		if val.Str(document) == "" {
			return nil
		}
		return input(it, document)
	}, nil)
}

// IfForgotten repairs the policy of a resource that AWS recovers, such as a key: that policy no longer recognises deleted roles and users.
// read fetches the policy. put writes the old one back, if undos have restored all those principals and nobody has edited the policy.
func IfForgotten[T any](read Detail[T], document func(T) *string, put Write[T]) Write[T] {
	run := func(j *Job, was item) error {
		now := *was.(*T)
		before := document(now)
		if before == nil {
			return nil
		}
		err := Read(NewLook(j.Ctx, j.Site, nil), read, &now)
		if err != nil {
			return err
		}
		// A role that someone else has created under the same name must not gain access.
		stillGone := func(id string) bool { return j.Respell(id) == id }
		if !policy.Forgot(before, document(now)) || slices.ContainsFunc(policy.Lost(before, document(now)), stillGone) {
			return nil
		}
		return put.all[0].run(j, was)
	}
	return Write[T]{[]write{{calls: slices.Concat(read.all[0].calls, put.all[0].calls), run: run}}}
}

// OrShut is for a policy that is put on a resource already in service. If AWS rejects the policy, shut puts one that lets nobody in.
// The write still fails, so the next undo tries again.
func OrShut[T any](put, shut Write[T]) Write[T] { return Write[T]{orShut(put.all[0], shut.all[0])} }

func orShut(put, shut write) []write {
	return []write{{calls: slices.Concat(put.calls, shut.calls), run: func(j *Job, it item) error {
		refusal := put.run(j, it)
		if refusal == nil || errors.Is(refusal, graph.ErrDenied) || shut.run(j, it) != nil || j.idle {
			return refusal
		}
		return fmt.Errorf("its policy was refused, so one that lets nobody in stands in its place: %w", refusal)
	}}}
}
