package aws

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/billing"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	_ "unsnarl/aws/internal/kinds"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// KindInfo describes a kind to people.
type KindInfo struct {
	Name          string   `json:"kind"`
	Noun          string   `json:"noun"`
	Service       string   `json:"service"`
	Global        bool     `json:"global"`
	Rare          bool     `json:"rare"`
	Attachment    bool     `json:"attachment"`
	Protection    bool     `json:"deletion_protection"`
	FinalSnapshot bool     `json:"final_snapshot"`
	WaitSeconds   float64  `json:"typical_wait_seconds"`
	Holds         []string `json:"holds"`
	Reads         []string `json:"read_actions"`
	Writes        []string `json:"write_actions"`

	Undo     graph.Reversal `json:"undo"`
	Parks    bool           `json:"parks"`
	Measured bool           `json:"activity"`
}

// Notes lists the kind's special features, such as "global" or "final snapshot".
func (k KindInfo) Notes() []string {
	var traits []string
	has := []bool{k.Global, k.Rare, k.Attachment, k.Protection, k.FinalSnapshot, k.Measured, k.Parks}
	for i, trait := range []string{"global", "rare", "attachment", "deletion protection", "final snapshot", "metrics", "off switch"} {
		if has[i] {
			traits = append(traits, trait)
		}
	}
	return traits
}

// PricesDate is when the prices were current. They are on-demand US dollars for an idle resource in us-east-1, without traffic or requests.
const PricesDate = price.Date

// Kinds lists what unsnarl can delete, by name.
func Kinds() []KindInfo {
	var all []KindInfo
	for _, info := range kind.Infos() {
		k := kind.Named(info.Name)
		if len(k.Calls(graph.Delete)) == 0 {
			continue
		}
		all = append(all, KindInfo{
			Name: info.Name, Noun: info.Noun, Service: info.Service, Global: info.Global, Attachment: info.Attachment,
			Protection: len(k.Calls(graph.Lift)) > 0, FinalSnapshot: info.Snapshot != "", WaitSeconds: info.Wait.Seconds(),
			Holds: append([]string{}, info.Touches...), Reads: actionsOf(k.Reads()), Writes: actionsOf(removing(k)),
			Undo: cmp.Or(info.Reversal, graph.ForGood), Parks: info.Parks, Measured: info.Measured, Rare: info.Rare,
		})
	}
	return all
}

// removing returns the calls that a delete may make, in a run or in a script.
func removing(k *kind.Handler) []api.Operation {
	return slices.Concat(k.Calls(graph.Delete), k.Calls(graph.Lift), k.Calls(graph.GiveUp))
}

func actionsOf(calls []api.Operation) []string {
	return val.Union(val.Flat(calls, api.Operation.Actions))
}

// Actions returns the IAM actions that browsing needs, and those that deleting needs besides.
func Actions() (browse, remove []string) {
	sessionCalls := []api.Op{getIdentity, listAliases, listRegions, lookupEvents, getMetrics, listAccounts, listIndexes, searchIndex,
		billing.Call}
	reads := val.Map(sessionCalls, func(o api.Op) api.Operation { return o.Operation })
	reads = append(reads, kind.QuestionCalls()...)
	writes := cloudcontrol.DeleteCalls()
	var queries []api.Operation
	for _, name := range kind.Names() {
		k := kind.Named(name)
		reads = append(reads, k.Reads()...)
		writes = append(writes, removing(k)...)
		for _, query := range []string{k.Declared().Watch, k.Declared().Settle} {
			call, ok := kind.QueryCall(query)
			if ok {
				queries = append(queries, call)
			}
		}
	}
	browse = actionsOf(reads)
	browse = val.Union(browse, without(cloudcontrol.EverydayReads(), browse))
	remove = without(actionsOf(writes), browse)
	return browse, val.Union(remove, without(actionsOf(queries), browse, remove))
}

// APIRead is API Gateway's one action for every read. On all resources it would also return the values of API keys.
const APIRead = "apigateway:GET"

// APIPaths returns the resources on which APIRead is needed. A private domain's ARN has an account, and the others' have none.
func APIPaths() []string {
	paths := []string{"/apis", "/domainnames", "/restapis", "/vpclinks"}
	return val.Map(paths, func(path string) string { return "arn:*:apigateway:*:*:" + path + "*" })
}

// ServiceActions returns the IAM actions that Cloud Control needs to read a service's types of no kind, and to delete them.
// The name may be CloudFormation's or IAM's, in any case. It reports whether there is such a service.
func ServiceActions(name string) (reads, deletes []string, known bool) {
	services := cftypes.Services(name)
	return cloudcontrol.ReadsOf(services...), cloudcontrol.DeletesOf(services...), len(services) > 0
}

// ServiceNames lists names that ServiceActions takes.
func ServiceNames() []string { return cftypes.ServiceNames() }

// UndoActions returns the IAM actions that undoing and parking need, besides those of browsing.
func UndoActions() []string {
	var calls []api.Operation
	for _, name := range kind.Names() {
		calls = append(calls, val.Flat(UndoingActions, kind.Named(name).Calls)...)
	}
	browse, _ := Actions()
	return without(actionsOf(calls), browse)
}

// without drops the actions that are granted already. IAM ignores their case.
func without(actions []string, granted ...[]string) []string {
	all := slices.Concat(granted...)
	return val.Where(actions, func(action string) bool {
		return !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(action, other) })
	})
}

// ModelKinds describes every kind to the model. The slice is shared.
func ModelKinds() []graph.Kind { return kind.Infos() }
