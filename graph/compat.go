package graph

import (
	"cmp"
	"time"

	"unsnarl/graph/clue"
	"unsnarl/graph/text"
)

// Clean calls [text.Clean].
func Clean(s string) string { return text.Clean(s) }

// Unprintable calls [text.Unprintable].
func Unprintable(r rune) bool { return text.Unprintable(r) }

// Count calls [text.Count].
func Count(n int, noun string) string { return text.Count(n, noun) }

// Money calls [text.Money].
func Money(usd float64) string { return text.Money(usd) }

// Span calls [text.Span].
func Span(d time.Duration) string { return text.Span(d) }

// About calls [text.About].
func About(d time.Duration) string { return text.About(d) }

// Quote calls [text.Quote].
func Quote(word string) string { return text.Quote(word) }

const (
	interfacesLag = "network interfaces outlast the load balancer, task or function that owned them, and have gone since"
	listenerLag   = "its load balancer was still a registered target, or still draining, in a target group that has let go since"
)

// traitsByName stands in for the traits that snapshots of format 1, and inventories made by hand, lack.
var traitsByName = map[string]Traits{
	"vpc":                   {Network: true, Plumbing: true, Lag: interfacesLag},
	"subnet":                {Placement: true, Plumbing: true, Lag: interfacesLag},
	"security-group":        {Placement: true, Plumbing: true, Lag: interfacesLag},
	"listener":              {Plumbing: true, Lag: listenerLag},
	"network-interface":     {Interface: true, Plumbing: true},
	"stack":                 {Stack: true, Owner: clue.Stack},
	"eks-cluster":           {Owner: clue.Cluster},
	"classic-load-balancer": {Quota: "load-balancer"},
	"iam-role":              {Assumer: true, Plumbing: true},
	"instance-profile":      {Hollow: true, Plumbing: true},
	"auto-scaling-group":    {Starter: true},
	"ecs-service":           {Starter: true},
	"db-instance":           {Restarts: true},
	"db-cluster":            {Restarts: true},
}

// withTraits returns a copy of a kind, with the traits of its name added to its own.
func withTraits(k Kind) *Kind {
	own, named := &k.Traits, traitsByName[k.Name]
	own.Network, own.Placement = own.Network || named.Network, own.Placement || named.Placement
	own.Interface = own.Interface || named.Interface
	own.Stack, own.Plumbing, own.Assumer = own.Stack || named.Stack, own.Plumbing || named.Plumbing, own.Assumer || named.Assumer
	own.Hollow, own.Starter, own.Restarts = own.Hollow || named.Hollow, own.Starter || named.Starter, own.Restarts || named.Restarts
	own.Owner, own.Quota, own.Lag = cmp.Or(own.Owner, named.Owner), cmp.Or(own.Quota, named.Quota), cmp.Or(own.Lag, named.Lag)
	return &k
}
