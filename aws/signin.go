package aws

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws/internal/api"
)

const (
	dialTimeout = 5 * time.Second
	callTimeout = 60 * time.Second // for one attempt
	// helperTimeout is how long a credential_process may take, since it may wait for a person at a browser.
	helperTimeout = 5 * time.Minute
	// mfaSession is the longest session that every role allows. The SDK would ask for 15 minutes, and an MFA code works only once.
	mfaSession = time.Hour
)

// logins caches a login for each profile, so that changing region does not ask for another MFA code.
type logins struct {
	mu        sync.Mutex
	byProfile map[string]*login

	prompt sync.Mutex  // one question at a time
	quiet  atomic.Bool // prompts are no longer allowed
}

// login is one profile's configuration and credentials.
type login struct {
	profile string
	config  aws.Config
	region  string // the profile's own, if it has one

	role, mfa, helper, sso bool        // what its credential chain includes
	signedIn               atomic.Bool // it has had credentials once
}

// SignIn gets the credentials that need a person: an MFA code or a credential_process. The session never prompts afterwards,
// so call it before taking over the terminal. Any other problem is left for the first AWS call to report.
func (s *Session) SignIn(ctx context.Context) error {
	s.mu.Lock()
	opts := s.opts
	s.mu.Unlock()
	defer opts.logins.quiet.Store(true)
	if opts.Config != nil {
		return nil
	}
	for _, profile := range opts.profiles() {
		l, err := opts.logins.of(ctx, opts, profile)
		if err != nil || l.config.Region == "" || !l.mfa && !l.helper {
			continue
		}
		_, err = l.config.Credentials.Retrieve(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// of loads and caches a profile's configuration. It makes no AWS call.
func (all *logins) of(ctx context.Context, opts Options, profile string) (*login, error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	known := all.byProfile[profile]
	if known != nil {
		return known, nil
	}
	l := &login{profile: profile}
	err := l.load(ctx, opts, "")
	l.region = l.config.Region
	if err == nil && l.region == "" {
		// The client that assumes a role is built during loading, and needs a region by then.
		var home string
		home, err = opts.homeRegion("")
		if err != nil {
			return l, nil // not cached; connect reports the missing region
		}
		err = l.load(ctx, opts, home)
	}
	if err != nil {
		return nil, err
	}
	all.byProfile[profile] = l
	return l, nil
}

func (l *login) load(ctx context.Context, opts Options, region string) error {
	var detour detour
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithSharedConfigProfile(l.profile), config.WithRegion(region),
		config.WithHTTPClient(opts.httpClient()), config.WithLogger(logging.Nop{}),
		config.WithAPIOptions([]func(*middleware.Stack) error{detour.install}),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) { l.prepareRole(opts, o) }),
		config.WithProcessCredentialOptions(func(o *processcreds.Options) { o.Timeout, l.helper = helperTimeout, true }),
		config.WithWebIdentityRoleCredentialOptions(func(*stscreds.WebIdentityRoleOptions) { l.role = true }),
		config.WithSSOProviderOptions(func(*ssocreds.Options) { l.sso = true }),
	)
	var missing config.SharedConfigProfileNotExistError
	if errors.As(err, &missing) {
		return UsageError{fmt.Errorf("there is no AWS profile named %q; aws configure list-profiles shows those that exist", missing.Profile)}
	}
	if err != nil {
		return fmt.Errorf("reading the AWS configuration: %w", err)
	}
	if opts.Endpoint != "" {
		// The flag must win over every AWS_ENDPOINT_URL_* setting.
		cfg.BaseEndpoint, cfg.ConfigSources = &opts.Endpoint, nil
	}
	cfg.APIOptions = nil // the detour is only for the clients that get credentials
	detour.aim(cfg)
	cache, cached := cfg.Credentials.(*aws.CredentialsCache)
	if !cached {
		cache = aws.NewCredentialsCache(cfg.Credentials)
	}
	cfg.Credentials = plainErrors{cache, l}
	l.config = cfg
	return nil
}

func (o Options) httpClient() aws.HTTPClient {
	if o.client != nil {
		return o.client
	}
	return awshttp.NewBuildableClient().WithTimeout(callTimeout).
		WithDialerOptions(func(d *net.Dialer) { d.Timeout = dialTimeout }).
		WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = 1024, api.FanOut })
}

// prepareRole sets how a role is given its MFA code, if it needs one.
func (l *login) prepareRole(opts Options, role *stscreds.AssumeRoleOptions) {
	l.role = true
	if role.SerialNumber == nil {
		return
	}
	l.mfa = true
	role.Duration = max(role.Duration, mfaSession)
	device := *role.SerialNumber
	role.TokenProvider = func() (string, error) {
		opts.logins.prompt.Lock()
		defer opts.logins.prompt.Unlock()
		if opts.AskCode == nil || opts.logins.quiet.Load() || l.signedIn.Load() {
			return "", errNoCode
		}
		return opts.AskCode(device)
	}
}
