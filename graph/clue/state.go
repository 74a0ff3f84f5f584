package clue

import (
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

// State is what a Terraform state owns. It holds ids and nothing else.
type State struct {
	Lineage   string
	Resources []Managed
	Regions   []string // sorted
	Accounts  []string // sorted; empty if the file names none
	Unmatched []Unmatched
}

type stateFile struct {
	Version   scalar          `json:"version"`
	Lineage   scalar          `json:"lineage"`
	Resources []stateResource `json:"resources"`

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

// ReadState reads a Terraform or OpenTofu state of version 4, up to 256 MB.
func ReadState(r io.Reader) (State, error) {
	var file stateFile
	if err := readJSON(r, stateLimit, "a Terraform state", &file); err != nil {
		return State{}, err
	}
	if err := file.check(); err != nil {
		return State{}, err
	}
	state := State{Lineage: string(file.Lineage)}
	ports := file.targetGroupPorts()
	for i, res := range file.Resources {
		if res.Mode != "managed" && res.Mode != "data" && res.Mode != "ephemeral" {
			return State{}, fmt.Errorf("resource %d of this state is neither managed nor data; get an unedited copy with terraform state pull", i+1)
		}
		if !res.managedByAWS() {
			continue
		}
		for _, instance := range res.Instances {
			attrs := instance.Attributes
			if attrs.ID == "" {
				attrs = instance.Flat
			}
			if attrs.ID == "" {
				continue
			}
			if attrs.Port == "" {
				attrs.Port = ports[attrs.TargetGroup]
			}
			state.add(res.Type, res.address(instance.Key), &attrs)
		}
	}
	if len(state.Accounts) == 0 {
		state.Accounts = file.callers()
	}
	slices.Sort(state.Regions)
	slices.Sort(state.Accounts)
	return state, nil
}

// add takes in one instance of a managed resource.
func (s *State) add(tfType, address string, attrs *attributes) {
	for _, m := range owned(tfType, attrs) {
		m.Address, m.Region = address, attrs.region(m)
		s.Resources = append(s.Resources, m)
		s.Regions = withNew(s.Regions, m.Region)
		s.Accounts = withNew(s.Accounts, attrs.account(m))
	}
	if standsAlone(names.ShortType(tfType), attrs) {
		s.Unmatched = append(s.Unmatched, Unmatched{
			Address: address, Type: tfType, ID: string(attrs.ID), ARN: attrs.ownARN(), Names: attrs.names(),
		})
	}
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
	const pull = "run terraform state pull | unsnarl --tfstate -"
	const otherVersion = "this state is version %d, and only version 4 can be read; "
	version, err := strconv.Atoi(string(f.Version))
	switch {
	case bool(f.Encrypted):
		return errors.New("this is an encrypted OpenTofu state; run tofu state pull | unsnarl --tfstate -")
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
		return fmt.Errorf(otherVersion+"upgrade it with Terraform 0.12 or later, or select with --tag", version)
	case version > 4:
		return fmt.Errorf(otherVersion+"look for a newer unsnarl, or select with --tag", version)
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

// managedByAWS accepts provider["HOST/NAMESPACE/aws"] and the older provider.aws, with any module or alias.
func (r *stateResource) managedByAWS() bool {
	return r.Mode == "managed" && strings.HasPrefix(r.Type, "aws_") &&
		text.ContainsAny(r.Provider+".", `/aws"]`, `["aws"]`, "provider.aws.")
}

func (r *stateResource) address(key json.RawMessage) string {
	address := r.Type + "." + r.Name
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
