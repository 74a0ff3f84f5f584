package cli

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"unsnarl/aws/sim"
)

func TestAnAddressOrHostNameFindsItsOwner(t *testing.T) {
	inDemo(t, func(sh *shell) {
		a := sim.New(sim.Options{})
		sh.account = a
		subnet := a.Subnet(a.VPC(sim.Tags{"Name": "shop"}), nil)
		server, balancer := a.Instance(subnet, nil), a.NLB("front", nil, subnet)
		nat := a.NAT(subnet, a.Address(nil), nil)
		owners := map[string]string{"https://" + strings.ToUpper(a.DNSName(balancer)) + ".:443/health": balancer}
		for _, r := range sh.listing(0, "list", "--kind", "enis").Resources {
			owners[r.Facts["address"]] = r.PartOf
		}
		if len(owners) != 4 {
			t.Fatalf("want a host name, and the addresses of %s, %s and %s: %v", server, balancer, nat, owners)
		}
		snapshot := filepath.Join(t.TempDir(), "scan.json")
		sh.want(0, "", "scan", "--out", snapshot)
		for host, owner := range owners {
			for _, args := range [][]string{{"why", host}, {"list", host, "--from", snapshot}} {
				if found := sh.listing(0, args...).Resources; len(found) != 1 || found[0].ID != owner {
					t.Errorf("%v finds %+v, want %s", args, found, owner)
				}
			}
			sh.want(0, "only an address at which it answers now [likely]", "delete", host, confirm)
		}
		sh.wantNoWrites()
		sh.want(0, "", "keep", a.DNSName(balancer), "--shared", "--reason", "the front door", confirm)
		sh.want(3, "the front door", "delete", balancer, confirm)
	})
}

func TestAWordForAKindSaysWhatItWasTakenFor(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "ec2 is taken for the kind instance, and no other", "list", "--kind", "ec2")
		sh.want(0, "write iam-role to be sure of it [likely]", "delete", "--kind", "iam", confirm)
		sh.want(2, "did you mean lambda-function", "list", "--where", "kind:lamda")
		if out := sh.want(0, "through address association of", "list", "--kind", "eip").out; strings.Contains(out, "through of") {
			t.Error("an association is named without its noun")
		}
		sh.wantNoWrites()
	})
}

func TestASnapshotHasItsInstancesContactButNoDeleteGrows(t *testing.T) {
	inDemo(t, func(sh *shell) {
		a := sim.New(sim.Options{})
		sh.account = a
		server := a.Instance(a.Subnet(a.VPC(nil), nil), sim.Tags{"Team": "payments"})
		disk := a.Volume(server, 500, nil)
		made, err := ec2.NewFromConfig(a.Config()).CreateSnapshot(sh.Context(), &ec2.CreateSnapshotInput{VolumeId: &disk})
		if err != nil {
			t.Fatal(err)
		}
		snapshot := *made.SnapshotId
		for _, id := range []string{disk, snapshot} {
			if r := sh.listing(0, "why", id).Resources[0]; r.Contact != "payments" || r.ContactFrom.ID != server {
				t.Errorf("%s has the contact %q, from %+v", id, r.Contact, r.ContactFrom)
			}
			for _, where := range []string{"--where=contact:payments", "--where=-contact:none"} {
				if sh.takes(where, id) || !sh.takes(where, server) {
					t.Errorf("%s must take %s, and not %s", where, server, id)
				}
			}
		}
		sh.want(0, "because it was made from volume "+disk+"; the tag is on instance "+server, "why", snapshot)
		sh.want(0, "", "delete", "--where", "contact:payments kind:ec2,volume,snapshot", "--allow", "likely,data", confirm)
		if alive := a.Alive(); alive[server] || alive[disk] || alive[snapshot] {
			t.Errorf("with the consent, these remain: %v", alive)
		}
	})
}
