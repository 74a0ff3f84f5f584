package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"unsnarl/graph"
)

const (
	dialTimeout    = 5 * time.Second
	callTimeout    = 60 * time.Second // for one attempt
	connectTimeout = 15 * time.Second
)

// account is one set of credentials and the regions that it is scanned in.
type account struct {
	graph.Account
	callers   []string // the ARNs of every identity in use here
	config    aws.Config
	simulated bool
	debug     *debugLog

	mu    sync.Mutex
	sites map[string]*site
}

// UsageError is a mistake in how unsnarl was pointed at an account.
type UsageError struct{ error }

var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

func (o Options) validate() error {
	for _, region := range slices.Concat(o.Regions, o.Also) {
		if region != AllRegions && !regionName.MatchString(region) {
			return UsageError{fmt.Errorf("%q is not a region; give one such as us-east-1, or all", region)}
		}
	}
	if u, err := url.Parse(o.Endpoint); o.Endpoint != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		return UsageError{fmt.Errorf("--endpoint-url %q is not a URL; give one such as http://127.0.0.1:5000", o.Endpoint)}
	}
	return nil
}

func loadConfig(ctx context.Context, opts Options, profile string) (aws.Config, error) {
	if opts.Config != nil {
		return opts.Config.Copy(), nil
	}
	client := awshttp.NewBuildableClient().WithTimeout(callTimeout).
		WithDialerOptions(func(d *net.Dialer) { d.Timeout = dialTimeout }).
		WithTransportOptions(func(t *http.Transport) { t.MaxIdleConns, t.MaxIdleConnsPerHost = 1024, fanOut })
	cfg, err := config.LoadDefaultConfig(ctx, config.WithSharedConfigProfile(profile), config.WithHTTPClient(client), config.WithLogger(logging.Nop{}))
	if missing := (config.SharedConfigProfileNotExistError{}); errors.As(err, &missing) {
		return cfg, UsageError{fmt.Errorf("there is no AWS profile named %q; aws configure list-profiles shows those that exist", missing.Profile)}
	} else if err != nil {
		return cfg, fmt.Errorf("reading the AWS configuration: %w", err)
	}
	if opts.Endpoint != "" {
		// The flag must win over every AWS_ENDPOINT_URL_* setting.
		cfg.BaseEndpoint, cfg.ConfigSources = &opts.Endpoint, nil
	}
	return cfg, nil
}

func connect(ctx context.Context, opts Options, profile string) (*account, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	cfg, err := loadConfig(ctx, opts, profile)
	if err != nil {
		return nil, err
	}
	a := &account{config: cfg, simulated: opts.Config != nil, sites: map[string]*site{}, debug: newDebugLog(opts.Debug)}
	a.Profile, a.Demo = cmp.Or(profile, os.Getenv("AWS_PROFILE")), opts.Demo
	if a.simulated {
		a.Profile = ""
	} else if err := a.checkCredentials(ctx); err != nil {
		return nil, err
	}
	a.Regions = union(slices.DeleteFunc(slices.Clone(opts.Regions), func(r string) bool { return r == AllRegions }), nil)
	a.AllRegions = slices.Contains(opts.Regions, AllRegions)
	switch {
	case len(a.Regions) > 0:
		a.config.Region = a.Regions[0]
	case cfg.Region != "":
		a.Regions = []string{cfg.Region}
	case len(opts.Also) > 0:
		a.config.Region = opts.Also[0]
	case a.AllRegions:
		a.config.Region = "us-east-1"
	default:
		return nil, UsageError{errors.New("no region is set; give --region, set AWS_REGION, or add one to the profile")}
	}
	a.Regions = union(a.Regions, opts.Also)
	if err := a.identify(ctx); err != nil {
		return nil, err
	}
	switch {
	case opts.ReadOnly:
		a.ReadOnly = "--read-only is set"
	case slices.Contains(opts.ReadOnlyAccounts, a.ID):
		a.ReadOnly = "the config marks account " + a.ID + " as read-only"
	}
	return a, nil
}

func (a *account) checkCredentials(ctx context.Context) error {
	err := errors.New("no provider")
	if a.config.Credentials != nil {
		_, err = a.config.Credentials.Retrieve(ctx)
	}
	switch {
	case err == nil:
		return nil
	case strings.Contains(strings.ToLower(err.Error()), "sso"):
		return fmt.Errorf("the SSO login has expired or is missing; run: %s", strings.TrimSpace("aws sso login "+a.profileFlag()))
	case strings.Contains(err.Error(), "EC2 IMDS") || a.config.Credentials == nil:
		return errors.New("no AWS credentials were found; set AWS_PROFILE or run aws configure, or try unsnarl --demo, which needs none")
	}
	return fmt.Errorf("the AWS credentials could not be loaded (unsnarl --demo needs none): %s", graph.Clean(err.Error()))
}

func (a *account) profileFlag() string {
	if a.Profile == "" {
		return ""
	}
	return "--profile " + graph.Quote(graph.Clean(a.Profile))
}

var (
	getIdentity = api((*sts.Client).GetCallerIdentity)
	listAliases = api((*iam.Client).ListAccountAliases)
	listRegions = api((*ec2.Client).DescribeRegions)
)

// identify finds out whose the credentials are, in one round trip.
func (a *account) identify(ctx context.Context) error {
	home := a.site(a.config.Region)
	var extras sync.WaitGroup
	var regionsErr error
	extras.Go(func() {
		// The alias is only a courtesy, so neither its absence nor its slowness matters.
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		if out, err := listAliases.call(ctx, home, &iam.ListAccountAliasesInput{}); err == nil && len(out.AccountAliases) > 0 {
			a.Alias = out.AccountAliases[0]
		}
	})
	if a.AllRegions {
		extras.Go(func() { a.Regions, regionsErr = a.enabledRegions(ctx) })
	}
	who, err := getIdentity.call(ctx, home, &sts.GetCallerIdentityInput{})
	extras.Wait()
	if err != nil {
		return a.explain(err)
	}
	caller, err := arn.Parse(str(who.Arn))
	if err != nil || str(who.Account) == "" {
		return errors.New("the endpoint did not say whose the credentials are; is it an AWS endpoint?")
	}
	a.ID, a.Caller, a.Partition, a.callers = str(who.Account), str(who.Arn), caller.Partition, []string{str(who.Arn)}
	return regionsErr
}

func (a *account) explain(err error) error {
	var failure *apiError
	switch {
	case errors.Is(err, graph.ErrExpired):
		return fmt.Errorf("%w; renew them (for SSO: %s) and run again", graph.ErrExpired, strings.TrimSpace("aws sso login "+a.profileFlag()))
	case errors.As(err, &failure) && failure.code != "":
		return fmt.Errorf("AWS did not accept the credentials in %s (%w); check them, and that the region is enabled", a.config.Region, err)
	}
	return fmt.Errorf("could not reach %s (%w); check the network, the region and --endpoint-url", cmp.Or(str(a.config.BaseEndpoint), "AWS"), err)
}

func (a *account) enabledRegions(ctx context.Context) ([]string, error) {
	out, err := listRegions.call(ctx, a.site(a.config.Region), &ec2.DescribeRegionsInput{})
	if err != nil {
		return nil, fmt.Errorf("listing the enabled regions (%s): %w", listRegions.action, err)
	}
	var regions []string
	for _, r := range out.Regions {
		regions = append(regions, str(r.RegionName))
	}
	return union(regions, nil), nil
}

// knownProfiles reads the section names of the AWS CLI's two files.
func knownProfiles() []string {
	var names []string
	section := regexp.MustCompile(`(?m)^\s*\[\s*(?:profile\s+)?([^\]\s]+)\s*\]`)
	for _, file := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename()),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename()),
	} {
		text, _ := os.ReadFile(file) // a missing file holds no profiles
		for _, match := range section.FindAllSubmatch(text, -1) {
			names = append(names, string(match[1]))
		}
	}
	return union(names, nil)
}
