package clue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

const metadataLimit = megabyte

// Metadata is an OpenShift cluster's identity. A resource belongs to the cluster if it has all the tags of any one identifier.
type Metadata struct {
	Name, ID, InfraID, Region string
	Identifiers               []map[string]string
}

var otherPlatforms = strings.Fields(`azure gcp openstack vsphere baremetal libvirt ovirt
	ibmcloud powervs powervc nutanix alibabacloud kubevirt`)

// ReadMetadata reads the metadata.json of any OpenShift installer, up to 1 MB.
func ReadMetadata(r io.Reader) (Metadata, error) {
	var file map[string]json.RawMessage
	if err := readJSON(r, metadataLimit, "an OpenShift metadata.json", &file); err != nil {
		return Metadata{}, err
	}
	if !present(file["aws"]) {
		return Metadata{}, whyNotAWSMetadata(file)
	}
	var aws struct {
		Region     scalar          `json:"region"`
		Identifier json.RawMessage `json:"identifier"`
	}
	if json.Unmarshal(file["aws"], &aws) != nil {
		return Metadata{}, errors.New(`"aws" in this metadata.json is not an object; use the file as the installer wrote it`)
	}
	m := Metadata{
		Name:        scalarOf(file["clusterName"]),
		ID:          scalarOf(file["clusterID"]),
		InfraID:     scalarOf(file["infraID"]),
		Region:      string(aws.Region),
		Identifiers: identifiers(aws.Identifier),
	}
	if len(m.Identifiers) == 0 {
		return Metadata{}, errors.New("this metadata.json has no usable aws.identifier, and an empty one selects nothing; choose the " +
			"cluster with --owner NAME")
	}
	for _, tags := range m.Identifiers {
		// Before clusterID had a field of its own, only these tags held it.
		for _, key := range []string{"openshiftClusterID", "tectonicClusterID"} {
			if m.ID == "" {
				m.ID = tags[key]
			}
		}
	}
	return m, nil
}

func whyNotAWSMetadata(file map[string]json.RawMessage) error {
	for _, platform := range otherPlatforms {
		if present(file[platform]) {
			return fmt.Errorf("this metadata.json is for a cluster on %s, not AWS; remove it with openshift-install destroy cluster", platform)
		}
	}
	switch {
	case present(file["lineage"]), present(file["terraform_version"]):
		return errors.New("this is a Terraform state, not an OpenShift metadata.json; give it to --tfstate")
	case present(file["clusterName"]):
		return errors.New(`this metadata.json has no "aws" section, so its platform is not AWS; if the cluster is on AWS, choose it with ` +
			`--owner NAME`)
	}
	return errors.New(`this is not an OpenShift metadata.json: it has no "clusterName" or "aws"; look for the file in the install directory`)
}

// identifiers drops the whole of a faulty map, because dropping only the bad tag would make the map match more resources.
func identifiers(raw json.RawMessage) []map[string]string {
	var list []json.RawMessage
	if json.Unmarshal(raw, &list) != nil {
		list = []json.RawMessage{raw} // the earliest installers wrote one object
	}
	var usable []map[string]string
	for _, item := range list {
		var tags map[string]string
		ok := json.Unmarshal(item, &tags) == nil && len(tags) > 0
		for key, value := range tags {
			ok = ok && strings.TrimSpace(key) != "" && strings.TrimSpace(value) != ""
		}
		if ok {
			usable = append(usable, tags)
		}
	}
	return usable
}

func present(raw json.RawMessage) bool {
	return len(raw) > 0 && !bytes.Equal(raw, []byte("null"))
}
