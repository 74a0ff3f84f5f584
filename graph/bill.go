package graph

import (
	"regexp"
	"slices"
	"time"
)

// Bill is one account's usage over 30 days, as Cost Explorer gave it. Package bill holds it against a scan.
type Bill struct {
	Account string     `json:"account"`
	From    string     `json:"from"`
	To      string     `json:"to"` // the day after the last
	Read    time.Time  `json:"read"`
	Lines   []BillLine `json:"lines"`
	// Error says why the bill could not be read, and what to do. It then has no lines.
	Error string `json:"error,omitempty"`
}

// BillLine is one usage type of one service.
type BillLine struct {
	Service   string `json:"service"`
	UsageType string `json:"usage_type"`
	Region    string `json:"region"` // or Global

	Total Amount `json:"total"`
	// OnDemand is the part of Total that no reservation or savings plan covered. It is zero if that is not known.
	OnDemand Amount `json:"on_demand"`
	// Daily is the greater of the last two days, since the last is incomplete. It is zero if the line has ended.
	Daily   Amount `json:"daily"`
	Days    int    `json:"days"` // on how many it was billed
	LastDay string `json:"last_day"`

	// Services are CloudFormation's names for the service. Prefixes are those of its IAM actions, by which its kinds are found.
	Services []string `json:"services,omitempty"`
	Prefixes []string `json:"prefixes,omitempty"`
	// Types are the types of no kind that could cause the line. It has some only if no kind declares it.
	Types []string `json:"types,omitempty"`
}

// Amount is a cost, and the quantity that it paid for.
type Amount struct {
	USD      float64 `json:"usd"`
	Quantity float64 `json:"quantity"`
}

// Plus adds two amounts.
func (a Amount) Plus(o Amount) Amount { return Amount{a.USD + o.USD, a.Quantity + o.Quantity} }

// Ended reports whether the line was not billed in the last two days.
func (l *BillLine) Ended() bool { return l.Daily == Amount{} }

// regionPrefix matches the region with which a usage type starts: USE1-, EU-, eu-west-1- or Global-. Many in us-east-1 have none.
var regionPrefix = regexp.MustCompile(`^([A-Z]{3,4}\d{1,2}|EU|Global|[a-z]{2,4}(-[a-z]+)+-\d+)-`)

// Usage is the usage type without its region.
func (l *BillLine) Usage() string { return l.UsageType[len(regionPrefix.FindString(l.UsageType)):] }

var (
	// trafficUsage matches the ways in which any service names bytes moved, requests and tokens. Stored bytes are ByteHrs.
	trafficUsage = regexp.MustCompile(`(?i)DataTransfer|DataXfer|-Bytes$|Request|Queries|-tokens?(-count)?$` +
		`|\bCW:(MetricMonitorUsage|GMD-Metrics)$`)
	// standingUsage matches what is paid for whether it is used or not.
	standingUsage = regexp.MustCompile(`(?i)provisioned|reserved|hour|hrs|month|stor`)
)

// IsTraffic reports whether a usage type's name alone shows that it counts traffic or requests.
func (l *BillLine) IsTraffic() bool {
	return trafficUsage.MatchString(l.UsageType) && !standingUsage.MatchString(l.UsageType)
}

// BilledKind is a kind that declares a line's usage type.
type BilledKind struct {
	*Kind
	Billing
}

// Causes returns the kinds that declare the line, each with its first entry that matches.
func (l *BillLine) Causes(kinds []Kind) []BilledKind {
	var all, inPlace []BilledKind
	usage := l.Usage()
	for i := range kinds {
		k := &kinds[i]
		at := slices.IndexFunc(k.Billed, func(b Billing) bool { return b.Matches(usage) })
		if at < 0 || !slices.Contains(l.Prefixes, k.Service) {
			continue
		}
		all = append(all, BilledKind{k, k.Billed[at]})
		if k.Global == (l.Region == Global) {
			inPlace = append(inPlace, all[len(all)-1])
		}
	}
	// A global resource's traffic is billed where it arose. But a region's web ACLs are not explained by CloudFront's.
	if len(inPlace) > 0 {
		return inPlace
	}
	return all
}

// Reaches reports whether the line can be for a resource in a region.
func (l *BillLine) Reaches(region string) bool {
	return region == l.Region || region == Global || l.Region == Global
}

// Covers reports whether the line is for one of a resource's charges. usage is the line's Usage.
func (l *BillLine) Covers(c Charge, usage string) bool {
	return MatchUsage(c.Usage, usage) && (c.Service == "" || slices.Contains(l.Services, c.Service))
}
