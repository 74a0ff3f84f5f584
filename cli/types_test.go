package cli

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

const (
	indexType = "AWS::Kendra::Index"
	ofIndexes = "--type=" + indexType
	handbook  = "11111111-2222-4333-8444-555555555555"
	wiki      = "99999999-2222-4333-8444-555555555555"
	generic   = "--allow=generic"
)

// index makes a Kendra index, and returns its ARN. more has the names and values of further properties.
func (sh *shell) index(id string, more ...any) string {
	arn := "arn:aws:kendra:us-east-1:123456789012:index/" + id
	properties := sim.Properties{"Id": id, "Arn": arn, "Name": "index-" + id[:2], "Description": "password hunter2"}
	for pair := range slices.Chunk(more, 2) {
		properties[pair[0].(string)] = pair[1]
	}
	sh.account.Generic("", indexType, id, properties)
	return arn
}

func (sh *shell) wantGeneric(alive bool, ids ...string) {
	sh.Helper()
	for _, id := range ids {
		if sh.account.HasGeneric(id) != alive {
			sh.Errorf("%s exists: %t, want %t", id, !alive, alive)
		}
	}
}

func TestATypeOfNoKindIsListedOnceWithItsTagsAndReferences(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		role := a.Role("indexer", nil)
		arn := sh.index(handbook, "RoleArn", a.ARN(role), "Tags", []any{map[string]any{"Key": "team", "Value": "docs"}})
		a.Unmodelled("kendra", "index/"+handbook, sim.Tags{"env": "test"})
		for _, args := range [][]string{{ofIndexes}, {"--type", ` "aws::kendra::index" `}, {handbook, ofIndexes}, {arn, ofIndexes},
			{"--deep", "--kind=other"}, {"--deep", "--where", "type:" + indexType}, {"--deep", "--where=type:kendra"}} {
			rows := sh.listing(0, append([]string{"list"}, args...)...).Resources
			if len(rows) != 1 {
				t.Fatalf("%v lists %v", args, rows)
			}
			if r := rows[0]; r.ID != arn || r.Kind != "other" || r.Type != indexType || r.Priced || len(r.Tags) != 2 || r.Uses[0].ID != role {
				t.Errorf("%v lists %+v", args, r)
			}
		}
		sh.want(0, "needs the generic consent", "why", handbook, ofIndexes)
		sh.want(2, "add --type or --deep", "list", "--where=type:glue")
		sh.want(2, "not found", "list", role, ofIndexes)
	})
}

func TestADefaultScanDoesNotAskCloudControl(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		a.Unmodelled("kendra", "index/"+handbook, sim.Tags{"env": "test"})
		sh.want(0, "unsupported", "list")
		before, volume := len(a.Calls()), a.Volume("", 1, nil)
		if rows := sh.listing(0, "list", "--type=AWS::EC2::Volume").Resources; len(rows) != 1 || rows[0].ID != volume {
			t.Errorf("a type that has a kind lists %v", rows)
		}
		if slices.ContainsFunc(a.Calls()[:before], func(c sim.Call) bool { return strings.HasPrefix(c.Name, "cloudcontrol:") }) {
			t.Error("the scan asked Cloud Control")
		}
	})
}

func TestAMistypedTypeGetsTheNearestNames(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		for typed, words := range map[string]string{"AWS::Kendra::Indx": "mean AWS::Kendra::Index?", "kendra": "AWS::Kendra::DataSource",
			"AWS::Kendra::Search": indexType, "???": "such as", " ": "is empty"} {
			sh.want(2, words, "list", "--type", typed)
		}
		if calls := a.Calls(); len(calls) > 0 {
			t.Errorf("%s was called", calls[0].Name)
		}
	})
}

func TestATypeThatCannotBeListedIsNeverNone(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		sh.want(0, "", "scan", "--out=plain.json")
		sh.want(3, "the scan did not list it", "list", ofIndexes, "--from=plain.json")
		sh.want(3, "cannot list this type", "list", "--type=AWS::Evidently::Project")
		sh.want(3, "cannot list this type", "list", "--type=AWS::APS::RuleGroupsNamespace")
		a.Deny("cloudcontrol:ListResources")
		for _, command := range [][]string{{"list"}, {"why"}, {"plan"}, {"scan", "--out=-"}, {"delete", confirm, generic}} {
			sh.want(3, "there may be some: "+indexType, append(command, ofIndexes)...)
		}
		sh.want(3, "a gap could hide it", "why", wiki, ofIndexes)
		sh.wantNoWrites()
		sh.want(0, "Deleted 1", "delete", handbook, ofIndexes, "--allow=generic,gaps", confirm)
	})
}

func TestDeepLeavesOutWhatAWSPutsInEveryAccount(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		a.Unmodelled("athena", "workgroup/reports", sim.Tags{"a": "b"})
		for _, name := range []string{"primary", "reports", "adhoc"} {
			a.Generic("", "AWS::Athena::WorkGroup", name, sim.Properties{"Name": name})
		}
		sh.index(handbook) // Kendra has left no trace
		var ids []string
		for _, r := range sh.listing(0, "list", "--deep", "--kind=other").Resources {
			ids = append(ids, r.Identifier)
		}
		if slices.Sort(ids); !slices.Equal(ids, []string{"adhoc", "reports"}) {
			t.Errorf("it lists %q", ids)
		}
		sh.want(0, "primary", "list", "--type=AWS::Athena::WorkGroup")
	})
}

func TestAGenericDeleteNeedsItsConsentAndStoresNoProperty(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		role := a.ARN(a.Role("indexer", nil))
		sh.index(handbook, "RoleArn", role)
		said := sh.want(3, "[generic]", "delete", handbook, ofIndexes, "--allow=data", confirm).out
		sh.want(3, "is used by "+indexType, "plan", role, ofIndexes)
		sh.want(0, "aws cloudcontrol delete-resource --identifier "+handbook, "plan", ofIndexes, generic, "-o=sh")
		sh.want(0, "", "scan", ofIndexes, "--out=scan.json", "--debug=calls.log")
		said += sh.want(0, "for good", "plan", role, handbook, ofIndexes, generic, "--from=scan.json", "--out=plan.json").out
		sh.want(2, "read-only", "delete", "--plan=plan.json", confirm, "--read-only")
		sh.wantNoWrites()

		sh.want(0, "Deleted 2", "delete", "--plan=plan.json", confirm)
		if writes := a.Writes(); writes[0].Name != "cloudcontrol:DeleteResource" || writes[1].Time.Sub(writes[0].Time) < sim.GenericDeletion {
			t.Errorf("the role did not wait for the index: %v", writes)
		}
		sh.want(0, "already gone", "delete", "--plan=plan.json", confirm)
		sh.want(3, "no "+indexType+" can be restored", "undo", "last", confirm)
		err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				said += sh.read(path)
			}
			return err
		})
		if err != nil || strings.Contains(said, "hunter2") {
			t.Errorf("a property was shown or stored: %v", err)
		}
	})
}

func TestARequestThatFailsLaterFailsItsStep(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		role := a.Role("indexer", nil)
		sh.index(handbook, "RoleArn", a.ARN(role))
		a.FailGenericDelete(handbook, `The index {"Password":"hunter2"} is in use.`)
		sh.want(1, "The index {…} is in use.", "delete", handbook, a.ARN(role), ofIndexes, generic, confirm)
		if writes := a.Writes(); len(writes) != 1 {
			t.Errorf("want one request, and the role left: %v", writes)
		}
	})
}

func TestALostReplyMakesNoSecondRequest(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		a.SetChaos(sim.Chaos{LostReply: 1})
		a.OnCall(func(c sim.Call) {
			if c.Write {
				a.SetChaos(sim.Chaos{})
			}
		})
		sh.want(0, "Deleted 1", "delete", ofIndexes, generic, confirm)
		if calls, requests := len(a.Writes()), a.GenericRequests(); calls != 2 || requests != 1 {
			t.Errorf("%d calls made %d requests", calls, requests)
		}
	})
}

func TestEveryKeepHoldsAGenericResource(t *testing.T) {
	pair := func(key, value string) []any { return []any{map[string]any{key: graph.KeepTag, value: "yes"}} }
	state := `{"version": 4, "lineage": "l", "resources": [{"mode": "managed", "type": "%s_kendra_index", "name": "docs",
		"provider": "provider[\"registry.terraform.io/hashicorp/%[1]s\"]", "instances": [{"attributes": {"id": "` + handbook + `"}}]}]}`
	for name, c := range map[string]struct {
		words string
		setUp func(*shell)
	}{
		"a list":          {"is tagged", func(sh *shell) { sh.index(handbook, "Tags", pair("Key", "Value")) }},
		"TagKey":          {"is tagged", func(sh *shell) { sh.index(handbook, "IndexTags", pair("TagKey", "TagValue")) }},
		"a map":           {"is tagged", func(sh *shell) { sh.index(handbook, "UserPoolTags", sim.Tags{graph.KeepTag: ""}) }},
		"JSON":            {"is tagged", func(sh *shell) { sh.index(handbook, "Tags", `{"unsnarl:keep": "yes"}`) }},
		"an unknown form": {"could not be read", func(sh *shell) { sh.index(handbook, "Tags", []any{"a=b"}) }},
		"the tagging API": {"is tagged", func(sh *shell) { sh.account.Unmodelled("kendra", "index/"+handbook, sim.Tags{graph.KeepTag: ""}) }},
		"no tagging API":  {"could not be read", func(sh *shell) { sh.account.Deny("resourcegroupstaggingapi:*") }},
		"no read":         {"could not be read", func(sh *shell) { sh.account.Deny("cloudcontrol:GetResource") }},
		"protection":      {"deletion protection", func(sh *shell) { sh.index(handbook, "DeletionProtection", sim.Tags{"Mode": "ENABLED"}) }},
		"the keeps file":  {"needed", func(sh *shell) { sh.want(0, "Kept", "keep", handbook, ofIndexes, "--reason=needed") }},
		"a shared keep":   {"needed", func(sh *shell) { sh.want(3, "", "keep", handbook, ofIndexes, "--reason=needed", "--shared", confirm) }},
		"a rule":          {"keep rule", func(sh *shell) { sh.write("unsnarl/config.yaml", "version: 1\nkeep: [{id: "+handbook+"}]") }},
		"a state":         {"manages it as aws_kendra", func(sh *shell) { sh.write("states/a.tfstate", fmt.Sprintf(state, "aws")) }},
		"awscc's state":   {"manages it as awscc_kendra", func(sh *shell) { sh.write("states/a.tfstate", fmt.Sprintf(state, "awscc")) }},
	} {
		t.Run(name, func(t *testing.T) {
			inEmpty(t, func(sh *shell, a *sim.Account) {
				sh.index(handbook)
				sh.write("states/empty.tfstate", `{"version": 4, "lineage": "e", "resources": []}`)
				c.setUp(sh)
				sh.want(3, c.words, "delete", ofIndexes, "--allow=generic,data,gaps,unprotect,partial", "--states=states", confirm)
				sh.wantNoWrites()
			})
		})
	}
}

func TestAKeepThatIsAddedDuringTheRunHolds(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		source := a.Generic("", "AWS::Kendra::DataSource", "s3|"+handbook, sim.Properties{"Id": "s3", "IndexId": handbook})
		sh.want(3, "belongs to "+indexType, "delete", handbook, ofIndexes, generic, confirm)
		a.OnCall(func(c sim.Call) {
			if c.Write {
				sh.index(handbook, "Tags", sim.Tags{graph.KeepTag: "late"})
			}
		})
		sh.want(1, "it is now kept", "delete", handbook, ofIndexes, generic, "--subtree", confirm)
		sh.wantGeneric(false, source)
		sh.wantGeneric(true, handbook)
	})
}

func TestAChildGoesBeforeItsParentAndSharesItsKeep(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const sources = "AWS::Kendra::DataSource"
		sh.index(handbook)
		sh.index(wiki, "Tags", sim.Tags{graph.KeepTag: ""})
		doomed := a.Generic("", sources, "a|"+handbook, sim.Properties{"Id": "a", "IndexId": handbook})
		kept := a.Generic("", sources, "b|"+wiki, sim.Properties{"Id": "b", "IndexId": wiki})
		sh.want(3, "index-99, which is kept", "delete", kept, "--type", sources, generic, confirm)
		sh.want(3, "Deleted 2", "delete", ofIndexes, "--type", sources, "--allow=generic,partial", confirm)
		sh.wantGeneric(false, handbook, doomed)
		sh.wantGeneric(true, wiki, kept)
	})
}

func TestAPropertyThatNamesAnotherTypeOfItsServiceSharesKeepsBothWays(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const glue, registries, schemas = "arn:aws:glue:us-east-1:123456789012:", "AWS::Glue::Registry", "AWS::Glue::Schema"
		family := func(name string, ofRegistry, ofSchema sim.Tags) (registry, schema string) {
			registry, schema = glue+"registry/"+name, glue+"schema/"+name+"/click"
			a.Generic("", registries, registry, sim.Properties{"Arn": registry, "Name": name, "Tags": ofRegistry})
			a.Generic("", schemas, schema, sim.Properties{"Arn": schema, "Name": "click",
				"Registry": sim.Properties{"Arn": registry}, "Tags": ofSchema})
			return registry, schema
		}
		_, ofKept := family("kept", sim.Tags{graph.KeepTag: ""}, sim.Tags{})
		withKept, _ := family("plain", sim.Tags{}, sim.Tags{graph.KeepTag: ""})
		sh.want(3, "which is kept", "delete", ofKept, "--type", schemas, generic, confirm)
		sh.want(3, "click", "delete", withKept, "--type", registries, "--subtree", generic, confirm)
		sh.wantNoWrites()
	})
}

func TestAChildThatCannotBeListedMayBeKept(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		sim.Handle(a, func(in *cloudcontrol.ListResourcesInput) (*cloudcontrol.ListResourcesOutput, error) {
			if *in.TypeName == "AWS::Kendra::Index" {
				return &cloudcontrol.ListResourcesOutput{ResourceDescriptions: []types.ResourceDescription{{Identifier: new(handbook)}}}, nil
			}
			return nil, sim.Refuse("AccessDeniedException", "not authorized to perform: kendra:ListDataSources")
		})
		sh.want(3, "which could not be listed", "delete", ofIndexes, generic, confirm)
		sh.wantNoWrites()
		sh.want(0, "Deleted 1", "delete", ofIndexes, "--allow=generic,gaps", confirm)
	})
}

func TestASettingOfAKeptResourceIsKept(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const policies = "AWS::S3::BucketPolicy"
		for name, tags := range map[string]sim.Tags{"plain": nil, "precious": {graph.KeepTag: ""}, "later": nil} {
			a.Generic("", policies, a.Bucket(name, 0, tags), sim.Properties{"Bucket": name})
		}
		sh.want(3, "precious, which is kept", "delete", "precious", "--type", policies, generic, confirm)
		sh.want(0, "", "plan", "later", "--type", policies, generic, "--out=plan.json")
		a.Tag("later", sim.Tags{graph.KeepTag: ""})
		sh.want(3, "now kept", "delete", "--plan=plan.json", confirm)
		sh.want(0, "Deleted 1", "delete", "plain", "--type", policies, generic, confirm)
		if !a.Alive()["plain"] || a.HasGeneric("plain") {
			t.Error("want the policy deleted, and its bucket left")
		}
	})
}

func TestControlsAreShownAndNeverDeleted(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		for _, name := range strings.Fields(`GuardDuty::Detector Organizations::Account CE::AnomalyMonitor Config::ConfigRule
			EC2::SnapshotBlockPublicAccess IAM::SAMLProvider RolesAnywhere::TrustAnchor SecurityHub::Hub`) {
			a.Generic("", "AWS::"+name, "one", sim.Properties{})
			everything := strings.Join(graph.ConsentWords(graph.Consents), ",")
			sh.want(3, "shows and never deletes", "delete", "--type=AWS::"+name, "--allow", everything, confirm)
		}
		sh.wantNoWrites()
	})
}

func TestATaggedResourceIsDeletedOnlyIfCloudControlShowsTheSameOne(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		tags := sim.Tags{"app": "docs"}
		volume := a.Volume("", 1, tags)
		sh.index(handbook)
		sh.index(wiki, "Arn", "arn:aws:kendra:us-east-1:123456789012:index/another")
		pipeline := a.Generic("", "AWS::CodePipeline::Pipeline", "release", sim.Properties{"Name": "release"})
		for _, path := range []string{"kendra:index/" + handbook, "kendra:index/" + wiki, "codepipeline:release"} {
			service, resource, _ := strings.Cut(path, ":")
			a.Unmodelled(service, resource, tags)
		}
		sh.want(3, "3 unsupported", "delete", "--tag=app=docs", "--allow=data", confirm)
		if a.Alive()[volume] || len(a.Writes()) != 1 {
			t.Errorf("without the consent, want only the volume deleted: %v", a.Writes())
		}
		sh.want(3, "1 unsupported", "delete", "--tag=app=docs", generic, confirm)
		sh.wantGeneric(false, handbook, pipeline)
		sh.wantGeneric(true, wiki)
	})
}

func TestOrphansNeverTakeAGenericResource(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		a.Unmodelled("kendra", "index/"+handbook, sim.Tags{"kubernetes.io/cluster/gone-x7k2p": "owned"})
		sh.want(0, "Nothing to delete", "delete", "--orphans", "--deep", "--sweep", generic, confirm)
		sh.want(0, "Nothing to delete", "delete", "--orphans", generic, confirm)
		sh.wantNoWrites()
	})
}

func TestAFailedReadQuotesNoProperty(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		for _, code := range []string{"HandlerFailureException", "AccessDeniedException", "SomethingNew"} {
			sim.Handle(a, func(*cloudcontrol.GetResourceInput) (*cloudcontrol.GetResourceOutput, error) {
				return nil, sim.Refuse(code, "cannot parse hunter2")
			})
			r := sh.want(0, code, "scan", ofIndexes, "--out=-", "--debug=calls.log")
			if strings.Contains(r.out+r.err+sh.read("calls.log"), "hunter2") {
				t.Errorf("%s is quoted", code)
			}
		}
	})
}

func TestThePolicyForDeletingCoversAServicesTypes(t *testing.T) {
	inEmpty(t, func(sh *shell, _ *sim.Account) {
		sh.want(0, "cloudformation:DeleteResource", "policy", "--delete")
		sh.want(0, "kendra:DeleteIndex", "policy", "--delete", "--service=kendra")
		said := sh.want(0, "kendra:ListIndices", "policy", "--service=kendra").out
		said += sh.want(0, "", "policy", "--delete", "--service=guardduty").out
		if strings.Contains(said, "kendra:Delete") || strings.Contains(said, "guardduty:Delete") {
			t.Error("it grants a delete that was not asked for, or is never made")
		}
	})
}

func TestAnIDThatShowsItsTypeNeedsNoFlag(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		arn := sh.index(handbook)
		a.Generic("", "AWS::Athena::WorkGroup", "nightly", sim.Properties{"Name": "nightly"})
		sh.want(0, "--type AWS::Athena::WorkGroup --region us-east-1 --allow generic", "why", "AWS::Athena::WorkGroup/nightly")
		sh.want(2, "or with --type", "plan", arn)
		sh.want(0, "Deleted 2", "delete", arn, "AWS::Athena::WorkGroup/nightly", generic, confirm)
	})
}

func TestAListMeansTheTypeThatIsAskedForAndNotItsNamesake(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		const workGroups = "--type=AWS::Athena::WorkGroup"
		a.Generic("", "AWS::Athena::WorkGroup", a.Role("nightly", nil), sim.Properties{"Name": "nightly"})
		sh.want(0, "delete AWS::Athena::WorkGroup nightly", "plan", "--ids", sh.write("ids.txt", "nightly\n"), workGroups, generic)
		sh.write("unsnarl/config.yaml", "version: 1\nkeep: [{id: 'arn:aws:athena:us-east-1:123456789012:workgroup/nightly'}]")
		sh.want(3, "keep rule", "plan", "nightly", workGroups, generic)
	})
}

func TestBlockersNameAGenericChildAndNeverTakeIt(t *testing.T) {
	inEmpty(t, func(sh *shell, a *sim.Account) {
		sh.index(handbook)
		a.Generic("", "AWS::Kendra::Faq", "f|"+handbook, sim.Properties{"Id": "f", "IndexId": handbook})
		sh.want(3, "delete it with --type AWS::Kendra::Faq", "delete", handbook, ofIndexes, "--blockers", generic, confirm)
		sh.wantNoWrites()
	})
}
