package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	"github.com/aws/aws-sdk-go-v2/service/organizations/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// DefaultOrgRole is the role that Organizations puts into each account that it creates.
const DefaultOrgRole = "OrganizationAccountAccessRole"

const (
	sessionName = "unsnarl"
	// A role that is assumed from a role lasts an hour at most, and a scan may take longer, so the session is renewed before it expires.
	memberSession, renewBefore = time.Hour, 5 * time.Minute
)

var _ = api.Register(api.Service{IAM: "organizations", CLI: "organizations", Calls: api.Limit{Burst: 12, Refill: 8}},
	organizations.NewFromConfig)

var listAccounts = api.For((*organizations.Client).ListAccounts)

// withOrganisation adds every active account of the first account's organisation. An account that refuses the role becomes a gap.
func withOrganisation(ctx context.Context, opts Options, known []*account) ([]*account, error) {
	home := known[0]
	members, err := home.listMembers(ctx)
	if err != nil {
		return nil, err
	}
	members = val.Where(members, func(m types.Account) bool {
		return !slices.ContainsFunc(known, func(a *account) bool { return a.ID == val.Str(m.Id) })
	})
	type attempt struct {
		*account
		err error
	}
	attempts, _ := api.Gather(members, func(m types.Account) ([]attempt, error) { // each error is that account's gap
		a, err := home.enter(ctx, opts, m)
		return []attempt{{a, err}}, nil
	})
	for _, tried := range attempts {
		if tried.err == nil {
			known = append(known, tried.account)
			continue
		}
		home.refused = append(home.refused, graph.Gap{Account: tried.ID, Region: graph.Global, Kind: graph.WholeAccount,
			Error: tried.err.Error(), Action: "sts:AssumeRole"})
	}
	return known, context.Cause(ctx)
}

func (a *account) listMembers(ctx context.Context) ([]types.Account, error) {
	var all []types.Account
	err := api.Pages(ctx, a.Site(graph.Global), (*organizations.Client).ListAccounts, &organizations.ListAccountsInput{},
		func(out *organizations.ListAccountsOutput) bool {
			all = append(all, out.Accounts...)
			return true
		})
	var failure *api.Error
	switch {
	case errors.As(err, &failure) && failure.Code == "AWSOrganizationsNotInUseException", err == nil && len(all) == 0:
		return nil, fmt.Errorf("account %s is in no organisation; run without --org, or give a --profile for each account", a.ID)
	case errors.Is(err, graph.ErrDenied):
		return nil, fmt.Errorf("account %s may not list its organisation: --org needs %s, in the management account or a delegated administrator",
			a.ID, listAccounts.Action())
	case err != nil:
		return nil, fmt.Errorf("listing the organisation's accounts: %w", a.explain(err))
	}
	// State replaces Status, which older endpoints still send.
	return val.Where(all, func(m types.Account) bool { return cmp.Or(string(m.State), string(m.Status)) == "ACTIVE" }), nil
}

// enter assumes the organisation's role in a member account. On an error, the account returned is good only for its id.
func (a *account) enter(ctx context.Context, opts Options, m types.Account) (*account, error) {
	role := cmp.Or(opts.OrgRole, DefaultOrgRole)
	member := &account{simulated: a.simulated, generic: a.generic}
	member.Assumed = true
	member.Account = graph.Account{ID: val.Str(m.Id), Alias: val.Str(m.Name), Partition: a.Partition, Profile: a.Profile,
		Regions: a.Regions, AllRegions: a.AllRegions, Demo: a.Demo, ReadOnly: opts.whyReadOnly(val.Str(m.Id))}
	member.Caller = fmt.Sprintf("arn:%s:sts::%s:assumed-role/%s/%s", a.Partition, member.ID, val.Tail(role, "/"), sessionName)
	member.Callers, member.Debug, member.Declares = []string{member.Caller}, a.Debug, a.Declares

	provider := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(a.Config),
		fmt.Sprintf("arn:%s:iam::%s:role/%s", a.Partition, member.ID, role),
		func(o *stscreds.AssumeRoleOptions) { o.RoleSessionName, o.Duration = sessionName, memberSession })
	member.Config = a.Config.Copy()
	member.Config.Credentials = aws.NewCredentialsCache(provider, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewBefore })
	_, err := member.Config.Credentials.Retrieve(ctx)
	var refusal smithy.APIError
	if errors.As(err, &refusal) {
		return member, fmt.Errorf("account %s refused the role %s (%s); --org-role names another", member.ID, role, refusal.ErrorCode())
	}
	if err != nil {
		return member, fmt.Errorf("the role %s could not be assumed in account %s", role, member.ID)
	}
	if member.AllRegions {
		member.Regions, err = member.enabledRegions(ctx)
	}
	return member, err
}
