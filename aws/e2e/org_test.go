package e2e

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/organizations"
	explorer "github.com/aws/aws-sdk-go-v2/service/resourceexplorer2"
	indextypes "github.com/aws/aws-sdk-go-v2/service/resourceexplorer2/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
)

func TestAnOrganisationIsScannedButForWhatRefuses(t *testing.T) {
	t.Parallel()
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
		address := a.Address(nil)
		inv := Must(Organise(t, a, 9).Scan(t.Context(), nil))(t)
		if len(inv.Accounts) != 10 || inv.Account("200000000003").Alias != "team-3" {
			t.Errorf("scanned %v", inv.Accounts)
		}
		if len(inv.Gaps) != 1 || inv.Gaps[0].Account != RefusingAccount || !strings.Contains(inv.Gaps[0].String(), "refused the role audit") {
			t.Errorf("want one gap, for the account that refuses: %v", inv.Gaps)
		}
		g := graph.Build(inv, graph.Settings{})
		if found := g.Find(address); len(found) != 10 {
			t.Errorf("the address is seen in %d accounts", len(found))
		}
		absent := diagnose.Explain(g, clue.Clue{Ref: "vol-0123456789abcdef0", Kind: "volume", Region: "us-east-1"})
		if absent.Verdict != diagnose.Unseen {
			t.Errorf("what may be in the account that refuses is called %s", absent.Verdict)
		}
	})
}

func TestAnOrganisationThatCannotBeListedSaysWhy(t *testing.T) {
	t.Parallel()
	for code, want := range map[string]string{
		"AWSOrganizationsNotInUseException": "is in no organisation",
		"AccessDeniedException":             "needs organizations:ListAccounts",
	} {
		Simulate(t, func(t *testing.T, a *sim.Account, _ *World) {
			session := Organise(t, a, 1)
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
	t.Parallel()
	for _, indexed := range []bool{false, true} {
		SimulateRefusals(t, func(t *testing.T, a *sim.Account, _ *World) {
			volume := a.Volume("", 8, nil)
			session := Organise(t, a, 4)
			sim.Handle(a, func(*explorer.ListIndexesInput) (*explorer.ListIndexesOutput, error) {
				index := indextypes.Index{Region: new("us-east-1"), Type: indextypes.IndexTypeAggregator}
				return &explorer.ListIndexesOutput{Indexes: UnlessDeleted(!indexed, index)}, nil
			})
			sim.Handle(a, func(*explorer.SearchInput) (*explorer.SearchOutput, error) {
				hit := indextypes.Resource{Arn: new(a.ARN(volume)), OwningAccountId: new("200000000002"), Region: new("us-east-1")}
				return &explorer.SearchOutput{Resources: []indextypes.Resource{hit}}, nil
			})
			inv, _, err := session.ScanAround(t.Context(), aws.Around{Refs: []string{volume}})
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
			session := Organise(t, a, members, regions...)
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
