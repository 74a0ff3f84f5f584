package aws

import (
	"cmp"
	"fmt"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/kinds/cloudcontrol"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

const scriptHead = `#!/bin/sh
# A plan from unsnarl: %s in account %s.
# It does not check what has changed since the plan was made; unsnarl delete --plan does.
set -eu
export AWS_PAGER=

if [ "$(aws sts get-caller-identity --query Account --output text)" != %s ]; then
  echo "These credentials are for another account." >&2
  exit 1
fi

# there runs a query, and succeeds unless it prints nothing or fails as not found.
there() {
  if ! seen=$("$@" --output text 2>&1); then
    case $seen in
      *NotFound* | *NoSuch* | *DoesNotExist* | *NonExistent* | *"not found"* | *"does not exist"*) return 1 ;;
      *) printf '%%s\n' "$seen" >&2; exit 1 ;;
    esac
  fi
  [ -n "$seen" ] && [ "$seen" != None ]
}

# gone waits for that to end, for at most an hour.
gone() {
  tries=720
  while there "$@"; do
    tries=$((tries - 1))
    if [ "$tries" -eq 0 ]; then
      echo "Gave up waiting: $*" >&2
      exit 1
    fi
    sleep 5
  done
}
`

// script is a plan's shell script while it is written.
type script struct {
	text   strings.Builder
	graph  *graph.Graph
	waited map[graph.Key]bool
	with   map[graph.Key]graph.Key // each part's whole
	err    error
}

// Script writes a plan as AWS CLI commands. Each waits only for its own prerequisites, so slow deletions overlap as in a run.
func Script(g *graph.Graph, plan *plan.Plan) (string, error) {
	s := &script{graph: g, waited: map[graph.Key]bool{}, with: map[graph.Key]graph.Key{}}
	fmt.Fprintf(&s.text, scriptHead, text.Count(plan.Size(), "resource"), text.Clean(plan.Account), text.Quote(plan.Account))
	for _, h := range plan.Held {
		fmt.Fprintf(&s.text, "# Held back: %s: %s\n", h.Title, h.Reason)
	}
	if !plan.Runnable() {
		s.text.WriteString("\necho 'This plan deletes nothing: it is empty, or holds something back.' >&2\nexit 3\n")
		return s.text.String(), nil
	}
	for _, item := range plan.Items() {
		if g.Node(item.Key) == nil || kind.Named(item.Kind) == nil {
			return "", fmt.Errorf("this version cannot write a command for %s", item.Title)
		}
	}
	for i, step := range plan.Steps {
		fmt.Fprintf(&s.text, "\n# %d. %s\n", i+1, step.Sentence())
		for _, part := range step.Takes {
			s.with[part.Key] = part.With
		}
		for _, key := range step.After {
			s.wait(key)
		}
		r := g.Node(step.Key).Resource
		settled := kind.Named(r.Kind).Declared().Settle
		if settled != "" && step.Action == graph.Delete {
			fmt.Fprintf(&s.text, "gone %s\n", query(settled, r))
		}
		for _, line := range s.commands(graph.Write{Action: step.Action, Resource: r, Snapshot: step.SnapshotName}) {
			fmt.Fprintln(&s.text, line)
		}
	}
	s.text.WriteString("\n# What AWS is still deleting.\n")
	for _, item := range plan.Items() {
		s.wait(item.Key)
	}
	return s.text.String(), s.err
}

func (s *script) commands(w graph.Write) []string {
	commands, err := kind.Named(w.Resource.Kind).Script(w)
	if w.Resource.Generic() {
		commands = cloudcontrol.Script(w.Resource)
	}
	s.err = cmp.Or(s.err, err)
	return val.Map(commands, func(c kind.Command) string { return c.In(regionOf(w.Resource)) })
}

func query(template string, r *graph.Resource) string { return kind.Query(template, r).In(regionOf(r)) }

// regionOf returns the --region for a resource's commands. Most global kinds need none.
func regionOf(r *graph.Resource) string {
	if r.Region != graph.Global {
		return r.Region
	}
	deletes := kind.Named(r.Kind).Calls(graph.Delete)
	if r.Generic() {
		deletes = cloudcontrol.DeleteCalls()
	}
	return deletes[len(deletes)-1].Service().Home
}

// wait writes the command that waits until a resource is deleted, once per resource.
func (s *script) wait(key graph.Key) {
	if s.waited[key] {
		return
	}
	s.waited[key] = true
	whole, carried := s.with[key]
	if carried {
		s.wait(whole)
	}
	n := s.graph.Node(key)
	watch := kind.Named(n.Kind).Declared().Watch
	// A fixed part with no Linger is gone as soon as its parent is.
	if watch == "" || n.Fixed && n.Linger == 0 {
		return
	}
	// If deleting the parent left a part behind, delete the part too, as a run does. AWS may be deleting it already, so ignore errors.
	if carried && !n.Fixed && !n.Info.Attachment && n.State != graph.Deleting && len(n.Managers()) == 0 {
		for _, line := range s.commands(graph.Write{Action: graph.Delete, Resource: n.Resource}) {
			fmt.Fprintf(&s.text, "if there %s; then %s || true; fi\n", query(watch, n.Resource), line)
		}
	}
	fmt.Fprintf(&s.text, "gone %s\n", query(watch, n.Resource))
}
