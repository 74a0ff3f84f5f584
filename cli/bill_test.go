package cli

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/costexplorer"
	"github.com/aws/aws-sdk-go-v2/service/organizations"
	orgtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"unsnarl/aws/sim"
	"unsnarl/graph/bill"
)

const keptBill = "unsnarl/bills/123456789012.json"

func (sh *shell) bill(code int, args ...string) billJSON {
	sh.Helper()
	var doc billJSON
	if err := json.Unmarshal([]byte(sh.want(code, "", append([]string{"bill", "-o", "json"}, args...)...).out), &doc); err != nil {
		sh.Fatal(err)
	}
	return doc
}

func (sh *shell) wantLine(doc billJSON, usageType string, state bill.State, reason string, resources ...string) {
	sh.Helper()
	i := slices.IndexFunc(doc.Lines, func(l billLineJSON) bool { return l.UsageType == usageType })
	if i < 0 {
		sh.Fatalf("no line is for %s: %+v", usageType, doc.Lines)
	}
	if l := doc.Lines[i]; l.State != state || !strings.Contains(l.Reason, reason) || !slices.Equal(l.Resources, resources) {
		sh.Errorf("%s is %s (%s) with %v; want %s (%s) with %v", usageType, l.State, l.Reason, l.Resources, state, reason, resources)
	}
}

func (sh *shell) pages() int {
	return len(slices.DeleteFunc(sh.account.Calls(), func(c sim.Call) bool { return !strings.HasSuffix(c.Name, "GetCostAndUsage") }))
}

func gatewayIn(a *sim.Account) string {
	vpc := a.VPC(nil)
	a.Gateway(vpc, nil)
	return a.NAT(a.Subnet(vpc, nil), a.Address(nil), nil)
}

func gatewayHours(prefix, region string, count, hourly float64) sim.Charge {
	return sim.Charge{Service: "EC2 - Other", UsageType: prefix + "NatGateway-Hours", Region: region,
		USD: 24 * count * hourly, Quantity: 24 * count}
}

func TestTheDemosBillIsExplainedAndAddsUp(t *testing.T) {
	inDemo(t, func(sh *shell) {
		doc := sh.bill(0)
		var all, unexplained, accounted float64
		for _, l := range doc.Lines {
			all, unexplained = all+l.Monthly, unexplained+l.Unexplained
			if l.State == bill.Explained || l.State == bill.Usage {
				accounted += l.Monthly
			}
		}
		if math.Abs(all-doc.Monthly) > 0.001 || math.Abs(unexplained-doc.Unexplained) > 0.001 || accounted < 0.95*all {
			sh.Errorf("of $%.2f, the lines have $%.2f, and $%.2f is explained or usage", doc.Monthly, all, accounted)
		}
		if doc.Lines[0].State != bill.Unexplained {
			sh.Errorf("the first line is %+v", doc.Lines[0])
		}
		sh.want(0, "Found through the bill", "bill")
		sh.wantNoWrites()
	})
}

func TestEachLineGetsItsResourcesOrAReason(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		home, away, volume := gatewayIn(a), gatewayIn(a.Abroad("ap-south-1")), a.Volume("", 100, nil)
		credit, others := gatewayHours("", "us-east-1", 0, 0), gatewayHours("", "us-east-1", 9, 0.045)
		ended := gatewayHours("EU-", "eu-west-1", 1, 0.05)
		credit.USD, credit.RecordType, others.Account, ended.Ended = -50, "Credit", "999999999999", 10
		a.Bill(gatewayHours("", "us-east-1", 3, 0.045), gatewayHours("APS3-", "ap-south-1", 1, 0.056), credit, others, ended,
			sim.Charge{Service: "EC2 - Other", UsageType: "NatGateway-Bytes", Region: "us-east-1", USD: 1, Quantity: 22},
			sim.Charge{Service: "EC2 - Other", UsageType: "EBS:VolumeUsage.gp3", Region: "us-east-1", USD: 80.0 / 30, Quantity: 1000.0 / 30},
			sim.Charge{Service: "AWS Data Transfer", UsageType: "SAE1-DataTransfer-Out-Bytes", Region: "sa-east-1", USD: 1, Quantity: 9},
			sim.Charge{Service: "Amazon Mill", UsageType: "USE1-NatGateway-Hours", Region: "us-east-1", USD: 2, Quantity: 24},
			sim.Charge{Service: "Amazon Elastic Compute Cloud - Compute", UsageType: "BoxUsage:m5.large", Region: "us-east-1", Quantity: 24,
				RecordType: "DiscountedUsage"})
		doc := sh.bill(0)
		sh.wantLine(doc, "NatGateway-Hours", bill.Unexplained, "billed for 3 NAT gateways, and 1 is seen", home)
		sh.wantLine(doc, "APS3-NatGateway-Hours", bill.Explained, "", away)
		sh.wantLine(doc, "EU-NatGateway-Hours", bill.Ended, "last billed on 1999-12-22")
		sh.wantLine(doc, "NatGateway-Bytes", bill.Usage, "NAT gateways", home)
		sh.wantLine(doc, "EBS:VolumeUsage.gp3", bill.Unexplained, "billed for 1000 GB, and 100 are seen", volume)
		sh.wantLine(doc, "SAE1-DataTransfer-Out-Bytes", bill.Usage, "traffic")
		sh.wantLine(doc, "USE1-NatGateway-Hours", bill.Unexplained, "no kind declares this usage type")
		sh.wantLine(doc, "BoxUsage:m5.large", bill.Unexplained, "billed for 1 instance, and none is seen")
		if want := 64.8 + 72 + 60; math.Abs(doc.Unexplained-want) > 0.001 ||
			!slices.Equal(doc.Accounts[0].Regions, []string{"ap-south-1", "us-east-1"}) {
			sh.Errorf("$%.2f is unexplained, want $%.2f; the regions are %v", doc.Unexplained, want, doc.Accounts[0].Regions)
		}
		sh.wantLine(sh.bill(0, "--region", "us-east-1"), "APS3-NatGateway-Hours", bill.Unexplained, "ap-south-1 was not scanned")

		a.Deny("ec2:DescribeNatGateways")
		sh.wantLine(sh.bill(3), "NatGateway-Hours", bill.Unexplained, "ec2:DescribeNatGateways is missing")
	})
}

func TestAResourceExplainsOnlyItsOwnCharges(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const rds = "Amazon Relational Database Service"
		a.Database("orders", "db.r5.large", 100, nil)
		a.Bill(sim.Charge{Service: "Amazon Neptune", UsageType: "InstanceUsage:db.r5.large", Region: "us-east-1", USD: 8, Quantity: 24},
			sim.Charge{Service: rds, UsageType: "Aurora:ServerlessV2Usage", Region: "us-east-1", USD: 100, Quantity: 800},
			sim.Charge{Service: "AWS Lambda", UsageType: "Lambda-GB-Second", Region: "us-east-1", USD: 30, Quantity: 2e6},
			sim.Charge{Service: "Amazon Route 53", UsageType: "HostedZone", Region: "global", USD: 0.5, Quantity: 1, Ended: 30})
		doc := sh.bill(0)
		sh.wantLine(doc, "InstanceUsage:db.r5.large", bill.Unexplained, "billed for 1 database, and none is seen")
		sh.wantLine(doc, "Aurora:ServerlessV2Usage", bill.Unexplained, "billed at $3000/mo", "orders")
		sh.wantLine(doc, "Lambda-GB-Second", bill.Unexplained, "no function is seen")
		sh.wantLine(doc, "HostedZone", bill.Ended, "a monthly fee looks the same")
		a.Deny("route53:*")
		sh.wantLine(sh.bill(3), "HostedZone", bill.Unexplained, "route53:ListHostedZones is missing")
	})
}

func TestACommitmentCountsAndDoesNotCheapen(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		server := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
		paid := sim.Charge{Service: "Amazon Elastic Compute Cloud - Compute", UsageType: "BoxUsage:t3.small", Region: "us-east-1",
			USD: 0.72, Quantity: 24}
		reserved := paid
		reserved.USD, reserved.RecordType = 0, "DiscountedUsage"
		a.Bill(paid, reserved)
		sh.wantLine(sh.bill(0), paid.UsageType, bill.Unexplained, "billed for 2 instances, and 1 is seen", server)
		if price := sh.listing(0, "list", server).Resources[0].Monthly; price != 21.9 {
			sh.Errorf("it costs $%v", price)
		}
	})
}

func TestTheBillLeadsToATypeOfNoKind(t *testing.T) {
	for hours, state := range map[float64]bill.State{24: bill.Explained, 48: bill.Unexplained, 5: bill.Unexplained} {
		inEmpty(t, func(sh *shell, a *sim.Account) {
			a.Generic("us-east-1", "AWS::Kendra::Index", "idx-1", sim.Properties{"Id": "idx-1", "Name": "handbook"})
			a.Bill(sim.Charge{Service: "Amazon Kendra", UsageType: "USE1-KendraDeveloperEdition", Region: "us-east-1", USD: 27, Quantity: hours})
			if l := sh.bill(0).Lines[0]; l.State != state || len(l.Resources) != 1 || !strings.Contains(l.Resources[0], "idx-1") {
				sh.Errorf("at %v hours a day, the line is %+v", hours, l)
			}
		})
	}
}

func TestTheBillIsBoughtOnlyWhenItMustBe(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		a.Bill(gatewayHours("", "us-east-1", 1, 0.045))
		wantPages := func(why string, want int, args ...string) {
			before := sh.pages()
			sh.want(0, "", args...)
			if got := sh.pages() - before; got != want {
				sh.Errorf("%s: %d pages, want %d", why, got, want)
			}
		}
		wantPages("a list", 0, "list")
		wantPages("the first bill", 4, "bill")
		time.Sleep(11 * time.Hour)
		wantPages("a kept bill", 0, "bill")
		time.Sleep(time.Hour)
		wantPages("an old bill", 4, "bill")
		wantPages("--refresh", 4, "bill", "--refresh")
		whole := sh.read(keptBill)
		for _, damaged := range []string{"", "{}", whole[:len(whole)/2], strings.Replace(whole, `"quantity":720`, `"quantity":721`, 1)} {
			sh.write(keptBill, damaged)
			wantPages("a damaged bill", 4, "bill")
		}
	})
}

func TestABillThatCannotBeReadIsOneLine(t *testing.T) {
	for words, refusal := range map[string]error{
		"ce:GetCostAndUsage is denied; unsnarl policy": sim.Refuse("AccessDeniedException", "not authorized to perform: ce:GetCostAndUsage"),
		"Cost Explorer is switched off":                sim.Refuse("AccessDeniedException", "User not enabled for cost explorer access"),
		"try again in a day":                           sim.Refuse("DataUnavailableException", "Data is not available."),
		"RequestChangedException":                      sim.Refuse("RequestChangedException", "Try again."),
	} {
		inEmpty(t, func(sh *shell, a *sim.Account) {
			sim.Handle(a, func(*costexplorer.GetCostAndUsageInput) (*costexplorer.GetCostAndUsageOutput, error) {
				return nil, refusal
			})
			if r := sh.want(1, words, "bill"); r.out != "" || strings.Count(r.err, "\n") != 1 {
				sh.Errorf("it said %q and %q", r.out, r.err)
			}
			if _, err := os.Stat(keptBill); err == nil {
				sh.Error("the failure was kept")
			}
			sh.want(0, "covers only what was scanned", "list")
		})
	}
}

func TestPricesUseTheAccountsOwnRates(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		gateway := gatewayIn(a)
		a.Bill(gatewayHours("", "us-east-1", 1, 0.09),
			sim.Charge{Service: "Amazon Mill", UsageType: "Grinding", Region: "us-east-1", USD: 2, Quantity: 1})
		price := func() float64 { return sh.listing(0, "list", gateway).Resources[0].Monthly }
		sh.want(0, "", "scan", "--out", "before.json")
		before := price()
		sh.bill(0)
		if after := price(); before != 32.85 || after != 65.7 {
			sh.Errorf("it costs $%v before the bill is read, and $%v after", before, after)
		}
		sh.want(0, "is $124.80, and the scan's prices leave out $60.00", "list")
		sh.want(0, "$66/mo", "plan", gateway)
		if r := sh.want(0, "", "diff", "before.json"); strings.Contains(strings.ToLower(r.out), gateway) {
			sh.Errorf("reading the bill made it dearer:\n%s", r.out)
		}
	})
}

func TestTheBillsTextStaysText(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		a.Bill(sim.Charge{Service: "=cmd|x\x1b[2J", UsageType: "<b>@all", Region: "us-east-1", USD: 1, Quantity: 1})
		rows, err := csv.NewReader(strings.NewReader(sh.want(0, "", "bill", "-o", "csv").out)).ReadAll()
		if err != nil || len(rows) != 2 || rows[1][1] != `'=cmd|x\u001b[2J` || rows[1][4] != "30.00" {
			sh.Errorf("the CSV is %q (%v)", rows, err)
		}
		sh.want(0, `| =cmd\|x\\u001b\[2J | \<b\>\@all |`, "bill", "-o", "md")
		sh.want(0, `=cmd|x\u001b[2J`, "bill")
	})
}

func TestAnOrganisationsBillIsByAccount(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const member = "200000000000"
		sim.Handle(a, func(*organizations.ListAccountsInput) (*organizations.ListAccountsOutput, error) {
			return &organizations.ListAccountsOutput{Accounts: []orgtypes.Account{{Id: new(member), State: orgtypes.AccountStateActive}}}, nil
		})
		sim.Handle(a, func(*sts.AssumeRoleInput) (*sts.AssumeRoleOutput, error) {
			return &sts.AssumeRoleOutput{Credentials: &ststypes.Credentials{AccessKeyId: new("k"), SecretAccessKey: new("s"), SessionToken: new("t"),
				Expiration: new(time.Now().Add(time.Hour))}}, nil
		})
		theirs := gatewayHours("EU-", "eu-west-1", 2, 0.05)
		theirs.Account = member
		a.Bill(gatewayHours("", "us-east-1", 1, 0.045), theirs)
		doc := sh.bill(0, "--org")
		first, second := doc.Accounts[0], doc.Accounts[1]
		if doc.Monthly != 104.4 || first.ID != member || first.Monthly != 72 || len(first.Regions) != 2 || len(second.Regions) != 1 {
			sh.Errorf("$%v in %+v", doc.Monthly, doc.Accounts)
		}
		sh.want(0, "$104.40 in 2 accounts", "bill", "--org")
	})
}
