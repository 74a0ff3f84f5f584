package tui

import (
	"testing"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph/query"
)

func TestAGenericResourceIsReviewedAndDeleted(t *testing.T) {
	const index, id = "AWS::Kendra::Index", "11111111-2222-4333-8444-555555555555"
	for row, listed := range map[string][]string{"Kendra::Index handbook": {index}, "kendra index/": nil} {
		scenario(t, func(t *testing.T, account *sim.Account) {
			arn := account.Unmodelled("kendra", "index/"+id, sim.Tags{"team": "docs"})
			account.Generic("", index, id, sim.Properties{"Arn": arn, "Name": "handbook"})
			e := explore(t, account, Options{Backend: connect(t, account, aws.Options{Generic: aws.Generic{Types: listed}})})
			e.press("5")
			e.find(arn)
			e.isOn(row)
			e.ask("d")
			e.sees("generic", "contents and blockers are unknown")
			untouched(t, account)
			e.consent("handbook")
			e.sees("for good")
			e.confirm()
			e.rest()
			if e.sees("Deleted 1"); account.HasGeneric(id) {
				t.Error("it stays")
			}
		})
	}
}

func TestATypeThatWasNotListedDoesNotReadAsEmpty(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		types := []string{"AWS::Kendra::Index"}
		account.Deny("cloudcontrol:*")
		backend := connect(t, account, aws.Options{Generic: aws.Generic{Types: types}})
		explore(t, account, Options{Backend: backend, Selection: query.Selection{Types: types}}).sees("There may be more than is shown")
	})
}
