package cli

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAKeepLastsUntilItIsRemoved(t *testing.T) {
	inDemo(t, func(sh *shell) {
		volume := sh.id("jenkins-home")
		sh.want(exitUsage, "was not found", "keep", "jenkins-hmoe", "--reason", "typo")
		sh.want(0, "Kept volume jenkins-home", "keep", "jenkins-home", "--reason", "restore drill")
		sh.want(0, "restore drill", "keep")
		sh.want(exitIncomplete, "restore drill", "delete", confirm, volume, "--allow", "data")
		sh.want(exitIncomplete, "restore drill", "delete", confirm, volume, "--allow", "data", "--config", sh.write("other/c.yaml", ""))
		sh.wantNoWrites()
		offline := &shell{T: sh.T}
		offline.want(0, "Removed", "keep", "--remove", ` "`+strings.ToUpper(volume)+`",`)
		offline.want(exitUsage, "no keep is stored", "keep", "--remove", volume)
		sh.want(0, "Deleted 1", "delete", confirm, volume, "--allow", "data")
	})
}

func TestDamagedKeepsStopDeletesAndAreLeftAlone(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "", "keep", "jenkins-home", "--reason", "x")
		good := sh.read("unsnarl/keeps.json")
		for words, saved := range map[string]string{
			"cut off":          good[:len(good)/2],
			"is empty":         "",
			"format version 2": strings.Replace(good, `"version": 1`, `"version": 2`, 1),
			`unknown field`:    strings.Replace(good, `"keeps"`, `"keep"`, 1),
			"has no id":        `{"format": "unsnarl keeps", "version": 1, "keeps": [{"reason": "x"}]}`,
			"did you mean":     strings.Replace(good, `"volume"`, `"volumes"`, 1),
			"is missing":       `{"format": "unsnarl keeps", "version": 1}`,
		} {
			sh.write("unsnarl/keeps.json", saved)
			sh.want(exitUsage, words, "delete", confirm, "--owner", "old")
			sh.want(exitUsage, words, "keep", "old-bastion")
			if sh.read("unsnarl/keeps.json") != saved {
				sh.Errorf("a file that %s was overwritten", words)
			}
		}
		sh.wantNoWrites()
	})
}

func TestWritersAtOnceLoseNoKeep(t *testing.T) {
	isolate(t)
	const writers = 12
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if err := newKeeper("").Keep(t.Context(), []graph.Item{{Key: graph.Key{ID: fmt.Sprint("vol-", i)}}}, "x", ""); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if keeps, err := newKeeper("").Keeps(); len(keeps) != writers {
		t.Errorf("%d keeps (%v)", len(keeps), err)
	}
}

func TestAKeepMadeDuringARunHolds(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{})
		vpc := sh.account.VPC(nil)
		sh.account.NAT(sh.account.Subnet(vpc, nil), sh.account.Address(nil), nil)
		var once sync.Once
		sh.account.OnCall(func(c sim.Call) {
			if !c.Write {
				return
			}
			once.Do(func() {
				if err := newKeeper("").Keep(sh.Context(), []graph.Item{{Key: graph.Key{ID: vpc}}}, "second thoughts", ""); err != nil {
					sh.Error(err)
				}
			})
		})
		sh.want(exitFailed, "second thoughts", "delete", confirm, vpc, "--subtree")
		if !sh.account.Alive()[vpc] {
			sh.Error("the VPC was deleted")
		}
	})
}
