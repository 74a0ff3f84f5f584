package clue

import (
	"reflect"
	"strings"
	"testing"
)

func TestReadMetadata(t *testing.T) {
	type tags = []map[string]string
	const id = "b78c01d7-0000-4000-8000-00000000000b"
	for text, want := range map[string]Metadata{
		sample(t, "metadata.json"): {"ocp4", id, "", "us-east-1", tags{{"openshiftClusterID": id}, {"kubernetes.io/cluster/ocp4": "owned"}}},
		`{"clusterName":"a","aws":{"region":"r","identifier":{"tectonicClusterID":"u"}}}`: {"a", "u", "", "r", tags{{"tectonicClusterID": "u"}}},
		`{"clusterName":"a","clusterID":"u","infraID":"a-x1y2z","aws":{"region":"r","clusterDomain":"a.example.com","identifier":
			[{},null,{"":"owned"},{"k":"v","openshiftClusterID":""},{"sigs.k8s.io/cluster-api-provider-aws/cluster/a-x1y2z":"owned"}]}}`: {
			"a", "u", "a-x1y2z", "r", tags{{"sigs.k8s.io/cluster-api-provider-aws/cluster/a-x1y2z": "owned"}},
		},
	} {
		for _, way := range encodings {
			if got, err := ReadMetadata(strings.NewReader(way.save(text))); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: got %+v, %v; want %+v", way.name, got, err, want)
			}
		}
	}
}

func TestReadMetadataRefusals(t *testing.T) {
	for text, want := range map[string]string{
		`{"clusterName":"a","gcp":{}}`:          "on gcp, not AWS",
		`{"aws":{"identifier":[{},{"k":" "}]}}`: "no usable",
		`{"aws":{}}`:                            "no usable",
		`{"name":"a"}`:                          "not an OpenShift",
		"null":                                  "not a JSON object",
		sample(t, "terraform.tfstate"):          "--tfstate",
		strings.Repeat(" ", megabyte+1):         "1 MB",
	} {
		if _, err := ReadMetadata(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v; want an error with %q", text, err, want)
		}
	}
}
