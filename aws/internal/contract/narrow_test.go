package contract_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// holders says in words all that holds or uses a resource.
func holders(n *graph.Node) []string {
	return val.Union(strings.Split(Explanation(n), "\n"), val.Map(slices.Concat(n.Users(), n.Managers()), (*graph.Edge).Sentence))
}

// checkNarrowLook wants a narrow look at a resource to find it, and the holders that a scan does.
func checkNarrowLook(m *Modelled, n *graph.Node) error {
	g := graph.Build(Must(m.Session.Look(m.T.Context(), []graph.Item{{Key: n.Key, VPC: n.VPC}}, graph.ForReview))(m.T), graph.Settings{})
	near := g.Node(n.Key)
	if near == nil {
		return fmt.Errorf("a narrow look does not find %s", n.Title())
	}
	causes, more := n.Causes(100)
	found := holders(near)
	missed := val.Where(holders(n), func(holder string) bool { return !slices.Contains(found, holder) })
	if len(missed) > 0 && !more {
		return fmt.Errorf("of the %d causes of %s and its users, a narrow look misses %q", len(causes), n.Title(), missed)
	}
	return nil
}

// checkHolders asks each kind that can find the holders of a resource by a filter, and wants all that a scan linked to it.
// A narrow look does not show a wrong filter if it lists the kind for another reason, as in this crowded account it often does.
func checkHolders(m *Modelled, n *graph.Node) error {
	var faults []error
	for _, name := range val.Where(kind.Names(), func(name string) bool { return kind.Named(name).FindsHoldersOf(n.Kind) }) {
		for _, holder := range ofKind(plainScan(m.T), name) {
			if !slices.ContainsFunc(holder.Links, func(link graph.Link) bool { return link.To.Kind == n.Kind && link.To.ID == n.ID }) {
				continue
			}
			found, _ := kind.Named(name).CollectOnly(m.NewLook(holder.Region), []string{kind.HoldersOf(n.Key)}, kind.Linked)
			if !slices.ContainsFunc(found.Resources, func(r *graph.Resource) bool { return r.Key == holder.Key }) {
				faults = append(faults, fmt.Errorf("the filter for the holders of %s misses %s", n.Title(), holder.Title()))
			}
		}
	}
	return errors.Join(faults...)
}

// checkPoll wants a poll to find a resource. One that missed it would report it deleted.
func checkPoll(m *Modelled, n *graph.Node) error {
	found, err := m.Session.Poll(m.T.Context(), []*graph.Resource{n.Resource}, true)
	if err != nil || len(found) == 0 || !found[0].Created.Equal(n.Created) || found[0].Version != n.Version {
		return fmt.Errorf("a poll does not find %s as it was listed; error: %v", n.Title(), err)
	}
	return nil
}

// requestField is a field of one operation's input.
type requestField struct {
	called api.Operation
	name   string
}

// checkIDsMatter guards checkPoll and checkNarrowLook, which prove nothing of an id that the fixtures ignore.
// It spoils each id that a poll sends, one at a time, and wants the poll to see something else.
func checkIDsMatter(m *Modelled, nodes []*graph.Node) []error {
	poll := func() []byte {
		return Must(json.Marshal(val.Flat(nodes, func(n *graph.Node) []*graph.Resource {
			found, _ := m.Session.Poll(m.T.Context(), []*graph.Resource{n.Resource}, false) // a spoilt id may well fail
			return found
		})))(m.T)
	}
	described := strings.Join(val.Map(nodes, func(n *graph.Node) string { return n.ID + " " + n.ARN + " " + string(n.Raw) }), " ")
	var mu sync.Mutex
	sent := map[requestField]bool{}
	about := func(text string) bool { return text != "" && strings.Contains(described, text) }
	m.Alter = func(called api.Operation, in, out any) error {
		mu.Lock()
		defer mu.Unlock()
		for name, field := range idsIn(in) {
			if slices.ContainsFunc(Texts(field), about) && !reflect.ValueOf(out).Elem().IsZero() {
				sent[requestField{called, name}] = true
			}
		}
		return nil
	}
	unspoilt := poll()
	m.Alter = nil
	defer func() { m.Tamper = nil }()
	var faults []error
	for field := range sent {
		m.Tamper = func(called api.Operation, in any) {
			if called == field.called {
				setText(idsIn(in)[field.name], "elsewhere")
			}
		}
		if bytes.Equal(poll(), unspoilt) {
			faults = append(faults, fmt.Errorf("the fixtures answer %s alike whatever its %s is; give the reply that field, a when or an only",
				field.called.Name, field.name))
		}
	}
	return faults
}

// idsIn returns the fields of a request that hold free text, and the values of its filters.
func idsIn(in any) map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for field, value := range reflect.ValueOf(in).Elem().Fields() {
		if field.Type == reflect.TypeFor[*string]() || field.Type == reflect.TypeFor[[]string]() {
			all[field.Name] = value
		}
	}
	for _, f := range FiltersIn(in) {
		all["filter "+f.Name.String()] = f.Values
	}
	return all
}

// setText replaces what a field of a request holds, if it is set.
func setText(field reflect.Value, text string) {
	switch {
	case !field.IsValid() || field.IsZero():
	case field.Kind() == reflect.Slice:
		field.Set(reflect.ValueOf([]string{text}))
	default:
		reflect.Indirect(field).SetString(text)
	}
}

func TestAWrongFilterOrIDIsFound(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		check                func(*Modelled, *graph.Node) error
		kind, id             string
		call, field, becomes string // the fault: a field of a call gets another value
		want                 string
	}{
		{checkPoll, "subnet", "subnet-00000001", "DescribeSubnets", "filter subnet-id", "vpc-00000001", "does not find"},
		{checkPoll, "alarm", "app-alarm", "DescribeAlarms", "AlarmNames", "overall", "does not find"},
		{checkPoll, "iam-role", "app", "GetRole", "RoleName", "arn:aws:iam::123456789012:role/app", "does not find"},
		{checkHolders, "security-group", "sg-00000001", "DescribeInstances", "filter instance.group-id", "app", "misses"},
		{checkHolders, "security-group", "sg-00000001", "DescribeNetworkInterfaces", "filter group-id", "app", "misses"},
		{checkNarrowLook, "security-group", "sg-00000001", "DescribeSecurityGroups", "filter ip-permission.group-id", "app", "misses"},
		{checkNarrowLook, "security-group", "sg-00000002", "DescribeSecurityGroups", "filter egress.ip-permission.group-id", "app", "misses"},
	} {
		onFixtures(t, c.call+" "+c.field, func(t *testing.T, m *Modelled) {
			m.Tamper = func(called api.Operation, in any) {
				if called.Name == c.call {
					setText(idsIn(in)[c.field], c.becomes)
				}
			}
			wantFault(t, c.want, c.check(m, m.Find(plainScan(t), c.id, c.kind)))
		})
	}
}

func TestAWrongFilterNameIsFound(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{
		"instance.group": `ec2.DescribeInstances has no filter "instance.group"`,
		"instance-id":    "misses",
	} {
		onFixtures(t, name, func(t *testing.T, m *Modelled) {
			var mu sync.Mutex
			var complaints []error
			m.Complain = func(err error) {
				mu.Lock()
				defer mu.Unlock()
				complaints = append(complaints, err)
			}
			m.Tamper = func(_ api.Operation, in any) {
				for _, f := range FiltersIn(in) {
					if f.Name.String() == "instance.group-id" {
						f.Name.SetString(name)
					}
				}
			}
			missed := checkHolders(m, m.Find(plainScan(t), "sg-00000001"))
			wantFault(t, want, append(complaints, missed)...)
		})
	}
}

func TestAFixtureThatIgnoresAnIDIsFound(t *testing.T) {
	t.Parallel()
	onFixtures(t, "no when", func(t *testing.T, m *Modelled) {
		m.Add(`replies: [{iam.ListPolicyVersions: {Versions: [{VersionId: v2}]}}]`)
		wantFault(t, "ListPolicyVersions alike whatever its PolicyArn is", checkIDsMatter(m, ofKind(plainScan(t), "iam-policy"))...)
	})
}
