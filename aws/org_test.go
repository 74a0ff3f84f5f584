package aws_test

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/organizations"
	orgtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"
	explorer "github.com/aws/aws-sdk-go-v2/service/resourceexplorer2"
	indextypes "github.com/aws/aws-sdk-go-v2/service/resourceexplorer2/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/clue"
)

const suspendedAccount, refusingAccount = "900000000001", "900000000002"

// organise gives the account some members, which all show its own resources, and one that is suspended and one that refuses the role.
func organise(t testing.TB, a *sim.Account, members int, regions ...string) *aws.Session {
	all := []orgtypes.Account{
		{Id: new("123456789012"), State: orgtypes.AccountStateActive},
		{Id: new(suspendedAccount), State: orgtypes.AccountStateSuspended},
		{Id: new(refusingAccount), State: orgtypes.AccountStateActive},
	}
	for i := range members {
		all = append(all, orgtypes.Account{Id: new(fmt.Sprint(200000000000 + i)), Name: new(fmt.Sprint("team-", i)),
			State: orgtypes.AccountStateActive})
	}
	sim.Handle(a, func(in *organizations.ListAccountsInput) (*organizations.ListAccountsOutput, error) {
		if in.NextToken == nil { // a page can be empty
			return &organizations.ListAccountsOutput{NextToken: new("more")}, nil
		}
		return &organizations.ListAccountsOutput{Accounts: all}, nil
	})
	sim.Handle(a, func(in *sts.AssumeRoleInput) (*sts.AssumeRoleOutput, error) {
		if strings.Contains(*in.RoleArn, refusingAccount) || !strings.HasSuffix(*in.RoleArn, ":role/audit") {
			return nil, sim.Refuse("AccessDenied", "not authorized to perform sts:AssumeRole")
		}
		keys := ststypes.Credentials{AccessKeyId: new("k"), SecretAccessKey: new("s"), SessionToken: new("t"),
			Expiration: new(time.Now().Add(time.Hour))}
		return &sts.AssumeRoleOutput{Credentials: &keys}, nil
	})
	return Must(aws.Open(t.Context(), aws.Options{Config: new(a.Config()), Org: true, OrgRole: "audit", Regions: regions}))(t)
}

func TestAnOrganisationIsScannedButForWhatRefuses(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
		address := a.Address(nil)
		inv := Must(organise(t, a, 9).Scan(t.Context(), nil))(t)
		if len(inv.Accounts) != 10 || inv.Account("200000000003").Alias != "team-3" {
			t.Errorf("scanned %v", inv.Accounts)
		}
		if len(inv.Gaps) != 1 || inv.Gaps[0].Account != refusingAccount || !strings.Contains(inv.Gaps[0].String(), "refused the role audit") {
			t.Errorf("want one gap, for the account that refuses: %v", inv.Gaps)
		}
		g := graph.Build(inv, graph.Settings{})
		if found := g.Find(address); len(found) != 10 {
			t.Errorf("the address is seen in %d accounts", len(found))
		}
		absent := g.Diagnose(clue.Clue{Ref: "vol-0123456789abcdef0", Kind: "volume", Region: "us-east-1"})
		if absent.Verdict != graph.Unseen {
			t.Errorf("what may be in the account that refuses is called %s", absent.Verdict)
		}
	})
}

func TestAMembersRoleIsRenewedBeforeItEnds(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
		session := organise(t, a, 1)
		assumed := func() int {
			return len(val.Where(a.Calls(), func(c sim.Call) bool { return c.Name == "sts:AssumeRole" && c.Code == "" }))
		}
		for i, wait := range []time.Duration{0, 30 * time.Minute, 26 * time.Minute} {
			time.Sleep(wait)
			err := session.FetchKeys(t.Context(), "200000000000")
			if err != nil || assumed() != 1+i/2 {
				t.Errorf("after %d requests the role was assumed %d times; error %v", i+1, assumed(), err)
			}
		}
	})
}

func TestAnOrganisationThatCannotBeListedSaysWhy(t *testing.T) {
	for code, want := range map[string]string{
		"AWSOrganizationsNotInUseException": "is in no organisation",
		"AccessDeniedException":             "needs organizations:ListAccounts",
	} {
		Simulate(t, func(t *testing.T, a *sim.Account, _ *World) {
			session := organise(t, a, 1)
			sim.Handle(a, func(*organizations.ListAccountsInput) (*organizations.ListAccountsOutput, error) {
				return nil, sim.Refuse(code, "no")
			})
			_, err := session.Scan(t.Context(), nil)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("on %s: %v", code, err)
			}
		})
	}
}

func TestResourceExplorerIsSearchedOnlyWhereItHasAnIndex(t *testing.T) {
	for _, indexed := range []bool{false, true} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
			volume := a.Volume("", 8, nil)
			session := organise(t, a, 4)
			sim.Handle(a, func(*explorer.ListIndexesInput) (*explorer.ListIndexesOutput, error) {
				index := indextypes.Index{Region: new("us-east-1"), Type: indextypes.IndexTypeAggregator}
				return &explorer.ListIndexesOutput{Indexes: UnlessDeleted(!indexed, index)}, nil
			})
			sim.Handle(a, func(*explorer.SearchInput) (*explorer.SearchOutput, error) {
				hit := indextypes.Resource{Arn: new(a.ARN(volume)), OwningAccountId: new("200000000002"), Region: new("us-east-1")}
				return &explorer.SearchOutput{Resources: []indextypes.Resource{hit}}, nil
			})
			inv, _, err := session.ScanAround(t.Context(), []string{volume}, nil)
			found := graph.Build(inv, graph.Settings{}).Find(volume)
			searched := slices.Contains(CallNames(a.Calls()), "resourceexplorer2:Search")
			if want := map[bool]int{false: 5, true: 1}[indexed]; err != nil || searched != indexed || len(found) != want {
				t.Errorf("with an index: %t, searched: %t, and looked in %d accounts, want %d; %v", indexed, searched, len(found), want, err)
			}
		})
	}
}

// BenchmarkOrganisation scans 100 accounts in 17 regions on the simulator's clock, against the time of one account for each batch of 8.
func BenchmarkOrganisation(b *testing.B) {
	regions := strings.Fields(`us-east-1 us-east-2 us-west-1 us-west-2 ca-central-1 sa-east-1 eu-west-1 eu-west-2 eu-west-3 eu-north-1
		eu-central-1 ap-south-1 ap-northeast-1 ap-northeast-2 ap-northeast-3 ap-southeast-1 ap-southeast-2`)
	scan := func(members int) (took time.Duration, megabytes float64) {
		onFakeClock(b, func(t *testing.T) {
			a := sim.New(sim.Options{Latency: 80 * time.Millisecond, PageSize: 100, Region: slices.Min(regions)})
			a.Instance(a.Subnet(a.VPC(nil), nil), nil)
			session := organise(t, a, members, regions...)
			Must(session.Accounts(t.Context()))(t)
			began := time.Now()
			inv := Must(session.Scan(t.Context(), nil))(t)
			took = time.Since(began)
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			megabytes = float64(memory.HeapAlloc) / 1e6
			runtime.KeepAlive([]any{inv, session})
		})
		return took, megabytes
	}
	for b.Loop() {
		one, _ := scan(0)
		all, megabytes := scan(99)
		b.ReportMetric(all.Seconds()/(13*one.Seconds()), "x-slowest-per-batch")
		b.ReportMetric(megabytes, "MB-held")
	}
}
