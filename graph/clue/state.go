package clue

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

const stateLimit = 256 * megabyte

// Managed is one AWS resource that a Terraform state owns. If its type maps to no kind, Kind is empty and ID is the ARN.
type Managed struct {
	Address, Kind, ID, ARN string
	Region                 string // empty if its entry does not tell
}

// Pulumi is the Tool of a Pulumi export.
const Pulumi = "Pulumi"

// State is what a Terraform state or a Pulumi export owns. It holds ids and addresses, and nothing else.
type State struct {
	Tool            string // empty for Terraform and OpenTofu
	Lineage, Serial string
	Resources       []Managed
	Regions         []string // sorted
	Accounts        []string // sorted; empty if the file names none
	Unmatched       []Unmatched

	Adopted    []Managed // what it manages, and is not known to delete in a destroy, such as a default VPC
	OfNoKind   []Managed // every managed entry that maps to no kind, with its own id, even a setting or another provider's
	References []Reference
	Protected  []string // the addresses of what its tool is told never to delete
}

type stateFile struct {
	Version   scalar          `json:"version"`
	Lineage   scalar          `json:"lineage"`
	Serial    scalar          `json:"serial"`
	Resources []stateResource `json:"resources"`

	Deployment *pulumiDeployment `json:"deployment"`
	Checkpoint *struct {
		Latest pulumiDeployment `json:"latest"`
	} `json:"checkpoint"`

	// These keys identify a state, or a file given by mistake for one, such as a plan.
	Terraform   seen `json:"terraform_version"`
	Modules     seen `json:"modules"`
	Backend     seen `json:"backend"`
	Encrypted   seen `json:"encrypted_data"`
	Format      seen `json:"format_version"`
	Planned     seen `json:"planned_values"`
	Changes     seen `json:"resource_changes"`
	ClusterName seen `json:"clusterName"`
}

type stateResource struct {
	Module    string `json:"module"`
	Mode      string `json:"mode"`
	Type      string `json:"type"`
	Name      string `json:"name"`
	Provider  string `json:"provider"`
	Instances []struct {
		Key        json.RawMessage `json:"index_key"`
		Attributes attributes      `json:"attributes"`
		Flat       attributes      `json:"attributes_flat"` // upgraded from 0.11 and not yet refreshed
	} `json:"instances"`
}

// ReadState reads a Terraform or OpenTofu state of version 4, or a Pulumi export or checkpoint, up to 256 MB.
func ReadState(r io.Reader) (State, error) {
	text, err := ReadText(r, stateLimit)
	if err != nil {
		return State{}, err
	}
	state, err := parseState(text)
	if err != nil {
		if file := recognise(text); file != nil && !file.state {
			err = file.givenFor("a state")
		}
		return State{}, err
	}
	slices.Sort(state.Regions)
	slices.Sort(state.Accounts)
	return state, nil
}

func parseState(text []byte) (State, error) {
	var file stateFile
	switch err := decodeJSON(text, "a Terraform state or a Pulumi export", &file); {
	case err != nil:
		return State{}, err
	case file.Deployment != nil && file.Version != "":
		return file.Deployment.state(), nil
	case file.Checkpoint != nil && file.Version != "":
		return file.Checkpoint.Latest.state(), nil
	}
	if err := file.check(); err != nil {
		return State{}, err
	}
	return file.state()
}

func (f *stateFile) state() (State, error) {
	state := State{Lineage: string(f.Lineage), Serial: string(f.Serial)}
	ports := f.targetGroupPorts()
	for i, res := range f.Resources {
		if res.Mode != "managed" && res.Mode != "data" && res.Mode != "ephemeral" {
			return State{}, fmt.Errorf("resource %d of this state is neither managed nor data; get an unedited copy with terraform state pull", i+1)
		}
		for _, instance := range res.Instances {
			attrs, address := instance.Attributes, res.address(instance.Key)
			if attrs.ID == "" && instance.Flat.ID != "" {
				attrs = instance.Flat
			}
			attrs.Port = cmp.Or(attrs.Port, ports[attrs.TargetGroup])
			switch {
			case res.Mode != "managed":
				state.addLookup(address, &attrs)
			case res.ofAWS() && attrs.ID != "":
				state.add(res.Type, address, &attrs)
			default:
				state.addForeign(address, &attrs)
			}
		}
	}
	if len(state.Accounts) == 0 {
		state.Accounts = f.callers()
	}
	return state, nil
}

// add takes in one instance of a managed resource.
func (s *State) add(tfType, address string, attrs *attributes) {
	short, listed := names.ShortType(tfType), owned(tfType, attrs)
	reference := Reference{Address: address, Kind: names.KindOfTerraformType(tfType), Names: attrs.names()}
	for _, m := range listed {
		m.Address, reference.Kind = address, cmp.Or(reference.Kind, m.Kind)
		s.own(m, attrs)
	}
	if string(attrs.SkipDestroy) == "true" {
		s.Protected = append(s.Protected, address)
	}
	if m, ok := adopted(short, address, attrs, listed); ok {
		s.Adopted, reference.Kind = append(s.Adopted, m), m.Kind
	}
	if reference.Kind == "" {
		s.addOfNoKind(address, attrs)
	}
	switch {
	case standsAlone(short, attrs):
		s.Unmatched = append(s.Unmatched, Unmatched{
			Address: address, Type: tfType, ID: string(attrs.ID), ARN: attrs.ownARN(), Names: reference.Names,
		})
		reference.Sort = UnmatchedEntry
	case reference.Kind == "":
		// A setting often has the id of what it configures.
		reference.Sort, reference.Names = SettingEntry, append(attrs.namesAndOwn(), attrs.uniqueIDs()...)
	}
	s.refer(reference)
}

func (s *State) own(m Managed, attrs *attributes) {
	m.Region = attrs.region(m)
	s.Resources = append(s.Resources, m)
	s.Regions = withNew(s.Regions, m.Region)
	s.Accounts = withNew(s.Accounts, attrs.account(m))
}

// withNew adds a value that is neither empty nor in the list already.
func withNew(list []string, value string) []string {
	if value == "" || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// callers returns the accounts that Terraform was signed in to, from any aws_caller_identity data sources.
func (f *stateFile) callers() []string {
	var accounts []string
	for _, res := range f.Resources {
		if res.Type != "aws_caller_identity" {
			continue
		}
		for _, instance := range res.Instances {
			caller, _ := names.ParseARN(string(instance.Attributes.ARN))
			accounts = withNew(accounts, caller.Account)
		}
	}
	return accounts
}

func (f *stateFile) check() error {
	const pull = "run terraform state pull, and give what it prints"
	const otherVersion = "this is a Terraform state of version %d, and only version 4 can be read; "
	version, err := strconv.Atoi(string(f.Version))
	switch {
	case bool(f.Encrypted):
		return errors.New("this is an encrypted OpenTofu state; run tofu state pull, and give what it prints")
	case bool(f.Planned || f.Changes):
		return errors.New("this is a Terraform plan, not a state; " + pull)
	case bool(f.Format):
		return errors.New("this is the output of terraform show -json, not a state; " + pull)
	case bool(f.ClusterName):
		return errors.New("this is an OpenShift metadata.json, not a Terraform state; give it to --metadata")
	case bool(f.Backend):
		return errors.New("this file holds Terraform's backend settings, not the state itself; " + pull)
	case err != nil, f.Lineage == "" && !bool(f.Terraform || f.Modules):
		return errors.New("this is not a Terraform state: it has no version and lineage; " + pull)
	case version < 4:
		return fmt.Errorf(otherVersion+"with Terraform 0.12 or later, "+pull, version)
	case version > 4:
		return fmt.Errorf(otherVersion+"look for a newer unsnarl", version)
	}
	return nil
}

// targetGroupPorts maps each target group to its port, which is the default for a target registered without one.
func (f *stateFile) targetGroupPorts() map[scalar]scalar {
	ports := map[scalar]scalar{}
	for _, res := range f.Resources {
		if res.Type != "aws_lb_target_group" && res.Type != "aws_alb_target_group" {
			continue
		}
		for _, instance := range res.Instances {
			if a := instance.Attributes; a.ARN != "" {
				ports[a.ARN] = a.Port
			}
		}
	}
	return ports
}

// ofAWS accepts provider["HOST/NAMESPACE/aws"] and the older provider.aws, with any module or alias.
func (r *stateResource) ofAWS() bool {
	return strings.HasPrefix(r.Type, "aws_") && text.ContainsAny(r.Provider+".", `/aws"]`, `["aws"]`, "provider.aws.")
}

func (r *stateResource) address(key json.RawMessage) string {
	address := r.Type + "." + r.Name
	if r.Mode != "managed" {
		address = r.Mode + "." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	var name string
	switch {
	case !present(key):
		return address
	case json.Unmarshal(key, &name) == nil:
		return address + "[" + strconv.Quote(name) + "]"
	}
	return address + "[" + scalarOf(key) + "]"
}
