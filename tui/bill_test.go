package tui

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func (s *simulated) FollowBill(ctx context.Context) error {
	read, err := s.ReadBill(ctx, "")
	if err != nil {
		return err
	}
	if read.Error != "" {
		return errors.New(read.Error)
	}
	s.mu.Lock()
	s.bills = []*graph.Bill{read}
	s.mu.Unlock()
	return s.FollowBills(ctx, []*graph.Bill{read})
}

func (s *simulated) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	inv, err := s.Session.Scan(ctx, progress)
	s.mu.Lock()
	defer s.mu.Unlock()
	inv.Bills = s.bills
	return inv, err
}

func (e *explorer) readBill() {
	e.t.Helper()
	e.press("$")
	e.until("the bill", func() bool { return e.billing == billIdle })
	e.pass(time.Second)
}

func TestTheBillLeadsToTheForgottenResourceInAFewKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := explore(t, sim.DemoWith(sim.Options{PageSize: 50}), Options{})
		e.sees("$ bill")
		e.readBill()
		e.isOn("The bill")
		e.sees("Found through the bill", "unexplained", "handbook")
		e.press("down down")
		e.isOn("launch-test")
		e.ask("d")
		e.sees("eu-west-1")
		e.confirm()
		e.until("the run's end", func() bool { return len(e.jobs) == 1 && len(e.running()) == 0 })
		e.pass(time.Second)
		e.sees("✓ Deleted", "NAT gateway launch-test")
	})
}

func TestALineOfTheBillSaysWhyItIsUnexplained(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Volume("", 100, sim.Tags{"Name": "scratch"})
		account.Bill(sim.Charge{Service: "EC2 - Other", UsageType: "EBS:VolumeUsage.gp3", Region: "us-east-1", USD: 4, Quantity: 1000.0 / 30})
		e := explore(t, account, Options{})
		e.readBill()
		e.goTo("EBS:VolumeUsage.gp3")
		e.sees("$108.00 unexplained", "billed for 1000 GB, and 100 are seen")
		e.goTo("scratch")
		e.isOn("$12/mo") // at the account's own rate
		calls := len(account.Calls())
		e.press("5 $")
		e.isOn("The bill")
		if more := len(account.Calls()) - calls; more > 0 {
			t.Errorf("going back to the bill made %d calls", more)
		}
	})
}

func TestADeniedBillLeavesTheExplorerAsItWas(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Volume("", 100, sim.Tags{"Name": "scratch"})
		account.Deny("*:GetCostAndUsage")
		e := explore(t, account, Options{})
		e.readBill()
		e.sees("ce:GetCostAndUsage is denied")
		e.press("esc")
		e.sees("scratch")
		e.lacks("The bill")
	})
}
