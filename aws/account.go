package aws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// connectTimeout limits identifying the caller. It starts after the credentials are fetched, since fetching may wait for a person.
const connectTimeout = 15 * time.Second

// account is one set of credentials and the regions that it is scanned in.
type account struct {
	api.Access
	simulated bool
	refused   []graph.Gap // the organisation's accounts in which the role could not be assumed
	generic   Generic
	// billedTypes has, by region, the types of no kind that the bill adds to those of generic.
	billedTypes map[string][]string
}

// UsageError is a mistake in the flags that choose an account, a region or an endpoint.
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

// profiles returns "" for the default credential chain.
func (o Options) profiles() []string {
	if len(o.Profiles) == 0 {
		return []string{""}
	}
	return o.Profiles
}

// named returns the regions that were asked for by name.
func (o Options) named() []string {
	return val.Union(slices.DeleteFunc(slices.Clone(o.Regions), func(r string) bool { return r == AllRegions }))
}

// homeRegion picks the region for global calls. own is the profile's region, or "".
func (o Options) homeRegion(own string) (string, error) {
	switch {
	case len(o.named()) > 0:
		return o.named()[0], nil
	case own != "":
		return own, nil
	case len(o.Also) > 0:
		return o.Also[0], nil
	case slices.Contains(o.Regions, AllRegions):
		return "us-east-1", nil
	}
	return "", UsageError{errors.New("no region is set; give --region, set AWS_REGION, or add one to the profile")}
}

// signIn returns a configuration that has credentials, with the profile's own region.
func signIn(ctx context.Context, opts Options, profile string) (aws.Config, error) {
	if opts.Config != nil {
		return opts.Config.Copy(), nil
	}
	l, err := opts.logins.of(ctx, opts, profile)
	if err != nil {
		return aws.Config{}, err
	}
	cfg := l.config.Copy()
	cfg.Region = l.region
	if l.config.Region == "" && l.role {
		return cfg, nil // assuming a role needs a region; the caller reports that none is set
	}
	_, err = cfg.Credentials.Retrieve(ctx)
	return cfg, err
}

func connect(ctx context.Context, opts Options, profile string) (*account, error) {
	cfg, err := signIn(ctx, opts, profile)
	if err != nil {
		return nil, err
	}
	a := &account{simulated: opts.Config != nil, generic: opts.Generic}
	a.Config, a.Debug, a.Declares, a.Demo = cfg, api.NewDebugLog(opts.Debug), declares, opts.Demo
	if !a.simulated {
		a.Profile = cmp.Or(profile, os.Getenv("AWS_PROFILE"))
	}
	a.Config.Region, err = opts.homeRegion(cfg.Region)
	if err != nil {
		return nil, err
	}
	a.Regions, a.AllRegions = opts.named(), slices.Contains(opts.Regions, AllRegions)
	if len(a.Regions) == 0 && cfg.Region != "" {
		a.Regions = []string{cfg.Region}
	}
	a.Regions = val.Union(a.Regions, opts.Also)
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	err = a.identify(ctx)
	if err != nil {
		return nil, err
	}
	a.ReadOnly = opts.whyReadOnly(a.ID)
	return a, nil
}

var _ = api.Register(api.Service{IAM: "sts", CLI: "sts", Calls: api.Limit{Burst: 50, Refill: 50}}, sts.NewFromConfig)

var (
	getIdentity = api.For((*sts.Client).GetCallerIdentity)
	listAliases = api.For((*iam.Client).ListAccountAliases)
	listRegions = api.For((*ec2.Client).DescribeRegions)
)

// identify reads the account's id, alias and regions, concurrently.
func (a *account) identify(ctx context.Context) error {
	home := a.Site(a.Config.Region)
	var extras sync.WaitGroup
	var regionsErr error
	extras.Go(func() {
		// The alias is only for display, so an error or a slow reply is ignored.
		ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
		if out, err := api.Call(ctx, home, (*iam.Client).ListAccountAliases, &iam.ListAccountAliasesInput{}); err == nil &&
			len(out.AccountAliases) > 0 {
			a.Alias = out.AccountAliases[0]
		}
	})
	if a.AllRegions {
		extras.Go(func() { a.Regions, regionsErr = a.enabledRegions(ctx) })
	}
	who, err := api.Call(ctx, home, (*sts.Client).GetCallerIdentity, &sts.GetCallerIdentityInput{})
	extras.Wait()
	if err != nil {
		return a.explain(err)
	}
	caller, err := arn.Parse(val.Str(who.Arn))
	if err != nil || val.Str(who.Account) == "" {
		return errors.New("the endpoint did not say whose the credentials are; is it an AWS endpoint?")
	}
	a.ID, a.Caller, a.Partition, a.Callers = val.Str(who.Account), val.Str(who.Arn), caller.Partition, []string{val.Str(who.Arn)}
	return regionsErr
}

func (a *account) explain(err error) error {
	var failure *api.Error
	var noCredentials api.SignInError
	switch {
	case errors.As(err, &noCredentials):
		return noCredentials
	case errors.Is(err, graph.ErrExpired):
		return fmt.Errorf("%w; renew them (for SSO: aws sso login%s) and run again", graph.ErrExpired, profileFlag(" ", a.Profile))
	case errors.As(err, &failure) && failure.Code != "":
		return fmt.Errorf("AWS did not accept the credentials in %s (%w); check them, and that the region is enabled", a.Config.Region, err)
	}
	return fmt.Errorf("could not reach %s (%w); check the network, the region and --endpoint-url", cmp.Or(val.Str(a.Config.BaseEndpoint),
		"AWS"), err)
}

func (a *account) enabledRegions(ctx context.Context) ([]string, error) {
	out, err := api.Call(ctx, a.Site(a.Config.Region), (*ec2.Client).DescribeRegions, &ec2.DescribeRegionsInput{})
	if err != nil {
		return nil, fmt.Errorf("listing the enabled regions (%s): %w", listRegions.Action(), err)
	}
	var regions []string
	for _, r := range out.Regions {
		regions = append(regions, val.Str(r.RegionName))
	}
	return val.Union(regions), nil
}

// knownProfiles reads the section names of the AWS CLI's two files.
func knownProfiles() []string {
	var names []string
	section := regexp.MustCompile(`(?m)^\s*\[\s*(?:profile\s+)?([^\]\s]+)\s*\]`)
	for _, file := range []string{
		cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename()),
		cmp.Or(os.Getenv("AWS_SHARED_CREDENTIALS_FILE"), config.DefaultSharedCredentialsFilename()),
	} {
		content, _ := os.ReadFile(file) // a missing file holds no profiles
		for _, match := range section.FindAllSubmatch(content, -1) {
			names = append(names, string(match[1]))
		}
	}
	return val.Union(names)
}
