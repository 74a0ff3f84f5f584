package cli

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"unsnarl/aws/sim"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

func TestASavedPlanRunsExactlyAsReviewed(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "Saved plan.json", "plan", "--owner", "old", "--out", "plan.json")
		saved := sh.read("plan.json")
		if again := sh.want(0, "", "plan", "--owner", "old", "-o", "json").out; again != saved {
			sh.Error("the same account gave a different plan")
		}
		for words, text := range map[string]string{
			"cut off":          saved[:len(saved)/2],
			"not JSON (at":     strings.TrimSuffix(saved, "\n}\n") + ",}",
			"no whole number":  strings.Replace(saved, `"version": 1`, `"version": "1"`, 1),
			"was edited":       strings.Replace(saved, `"id": "sg-`, `"id": "sg-1`, 1),
			"format version 2": strings.Replace(saved, `"version": 1`, `"version": 2`, 1),
			"is empty":         "",
			"is not JSON":      "Plan: 5 resources",
			"not an unsnarl p": sh.want(0, "", "scan", "--out", "-").out,
		} {
			sh.want(exitUsage, words, "delete", confirm, "--plan", sh.write("bad.json", text))
		}
		other := &shell{T: sh.T, account: sim.New(sim.Options{AccountID: "999999999999"})}
		other.want(exitUsage, "for account 123456789012", "delete", "--confirm=999999999999", "--plan", "plan.json")

		group := sh.listing(0, "list", "--owner", "old", "--kind", "security-group").Resources[0].ID
		template := sh.account.LaunchTemplate("latecomer", nil, group)
		sh.want(exitIncomplete, "new user: launch template latecomer", "delete", confirm, "--plan", "plan.json")
		sh.wantNoWrites()
		sh.account.Remove(template)

		sh.write("plan.json", "\uFEFF"+strings.ReplaceAll(saved, "\n", "\r\n"))
		sh.want(0, "Deleted 5 resources", "delete", confirm, "--plan", "plan.json")
		sh.want(0, "5 already gone", "delete", confirm, "--plan", "plan.json")
	})
}

func TestASnapshotAnswersOffline(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "", "scan", "--out", "account.json")
		offline := &shell{T: sh.T}
		for _, args := range [][]string{
			{"list", "-o", "json"}, {"why", "HTTP:80 on lab-alb"}, {"plan", "--owner", "ocp4", "--allow", "likely,data", "-o", "sh"},
		} {
			if sh.want(0, "", args...).out != offline.want(0, "", append(args, "--from", "account.json")...).out {
				sh.Errorf("%v differs on a snapshot", args)
			}
		}
		offline.want(exitUsage, "cut off", "list", "--from", sh.write("cut.json", sh.read("account.json")[:5000]))
		odd := strings.Replace(sh.read("account.json"), `"blocks"`, `"block"`, 1)
		offline.want(exitUsage, "unknown relation", "list", "--from", sh.write("odd.json", odd))
	})
}

// TestReleasedFormatsStillOpen reads files as the first release wrote them.
func TestReleasedFormatsStillOpen(t *testing.T) {
	released, err := filepath.Abs("testdata/format-1")
	if err != nil {
		t.Fatal(err)
	}
	inDemo(t, func(sh *shell) {
		sh.account = sim.New(sim.Options{})
		sh.want(0, "5 already gone", "delete", confirm, "--plan", released+"/plan.json", "--config", released+"/config.yaml")
		sh.want(0, "behind network load balancer lab-nlb", "why", "HTTP:80 on lab-alb", "--from", released+"/snapshot.json")
		sh.write("unsnarl/journal/first.jsonl", sh.read(released+"/journal.jsonl"))
		sh.want(0, "delete security group k8s-elb-", "journal", "first")
	})
}

func TestAConfigNeverFailsOpen(t *testing.T) {
	inDemo(t, func(sh *shell) {
		for words, text := range map[string]string{
			`unknown key "kep"`:        "kep:\n  - tag: a",
			`unknown key "tags"`:       "keep:\n  - tags: a",
			"where a list of rules":    "keep:\n  tag: a",
			"where a rule such as":     "keep:\n  - env=prod",
			"keep rule 2: it is empty": "keep:\n  - tag: a\n  -\n",
			"no tab for indenting":     "keep:\n\t- tag: a",
			"curly quotes":             "keep:\n  - tag: “env=prod”",
			"cut off before the name":  "keep:\n  - id: s3://",
			"no kind":                  "keep:\n  - kind: vpcs",
			"second YAML document":     "keep: []\n---\nkeep:\n  - tag: a",
			"already defined":          "keep: []\nkeep: []",
			"12-digit":                 "read_only_accounts: [prod]",
			"format version 2":         "version: 2\nfuture: true",
			"line 2":                   "keep:\n\t- tag: a",
			"marks account":            "read_only_accounts: [123456789012]",
		} {
			sh.write("unsnarl/config.yaml", text)
			sh.want(exitUsage, words, "delete", confirm, "--owner", "old")
		}
		sh.write("unsnarl/config.yaml", "\uFEFFversion: 1\r\nkeep:\r\n  - {name: ' K8s-elb-* ', kind: Security-Group}\r\n")
		sh.want(exitIncomplete, "a keep rule in the config", "delete", confirm, "--owner", "old")
		sh.want(exitUsage, "no such file", "delete", confirm, "--owner", "old", "--config", "missing.yaml")
		sh.wantNoWrites()
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("version: 1\nkeep:\n  - {tag: a=b, kind: vpc}\nread_only_accounts: ['123456789012']")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseConfig(strings.NewReader(text))
		if err == nil && (len(c.rules()) != len(c.Keep) || len(c.readOnlyAccounts()) != len(c.ReadOnlyAccounts)) {
			t.Error("a rule was lost")
		}
	})
}

func FuzzPlanAndSnapshot(f *testing.F) {
	f.Add(`{"format": "unsnarl plan", "version": 1, "steps": []}`)
	f.Add(`{"format": "unsnarl snapshot", "version": 1, "accounts": [{"id": "1"}], "kinds": [{"name": "a"}], "gaps": [], "resources": [
		{"id": "x", "kind": "a", "fixed": true, "links": [{"relation": "part-of", "to": {"id": "y"}}]},
		{"id": "y", "kind": "a", "links": [{"relation": "part-of", "to": {"id": "x"}}, {"relation": "blocks", "to": {"id": "x"}}]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := store.ReadPlan(strings.NewReader(text)); err == nil {
			t.Error("a plan with no checksum was accepted")
		}
		if inv, err := readSnapshot(strings.NewReader(text)); err == nil {
			g := graph.Build(inv, graph.Settings{})
			var p page
			p.tree(g, g.Nodes, graph.ByCost)
			for _, n := range g.Nodes {
				p.explain(g, n, "")
			}
		}
	})
}

const hostile = "a\x1b[2J\u202e\u009b'; touch owned; '$(touch owned)`touch owned`\ntouch owned\n\"]; x [label=\"<b>"

func TestTextStaysText(t *testing.T) {
	inDemo(t, func(sh *shell) {
		tags := sim.Tags{"Name": hostile, "odd": "yes", "kubernetes.io/cluster/" + hostile: "owned"}
		sh.account.KeyPair(hostile, tags)
		sh.account.KeyPair("file:///etc/passwd", tags)
		sh.account.Subnet(sh.account.VPC(tags), tags)
		for _, command := range []string{
			"list", "list -o json", "list -o dot", "list -o mermaid", "list -o csv", "list -o md",
			"why", "plan", "plan -o json", "plan -o dot", "plan -o sh",
		} {
			r := sh.want(0, "", append(strings.Fields(command), "--tag", "odd")...)
			if strings.ContainsFunc(r.out+r.err, func(c rune) bool { return c != '\n' && text.Unprintable(c) }) ||
				strings.Contains(r.out, "\ntouch") {
				sh.Errorf("%s printed a control character:\n%q", command, r.out)
			}
			if strings.HasSuffix(command, "dot") && strings.Contains(r.out, `x [label="`) ||
				strings.HasSuffix(command, "mermaid") && strings.Contains(r.out, "<b>") {
				sh.Errorf("%s let a name become syntax:\n%s", command, r.out)
			}
			sh.write("plan.sh", r.out)
		}
		if got := sh.listing(0, "list", "--tag", "odd", "--kind", "vpc").Resources[0].Name; got != hostile {
			sh.Errorf("JSON changed the name to %q", got)
		}
	})
	calls := runScript(t)
	name, _ := json.Marshal(hostile)
	if _, err := os.Stat("owned"); err == nil || !strings.Contains(calls, string(name[:10])) ||
		!strings.Contains(calls, `--cli-input-json {"KeyName":"file:///etc/passwd"}`) {
		t.Errorf("the script ran a name, or lost one:\n%s", calls)
	}
}

// runScript runs plan.sh with a stand-in for the AWS CLI, and returns the calls.
func runScript(t *testing.T) string {
	const fake = "#!/bin/sh\nprintf '%s\\n' \"$*\" >> calls\n[ \"$1\" != sts ] || echo 123456789012\n"
	if err := os.WriteFile("aws", []byte(fake), 0o700); err != nil {
		t.Fatal(err)
	}
	script := exec.Command("sh", "plan.sh")
	script.Env = []string{"PATH=" + os.Getenv("HOME") + ":/usr/bin:/bin"}
	if out, err := script.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return (&shell{T: t}).read("calls")
}

func TestAScriptWaitsWhereARunWould(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.write("plan.sh", sh.want(0, "", "plan", "--owner", "old", "-o", "sh").out)
	})
	calls := runScript(t)
	rest := calls
	for _, call := range []string{"elb delete-load-balancer --load-balancer-name a9f8",
		"ec2 describe-network-interfaces --network-interface-ids eni-",
		"ec2 revoke-security-group-ingress --group-id sg-", "--security-group-rule-ids sgr-", "ec2 delete-security-group --group-id sg-"} {
		var found bool
		if _, rest, found = strings.Cut(rest, call); !found {
			t.Fatalf("%q is missing or out of order:\n%s", call, calls)
		}
	}
}
