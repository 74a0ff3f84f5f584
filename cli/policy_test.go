package cli

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws"
)

// granted returns each action of a policy, followed by its resources unless they are all.
func granted(t *testing.T, document string) []string {
	t.Helper()
	var policy struct {
		Statement []struct {
			Action   []string
			Resource json.RawMessage
		}
	}
	err := json.Unmarshal([]byte(document), &policy)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, statement := range policy.Statement {
		on := strings.TrimSuffix(" "+strings.Join(strings.Fields(string(statement.Resource)), ""), ` "*"`)
		for _, action := range statement.Action {
			all = append(all, action+on)
		}
	}
	return all
}

func TestPolicyFilesFitAndHoldEveryAction(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	for _, services := range [][]string{nil, {"--service", "sagemaker", "--service", "iot,connect"}} {
		args := append([]string{"policy", "--delete", "--undo"}, services...)
		want := granted(t, sh.want(0, "--out DIR", args...).out)
		paths := strings.Fields(sh.want(0, "", append(args, "--out", "policies")...).out)
		var got []string
		for _, path := range paths {
			if size := len(strings.Join(strings.Fields(sh.read(path)), "")); size > policyLimit {
				t.Errorf("%s has %d characters", path, size)
			}
			got = append(got, granted(t, sh.read(path))...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("the files hold %d actions, and the one document %d", len(got), len(want))
		}
		if services == nil && len(paths) > 10 {
			t.Errorf("there are %d files, and a role takes 10 policies unless its quota is raised", len(paths))
		}
	}
}

func TestPolicyAddsAServiceByAnyOfItsNames(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	plain := granted(t, sh.want(0, "", "policy").out)
	for _, action := range []string{"cloudformation:ListResources", "cloudformation:GetResource", "codebuild:BatchGetFleets"} {
		if !slices.Contains(plain, action) {
			t.Errorf("the policy for browsing lacks %s", action)
		}
	}
	for name, action := range map[string]string{
		"codepipeline": "codepipeline:GetPipeline", "Image Builder": "imagebuilder:ListInfrastructureConfigurations",
		"AWS::Kendra::Index": "kendra:DescribeIndex", "MSK": "kafka:ListReplicators", "kafka": "kafka:ListReplicators",
		"Amazon Athena": "athena:GetWorkGroup", "datasync.amazonaws.com": "datasync:ListTasks",
	} {
		got := granted(t, sh.want(0, "", "policy", "--service", name).out)
		if slices.Contains(plain, action) || !slices.Contains(got, action) {
			t.Errorf("--service %s does not add %s", name, action)
		}
	}
	sh.want(2, "did you mean codepipeline?", "policy", "--service", "codepipline")
	sh.want(2, "--service is empty", "policy", "--service", "")
}

func TestNoServicesPolicyHasAWildcardAWriteOrASecret(t *testing.T) {
	isolate(t)
	sh := &shell{T: t}
	read := regexp.MustCompile(`^[a-z0-9-]+:(Batch)?(Describe|List|Get|Search)\w*$`)
	secret := regexp.MustCompile(`(?i):(GetSecretValue|GetParameters?|GetObject|(Batch)?GetItem|GetStreamKey|DescribeUserPoolClient)$`)
	plain := granted(t, sh.want(0, "", "policy").out)
	for _, action := range granted(t, sh.want(0, "", "policy", "--service", strings.Join(aws.ServiceNames(), ",")).out) {
		if !slices.Contains(plain, action) && !read.MatchString(action) || secret.MatchString(action) || action == aws.APIRead {
			t.Errorf("the policy has %s", action)
		}
	}
}
