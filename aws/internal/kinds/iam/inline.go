package iam

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// effect says whether a policy denies or allows. An undo restores policies in this order, so that every Deny is back before any Allow.
type effect int

const (
	onlyDenies effect = graph.FirstRank + iota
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

// holder is the role, user or group whose policies a call is about. Exactly one field is set.
type holder struct{ RoleName, UserName, GroupName *string }

// inlinePolicy has the fields needed to put or delete an inline policy of a role, a user or a group.
type inlinePolicy struct {
	holder
	types.PolicyDetail
}

// inlinePolicies returns a holder's inline policies, with the policies that deny first.
func inlinePolicies(of holder, all []types.PolicyDetail) []inlinePolicy {
	inline := val.Map(plainPolicies(all), func(p types.PolicyDetail) inlinePolicy { return inlinePolicy{of, p} })
	slices.SortStableFunc(inline, func(a, b inlinePolicy) int { return int(effectOf(a.PolicyDocument) - effectOf(b.PolicyDocument)) })
	return inline
}

func anyDenies(inline []types.PolicyDetail) bool {
	return slices.ContainsFunc(inline, func(p types.PolicyDetail) bool { return policy.MayDeny(p.PolicyDocument) })
}

// deleteInline deletes the policies that deny last, so that an interrupted delete never widens the holder's access.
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

// putMissingInline puts back the inline policies that a half-finished delete removed. Existing policies may have been edited, and stay.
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
