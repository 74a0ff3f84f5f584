package iam

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
)

// effect is what a policy does to its holder. An undo puts policies back in this order, so that nothing is allowed before it is denied.
type effect int

const (
	onlyDenies effect = iota + 1
	mayDeny
	onlyAllows
)

func effectOf(document *string) effect {
	switch {
	case !policy.MayDeny(document):
		return onlyAllows
	case len(policy.Denies(document)) > 0 && len(policy.Allows(document)) == 0:
		return onlyDenies
	}
	return mayDeny
}

// holder names whose policies a call is about. One of its fields is set.
type holder struct{ RoleName, UserName, GroupName *string }

// inlinePolicy has the fields of the calls that put and delete one, whoever holds it.
type inlinePolicy struct {
	holder
	types.PolicyDetail
}

// inlinePolicies returns a holder's policies, those that deny first.
func inlinePolicies(of holder, all []types.PolicyDetail) []inlinePolicy {
	inline := val.Map(plainPolicies(all), func(p types.PolicyDetail) inlinePolicy { return inlinePolicy{of, p} })
	slices.SortStableFunc(inline, func(a, b inlinePolicy) int { return int(effectOf(a.PolicyDocument) - effectOf(b.PolicyDocument)) })
	return inline
}

func anyDenies(inline []types.PolicyDetail) bool {
	return slices.ContainsFunc(inline, func(p types.PolicyDetail) bool { return policy.MayDeny(p.PolicyDocument) })
}

// deleteInline takes the denies last, so that a delete which stops halfway has not widened what the others allow.
func deleteInline[T, In, Out any](remove api.Method[iam.Client, In, Out, iam.Options], inline func(T) []inlinePolicy) kind.Write[T] {
	return kind.DoEach(remove, func(item T) []In {
		inputs := recastAll[In](inline(item))
		slices.Reverse(inputs)
		return inputs
	})
}

func putInline[T, In, Out any](put api.Method[iam.Client, In, Out, iam.Options], inline func(T) []inlinePolicy) kind.Write[T] {
	return kind.DoEach(put, func(item T) []In { return recastAll[In](inline(item)) })
}

// putMissingInline mends half a delete. A policy that is there may have been edited since, and is left as it is.
func putMissingInline[T, ListIn, ListOut, In, Out any](
	list api.Method[iam.Client, ListIn, ListOut, iam.Options], put api.Method[iam.Client, In, Out, iam.Options],
	inline func(T) []inlinePolicy,
) kind.Write[T] {
	run := func(j *kind.Job, item *T) error {
		missing := inline(*item)
		if len(missing) == 0 {
			return nil
		}
		err := api.Pages(j.Ctx, j.Site, list, val.Recast[ListIn](missing[0].holder), func(out *ListOut) bool {
			there := val.Recast[struct{ PolicyNames []string }](out).PolicyNames
			missing = val.Where(missing, func(p inlinePolicy) bool { return !slices.Contains(there, val.Str(p.PolicyName)) })
			return true
		})
		for i := 0; i < len(missing) && err == nil; i++ {
			_, err = api.Call(j.Ctx, j.Site, put, val.Recast[In](missing[i]))
		}
		return err
	}
	return kind.NewWrite(run, nil, api.For(list), api.For(put))
}
