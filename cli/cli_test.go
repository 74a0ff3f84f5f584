package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"unsnarl/aws"
	"unsnarl/aws/sim"
)

// shell runs commands against one simulated account, in folders of its own.
type shell struct {
	*testing.T
	account *sim.Account
	stdin   string
	signals chan os.Signal
}

type result struct {
	code     int
	out, err string
}

const confirm = "--confirm=123456789012"

// isolate points every setting at an empty folder, and makes that the current one.
func isolate(t testing.TB) {
	home := t.TempDir()
	t.Chdir(home)
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(home, "aws-config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(home, "aws-credentials"))
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
}

func inDemo(t *testing.T, test func(sh *shell)) {
	isolate(t)
	synctest.Test(t, func(t *testing.T) {
		test(&shell{T: t, account: sim.DemoWith(sim.Options{PageSize: 50}), signals: make(chan os.Signal, 2)})
	})
}

// output can be written from several goroutines, as a file can.
type output struct {
	mu sync.Mutex
	b  strings.Builder
}

func (o *output) Write(text []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.b.Write(text)
}

// want runs a command, and checks its exit code and that its output holds some words.
func (sh *shell) want(code int, words string, args ...string) result {
	sh.Helper()
	var out, errOut output
	a := &app{in: strings.NewReader(sh.stdin), out: &out, errOut: &errOut, signals: sh.signals}
	if sh.account != nil {
		a.account = aws.Options{Config: new(sh.account.Config())}
	}
	r := result{code: a.run(sh.Context(), args)}
	r.out, r.err = out.b.String(), errOut.b.String()
	if r.code != code || !strings.Contains(r.out+r.err, words) {
		sh.Errorf("unsnarl %s: exit %d, want %d and %q\n%s%s", strings.Join(args, " "), r.code, code, words, r.err, r.out[:min(len(r.out), 3000)])
	}
	return r
}

func (sh *shell) listing(code int, args ...string) listingJSON {
	sh.Helper()
	var doc listingJSON
	if err := json.Unmarshal([]byte(sh.want(code, "", append(args, "-o", "json")...).out), &doc); err != nil {
		sh.Fatal(err)
	}
	return doc
}

func (sh *shell) id(name string) string {
	sh.Helper()
	return sh.listing(0, "list", name).Resources[0].ID
}

func (sh *shell) write(path, text string) string {
	sh.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		sh.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		sh.Fatal(err)
	}
	return path
}

func (sh *shell) read(path string) string {
	sh.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		sh.Fatal(err)
	}
	return string(text)
}

func (sh *shell) wantNoWrites() {
	sh.Helper()
	if writes := sh.account.Writes(); len(writes) > 0 {
		sh.Errorf("%d writes, the first %s", len(writes), writes[0].Name)
	}
}

func TestBadUsageWritesNothing(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.account.KeyPair("lab-web", nil)
		for words, args := range map[string][]string{
			"nothing is selected":       {"delete", confirm, "--subtree"},
			"--owner is empty":          {"delete", confirm, "--owner", "", "--orphans"},
			"--kind is empty":           {"delete", confirm, "--kind", "", "--orphans"},
			"can be given only once":    {"delete", confirm, "--owner", "ocp4", "--owner", "old"},
			"an id is empty":            {"delete", confirm, ""},
			"missing its key":           {"delete", confirm, "--tag", "stack="},
			"did you mean subnet":       {"list", "--kind", "subent"},
			"did you mean the command":  {"lsit"},
			"is not an age":             {"list", "--older-than", "soon"},
			"does not know \"all\"":     {"plan", "--orphans", "--allow", "all"},
			"no output format":          {"list", "-o", "yaml"},
			"was not found":             {"why", "sg-0123456789abcdef0"},
			"is ambiguous":              {"delete", confirm, "lab-web"},
			"the owners there are":      {"plan", "--owner", "ocp"},
			"no terminal to ask on":     {"delete", "--tag", "stack=lab"},
			"credentials are for":       {"delete", "--tag", "stack=lab", "--confirm", "999999999999"},
			"--read-only is set":        {"delete", confirm, "--tag", "stack=lab", "--read-only"},
			"is not a region":           {"list", "--region", "us-east"},
			"is not a URL":              {"list", "--endpoint-url", "localhost"},
			"unknown flag":              {"list", "--tags", "a"},
			"no such file":              {"why", "--log", "missing.log"},
			"needs an id":               {"why"},
			"runs exactly what was":     {"delete", confirm, "--plan", "p.json", "--allow", "data"},
			"a snapshot can plan, and ": {"delete", confirm, "--from", "s.json", "--orphans"},
		} {
			sh.want(exitUsage, words, args...)
		}
		sh.wantNoWrites()
	})
}

func TestListAndWhy(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "└─ ● target lab-alb:80 in lab-nlb-to-alb-80", "--tag", "stack=lab")
		listener := sh.listing(0, "why", sh.id("HTTP:80 on lab-alb")).Resources[0]
		if listener.State != "blocked" || len(listener.BlockedBy) != 1 ||
			!strings.Contains(listener.BlockedBy[0].Reason, "lab-nlb-to-alb-80") || len(listener.StepsToGo) != 2 {
			sh.Errorf("the listener is %+v", listener)
		}
		orphans := sh.listing(0, "list", "--orphans", "--older-than", "30d", "--sort", "cost").Resources
		unfit := func(r resourceJSON) bool { return r.Orphan == "" || r.Created.IsZero() }
		if len(orphans) < 2 || orphans[0].Monthly < orphans[len(orphans)-1].Monthly || slices.ContainsFunc(orphans, unfit) {
			sh.Errorf("old orphans by cost: %+v", orphans)
		}
		sh.want(0, "no longer has", "list", "--suspects", "--kind", "dns-record")
		balancer := sh.listing(0, "list", "--owner", "prod", "--kind", "classic-load-balancer").Resources[0]
		sh.want(0, "re-created 40 s later by role masters.prod", "history", balancer.ID)
		sh.account.Deny("elbv2:DescribeTargetHealth")
		doc := sh.listing(exitIncomplete, "why", listener.ID)
		if doc.Resources[0].State != "unknown" || doc.Gaps[0].Kind != "target-registration" {
			sh.Errorf("with a denial: %+v", doc)
		}
		sh.want(exitIncomplete, "DescribeTargetHealth is missing", "delete", confirm, listener.ID)
		sh.want(0, "is ready", "why", "ocp4-master-profile")
		sh.wantNoWrites()
	})
}

func TestErrorsFromALog(t *testing.T) {
	inDemo(t, func(sh *shell) {
		listener := sh.id("HTTP:80 on lab-alb")
		inUse := "Error: deleting ELBv2 Listener (" + listener + "): ResourceInUse: " +
			"Listener port '80' is in use by registered target 'x' and cannot be removed."
		for log, words := range map[string]string{
			inUse: "behind network load balancer lab-nlb",
			strings.Replace(inUse, "123456789012", "999999999999", 1): "in another account",
			strings.Replace(inUse, "us-east-1", "eu-west-1", 1):       "already gone from account 123456789012 (eu-west-1 and us-east-1)",
			"Error: creating IAM Instance Profile (ocp4-master-profile): EntityAlreadyExists: " +
				"Instance Profile ocp4-master-profile already exists.": "unsnarl delete ocp4-master-profile",
			"An error occurred (VpcLimitExceeded) when calling the CreateVpc operation: " +
				"The maximum number of VPCs has been reached.": "cluster ocp4, is dead",
		} {
			sh.stdin = log
			sh.want(0, words, "why", "--log", "-")
		}
		sh.want(0, "", "delete", confirm, "lab-alb:80 in lab-nlb-to-alb-80")
		sh.stdin = inUse
		sh.want(0, "A rerun will pass.\n\nThe usual cause", "--log", "-")
		sh.stdin = "Destroy complete!"
		sh.want(exitUsage, "no error", "why", "--log", "-")
	})
}

func TestATerraformStateSelectsWhatItManages(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.stdin = `{"version": 4, "terraform_version": "1.9.0", "lineage": "l", "resources": [{
			"mode": "managed", "type": "aws_key_pair", "name": "ops",
			"provider": "provider[\"registry.terraform.io/hashicorp/aws\"]",
			"instances": [{"attributes": {"id": "ops", "private_key": "hunter2"}}]}]}`
		sh.account.KeyPair("ops", nil)
		if found := sh.listing(0, "list", "--tfstate", "-").Resources; len(found) != 1 || found[0].Address != "aws_key_pair.ops" {
			sh.Errorf("found %+v", found)
		}
		sh.want(0, "still manages", "plan", "--tfstate", "-")
	})
}

func TestNewOrphansAreLeftOut(t *testing.T) {
	inDemo(t, func(sh *shell) {
		fresh := sh.account.Volume("", 1, nil)
		sh.account.SetAge(fresh, 0)
		sh.want(0, "an install may still be running", "delete", confirm, "--orphans", "--kind", "volume", "--allow", "data")
		if left := sh.listing(0, "list", "--orphans", "--kind", "volume").Resources; len(left) != 1 || left[0].ID != fresh || !left[0].New {
			sh.Errorf("left: %+v", left)
		}
	})
}

func TestDeleteAndItsJournal(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(exitIncomplete, "--allow data", "delete", confirm, "--tag", "stack=lab")
		sh.wantNoWrites()
		var receipt receiptJSON
		printed := sh.want(0, "", "delete", confirm, "--tag", "stack=lab", "--allow", "data", "-o", "json").out
		if err := json.Unmarshal([]byte(printed), &receipt); err != nil || len(receipt.Deleted) != 42 {
			sh.Errorf("deleted %d (%v)", len(receipt.Deleted), err)
		}
		run, _, _ := strings.Cut(sh.want(0, "Deleted 42 resources", "journal").out, " ")
		sh.want(0, "delete load balancer lab-alb", "journal", run)
		if info, err := os.Stat("unsnarl/journal/" + run + ".jsonl"); err != nil || info.Mode().Perm() != 0o600 {
			sh.Errorf("the journal is %v (%v)", info, err)
		}
		sh.want(0, "Nothing to delete", "delete", confirm, "--tag", "stack=lab")
	})
}

func TestNoJournalNoDelete(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.write("unsnarl/journal", "a file in the way")
		sh.want(exitFailed, "the journal could not be written", "delete", confirm, "--owner", "old")
		sh.wantNoWrites()
	})
}

func TestSignalsStopARun(t *testing.T) {
	for signals, words := range map[int]string{1: "still in flight: delete classic load balancer", 2: "Still in flight at AWS"} {
		inDemo(t, func(sh *shell) {
			var once sync.Once
			sh.account.OnCall(func(c sim.Call) {
				if len(sh.account.Writes()) > 0 && c.Name == "ec2:DescribeNetworkInterfaces" {
					once.Do(func() {
						for range signals {
							sh.signals <- os.Interrupt
						}
					})
				}
			})
			sh.want(exitIncomplete, words, "delete", confirm, "--owner", "old")
			if writes := sh.account.Writes(); len(writes) != 1 {
				sh.Errorf("%d writes, want only the load balancer's", len(writes))
			}
		})
	}
}

func TestCommandsThatNeedNoAccount(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	sh.want(0, "target-registration", "kinds")
	sh.want(0, "unsnarl version", "--version")
	sh.want(0, "bash completion", "completion", "bash")
	sh.want(0, "ec2:DeleteSubnet", "policy", "--delete")
	if browse := sh.want(0, "ec2:DescribeSubnets", "policy").out; strings.Contains(browse, "Delete") {
		t.Error("the browsing policy can delete")
	}
	sh.want(0, "DEMO", "list", "--demo")
}

func TestNoWayIntoAnAccount(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	t.Setenv("AWS_ENDPOINT_URL", "http://127.0.0.1:1")
	sh.want(exitFailed, "--demo", "list", "--region", "us-east-1")
	sh.want(exitUsage, "no AWS profile named", "list", "--profile", "missing")
	sh.write("aws-config", "[profile sso]\nsso_start_url = http://127.0.0.1:1\nsso_region = us-east-1\n"+
		"sso_account_id = 123456789012\nsso_role_name = admin\nregion = us-east-1\n")
	sh.want(exitFailed, "aws sso login --profile sso", "list", "--profile", "sso")
	t.Setenv("AWS_ACCESS_KEY_ID", "test")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "test")
	sh.want(exitUsage, "no region is set", "list")
	sh.want(exitFailed, "could not reach http://127.0.0.1:1", "list", "--region", "us-east-1")
}
