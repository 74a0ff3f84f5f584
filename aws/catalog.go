package aws

import (
	"slices"
	"strings"

	"unsnarl/graph"
)

// KindInfo describes a kind to people.
type KindInfo struct {
	Name          string   `json:"kind"`
	Noun          string   `json:"noun"`
	Service       string   `json:"service"`
	Global        bool     `json:"global"`
	Attachment    bool     `json:"attachment"`
	Protection    bool     `json:"deletion_protection"`
	FinalSnapshot bool     `json:"final_snapshot"`
	WaitSeconds   float64  `json:"typical_wait_seconds"`
	Holds         []string `json:"holds"`
	Reads         []string `json:"read_actions"`
	Writes        []string `json:"write_actions"`
}

// Traits names what sets the kind apart.
func (k KindInfo) Traits() []string {
	var traits []string
	has := []bool{k.Global, k.Attachment, k.Protection, k.FinalSnapshot}
	for i, trait := range []string{"global", "attachment", "deletion protection", "final snapshot"} {
		if has[i] {
			traits = append(traits, trait)
		}
	}
	return traits
}

// Kinds lists what unsnarl can delete, by name.
func Kinds() []KindInfo {
	var all []KindInfo
	for _, name := range kindNames() {
		k := registry[name]
		info, deletes := k.info(), k.writes(graph.Delete)
		if len(deletes) == 0 {
			continue
		}
		service, _, _ := strings.Cut(deletes[0], ":")
		all = append(all, KindInfo{
			Name: name, Noun: info.Noun, Service: service, Global: info.Global, Attachment: info.Attachment,
			Protection: len(k.writes(graph.Lift)) > 0, FinalSnapshot: info.Snapshot != "", WaitSeconds: info.Wait.Seconds(),
			Holds: append([]string{}, info.Touches...), Reads: k.reads(), Writes: union(deletes, k.writes(graph.Lift)),
		})
	}
	return all
}

// implied holds the actions that AWS also checks when it carries out another.
var implied = map[string][]string{
	"s3:DeleteObjectVersion":             {"s3:DeleteObject"},
	"rds:DeleteDBInstance":               {"rds:CreateDBSnapshot"},
	"rds:DeleteDBCluster":                {"rds:CreateDBClusterSnapshot"},
	"elasticache:DeleteCacheCluster":     {"elasticache:CreateSnapshot"},
	"elasticache:DeleteReplicationGroup": {"elasticache:CreateSnapshot"},
}

// Actions returns the IAM actions that browsing needs, and those that deleting needs besides.
func Actions() (browse, remove []string) {
	browse = []string{getIdentity.action, listAliases.action, listRegions.action, lookupEvents.action}
	for _, k := range registry {
		browse = append(browse, k.reads()...)
		for _, action := range slices.Concat(k.writes(graph.Delete), k.writes(graph.Lift)) {
			remove = append(append(remove, action), implied[action]...)
		}
	}
	return union(browse, nil), union(remove, nil)
}
