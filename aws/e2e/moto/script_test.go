//go:build moto

package moto

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

var awsCLI = flag.String("aws", "", "version 2 of the AWS CLI; with it, the moto tests delete by running each plan's exported script")

// removeByScript runs a plan's script, and checks that it leaves nothing for a run to do.
func removeByScript(w *World, endpoint string, o Order) run.Receipt {
	w.T.Helper()
	g, p := w.PlanIn(w.Scan(), o)
	script := Must(aws.Script(g, p))(w.T)
	wantWatchesToSee(w, endpoint, g, p, script)
	// moto needs no waiting for, so a watch that never ends fails soon.
	shell(w, endpoint, "naps=0; sleep() { naps=$((naps + 1)); [ $naps -lt 10 ]; }\n"+script)
	receipt := w.Run(p)
	for _, item := range receipt.Deleted {
		// moto leaves some parts that AWS takes with their whole.
		if slices.ContainsFunc(p.Steps, func(s plan.Step) bool { return s.Key == item.Key }) {
			w.T.Errorf("the script left %s:\n%s", item.Title, script)
		}
	}
	for _, item := range receipt.AlreadyGone {
		w.Deleted(item)
	}
	receipt.Deleted = slices.Concat(receipt.Deleted, receipt.AlreadyGone)
	return receipt
}

// wantWatchesToSee runs a script's queries while their resources exist. moto
// deletes at once, so a query that never printed anything would otherwise pass.
func wantWatchesToSee(w *World, endpoint string, g *graph.Graph, plan *plan.Plan, script string) {
	w.T.Helper()
	// A script's other queries wait for a change of state, and print nothing before it has begun.
	isWatch := func(query string) bool {
		return slices.ContainsFunc(plan.Items(), func(item graph.Item) bool {
			watch := kind.Named(item.Kind).Declared().Watch
			return watch != "" && strings.HasPrefix(query, kind.Query(watch, g.Node(item.Key).Resource).In(""))
		})
	}
	for line := range strings.Lines(script) {
		query, watches := strings.CutPrefix(strings.TrimSpace(line), "gone ")
		if watches && isWatch(query) {
			if seen := shell(w, endpoint, query+" --output text"); seen == "" || seen == "None" {
				w.T.Errorf("%s does not see its resource", query)
			}
		}
	}
}

func shell(w *World, endpoint, script string) string {
	w.T.Helper()
	cmd := exec.CommandContext(w.T.Context(), "sh", "-c", script)
	cmd.Stderr = w.T.Output()
	cmd.Env = []string{"PATH=" + filepath.Dir(*awsCLI) + ":" + os.Getenv("PATH"), "HOME=" + w.T.TempDir(), "AWS_ENDPOINT_URL=" + endpoint,
		"AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true"}
	out, err := cmd.Output()
	if err != nil {
		w.T.Fatalf("%v from:\n%s", err, script)
	}
	return strings.TrimSpace(string(out))
}
