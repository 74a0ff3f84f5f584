// Package aws scans accounts into the model's terms, and carries out a plan's writes. It and the packages
// beneath it are the only importers of the AWS SDK. The kinds are in internal/kinds, a package for each service.
package aws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// AllRegions, as a region, means every one that the account has enabled.
const AllRegions = "all"

// Options says which accounts a session covers.
type Options struct {
	Profiles []string // none means the default credential chain
	Regions  []string // none means the profile's own
	Also     []string // regions to add, such as the one in an ARN
	Endpoint string

	// Org adds every account of the first profile's organisation, through OrgRole or else DefaultOrgRole.
	Org     bool
	OrgRole string

	Generic Generic

	ReadOnly         bool
	ReadOnlyAccounts []string
	// Unattended means that a run follows its review with no wait for a person. Its first look then reuses what the review's narrow
	// look has read of bystanders.
	Unattended bool
	// AlwaysCrowded makes a narrow look take its shortcuts however few the resources are, so that a small account tests them.
	AlwaysCrowded bool

	// Config replaces the credential chain and the network, as the simulator does.
	Config *aws.Config
	Demo   bool
	// Debug receives a line for each call.
	Debug io.Writer
	// AskCode asks the operator for the code of an MFA device. If it is nil, a role that needs one cannot be assumed.
	AskCode func(device string) (string, error)

	logins *logins
	client aws.HTTPClient // replaces only the network; credentials load as usual
}

// Session is the accounts that unsnarl is pointed at. It is a graph.Cloud.
type Session struct {
	mu       sync.Mutex
	opts     Options
	accounts []*account                    // nil until the first call
	answers  kind.Memory                   // of vetting; a new scan asks again
	justRead atomic.Pointer[kind.Subjects] // see Options.Unattended
}

// Open makes a session. It calls nothing until it is used.
func Open(_ context.Context, opts Options) (*Session, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	opts.logins = &logins{byProfile: map[string]*login{}}
	return &Session{opts: opts}, nil
}

func (s *Session) connect(ctx context.Context) ([]*account, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.accounts == nil {
		s.accounts, err = connectAll(ctx, s.opts)
	}
	return s.accounts, err
}

func connectAll(ctx context.Context, opts Options) ([]*account, error) {
	profiles := opts.profiles()
	all := make([]*account, len(profiles))
	var group errgroup.Group
	for i, profile := range profiles {
		group.Go(func() (err error) {
			all[i], err = connect(ctx, opts, profile)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	// Two profiles of one account are one account, with the regions of both.
	var distinct []*account
	for _, a := range all {
		i := slices.IndexFunc(distinct, func(known *account) bool { return known.ID == a.ID })
		if i < 0 {
			distinct = append(distinct, a)
			continue
		}
		distinct[i].Regions = val.Union(distinct[i].Regions, a.Regions)
		distinct[i].Callers = append(distinct[i].Callers, a.Callers...)
	}
	if opts.Org {
		return withOrganisation(ctx, opts, distinct)
	}
	return distinct, nil
}

// whyReadOnly says why nothing may be written in an account, or returns "".
func (o Options) whyReadOnly(id string) string {
	switch {
	case o.ReadOnly:
		return "--read-only is set"
	case slices.Contains(o.ReadOnlyAccounts, id):
		return "the config marks account " + id + " as read-only"
	}
	return ""
}

// Accounts says who the caller is.
func (s *Session) Accounts(ctx context.Context) ([]graph.Account, error) {
	accounts, err := s.connect(ctx)
	var all []graph.Account
	for _, a := range accounts {
		all = append(all, a.Account)
	}
	return all, err
}

// Switch changes what the next scan covers. A nil argument keeps the current value. On an error the session is unchanged.
func (s *Session) Switch(ctx context.Context, profiles, regions []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	opts := s.opts
	if profiles != nil {
		opts.Profiles = profiles
	}
	if regions != nil {
		opts.Regions, opts.Also = regions, nil
	}
	if err := opts.validate(); err != nil {
		return err
	}
	accounts, err := connectAll(ctx, opts)
	if err == nil {
		s.opts, s.accounts = opts, accounts
	}
	return err
}

// Places returns the profiles and the enabled regions that Switch accepts.
func (s *Session) Places(ctx context.Context) (profiles, regions []string, err error) {
	accounts, err := s.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	if !accounts[0].simulated {
		profiles = knownProfiles()
	}
	regions, err = accounts[0].enabledRegions(ctx)
	return profiles, regions, err
}

func (s *Session) account(ctx context.Context, id string) (*account, error) {
	accounts, err := s.connect(ctx)
	if err != nil {
		return nil, err
	}
	for _, a := range accounts {
		if a.ID == id || id == "" {
			return a, nil
		}
	}
	return nil, fmt.Errorf("%w: it is for account %s, and the credentials are for %s", ErrWrongAccount, text.Clean(id), accounts[0].ID)
}

// ErrWrongAccount means that a plan or a resource belongs to an account outside the session.
var ErrWrongAccount = errors.New("this is another account")
