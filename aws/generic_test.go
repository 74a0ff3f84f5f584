package aws

import (
	"slices"
	"testing"
	"testing/synctest"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAScanAlsoListsTheTypesThatItIsToldOf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account := sim.New(sim.Options{})
		account.Generic("eu-west-1", "AWS::Kendra::Index", "far", sim.Properties{})
		account.Generic("us-east-1", "AWS::Kendra::Index", "unasked", sim.Properties{})
		account.Generic("us-east-1", "AWS::CloudFront::KeyGroup", "global", sim.Properties{})
		s, _ := Open(t.Context(), Options{Config: new(account.Config()), Regions: []string{"us-east-1", "eu-west-1"}})
		a, err := s.account(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		a.alsoList("eu-west-1", "AWS::Kendra::Index", "AWS::CloudFront::KeyGroup", "AWS::Evidently::Project", "AWS::EC2::Volume")
		a.alsoList("us-east-1", "AWS::CloudFront::KeyGroup")
		inv, err := s.Scan(t.Context(), nil)
		var found []string
		for _, n := range graph.Build(inv, graph.Settings{}).Nodes {
			if n.Generic() {
				found = append(found, n.Identifier+" in "+n.Region)
			}
		}
		if err != nil || !slices.Equal(found, []string{"global in global", "far in eu-west-1"}) {
			t.Errorf("it lists %v: %v", found, err)
		}
		if len(inv.Blind) != 1 || inv.Blind[0].Kind != "AWS::Evidently::Project" {
			t.Errorf("the blind spots are %v", inv.Blind)
		}
	})
}
