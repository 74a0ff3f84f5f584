//go:build moto

package aws_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"unsnarl/aws"
	"unsnarl/graph"
)

var awsCLI = flag.String("aws", "", "the AWS CLI; with it, the moto tests delete by running each plan's exported script")

// removeByScript runs a plan's script, and checks that it leaves nothing for a run to do.
func (w *world) removeByScript(o order) graph.Receipt {
	w.t.Helper()
	g, plan := w.planIn(w.scan(), o)
	script := must(aws.Script(g, plan))(w.t)
	w.wantWatchesToSee(script)
	// moto needs no waiting for, so a watch that never ends fails soon.
	w.shell("naps=0; sleep() { naps=$((naps + 1)); [ $naps -lt 10 ]; }\n" + script)
	receipt := w.run(plan)
	for _, item := range receipt.Deleted {
		// moto leaves some parts that AWS takes with their whole.
		if slices.ContainsFunc(plan.Steps, func(s graph.Step) bool { return s.Key == item.Key }) {
			w.t.Errorf("the script left %s:\n%s", item.Title, script)
		}
	}
	for _, item := range receipt.AlreadyGone {
		w.deleted(item)
	}
	receipt.Deleted = slices.Concat(receipt.Deleted, receipt.AlreadyGone)
	return receipt
}

// wantWatchesToSee runs a script's queries while their resources exist. moto
// deletes at once, so a query that never printed anything would otherwise pass.
func (w *world) wantWatchesToSee(script string) {
	w.t.Helper()
	for line := range strings.Lines(script) {
		query, watches := strings.CutPrefix(strings.TrimSpace(line), "gone ")
		if watches && !strings.Contains(query, "InUseBy") {
			if seen := w.shell(query + " --output text"); seen == "" || seen == "None" {
				w.t.Errorf("%s does not see its resource", query)
			}
		}
	}
}

func (w *world) shell(script string) string {
	w.t.Helper()
	cmd := exec.CommandContext(w.t.Context(), "sh", "-c", script)
	cmd.Stderr = w.t.Output()
	cmd.Env = []string{"PATH=" + filepath.Dir(*awsCLI) + ":" + os.Getenv("PATH"), "HOME=" + w.t.TempDir(), "AWS_ENDPOINT_URL=" + endpoint, "AWS_REGION=us-east-1",
		"AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test", "AWS_EC2_METADATA_DISABLED=true"}
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%v from:\n%s", err, script)
	}
	return strings.TrimSpace(string(out))
}
