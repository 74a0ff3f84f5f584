package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
)

// bills holds the bills that a command has read, and finds those that an earlier one kept.
type bills struct {
	refresh bool // read them again, however recent
	ignored bool // scans keep the list prices, as one that is compared with a snapshot must

	mu      sync.Mutex
	read    map[string]*graph.Bill
	unsaved error
}

// of returns an account's bill, or nil if it has not been read. The demo's id could be a real account's, so its bill is never on disk.
func (b *bills) of(account graph.Account) *graph.Bill {
	b.mu.Lock()
	defer b.mu.Unlock()
	if known := b.read[account.ID]; known != nil || account.Demo {
		return known
	}
	return store.KeptBill(account.ID, time.Now())
}

func (b *bills) add(account graph.Account, bill *graph.Bill) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.read == nil {
		b.read = map[string]*graph.Bill{}
	}
	b.read[account.ID] = bill
	if bill.Error == "" && !account.Demo {
		b.unsaved = errors.Join(b.unsaved, store.SaveBill(bill))
	}
}

// addTo gives an inventory the bills of its accounts, so that a graph of it has their rates.
func (b *bills) addTo(inv *graph.Inventory) {
	for _, account := range inv.Accounts {
		if bill := b.of(account); bill != nil && !b.ignored {
			inv.Bills = append(inv.Bills, bill)
		}
	}
}

func (l *live) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	inv, err := l.Session.Scan(ctx, progress)
	l.bills.addTo(&inv)
	return inv, err
}

func (l *live) ScanAround(ctx context.Context, around aws.Around) (graph.Inventory, bool, error) {
	inv, narrow, err := l.Session.ScanAround(ctx, around)
	l.bills.addTo(&inv)
	return inv, narrow, err
}

// billsAtOnce bounds the accounts whose bills are being read.
const billsAtOnce = 8

// FollowBill reads each account's bill, unless it is kept, and widens later scans to what it names. It fails if none can be read.
func (l *live) FollowBill(ctx context.Context) error {
	accounts, err := l.Accounts(ctx)
	if err != nil {
		return err
	}
	all := make([]*graph.Bill, len(accounts))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(billsAtOnce)
	for i, account := range accounts {
		group.Go(func() (err error) {
			if all[i] = l.bills.of(account); l.bills.refresh || all[i] == nil || all[i].Error != "" || time.Since(all[i].Read) >= store.BillLasts {
				all[i], err = l.ReadBill(groupCtx, account.ID)
				if err == nil && (all[i].Error == "" || len(accounts) > 1) {
					l.bills.add(account, all[i])
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if !slices.ContainsFunc(all, func(b *graph.Bill) bool { return b.Error == "" }) {
		return fmt.Errorf("the bill could not be read: %s", all[0].Error)
	}
	return l.FollowBills(ctx, all)
}
