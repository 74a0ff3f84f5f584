package clue

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func stateOf(resource string) string {
	return `{"version":4,"lineage":"l","resources":[` + resource + `]}`
}

func TestReadStateHoweverSaved(t *testing.T) {
	text := sample(t, "terraform.tfstate")
	want, err := ReadState(strings.NewReader(text))
	listener := Managed{"aws_lb_listener.alb", "listener", sampleListener, sampleListener, "us-east-1"}
	if err != nil || len(want.Resources) != 10 || !slices.Contains(want.Resources, listener) ||
		want.Lineage != "54f24679-4408-963b-23e1-86ec42ec020b" || !slices.Equal(want.Regions, []string{"us-east-1"}) {
		t.Fatalf("got %+v, %v", want, err)
	}
	for _, way := range encodings {
		if got, err := ReadState(strings.NewReader(way.save(text))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", way.name, got, err)
		}
	}
}

func TestReadStateTypes(t *testing.T) {
	for _, tt := range []struct{ tfType, attributes, want string }{
		{"aws_vpc", `"id":""`, ""},
		{"aws_alb", `"id":"L"`, "load-balancer L"},
		{"aws_lb_target_group_attachment", `"id":"x","target_group_arn":"G","target_id":"i-1","port":80`, "target-registration G,i-1,80"},
		{"aws_iam_role_policy_attachment", `"id":"x","role":"r","policy_arn":"P"`, "role-policy-attachment r/P"},
		{"aws_iam_role_policy_attachment", `"id":"x","role":"","policy_arn":"P"`, ""},
		{"aws_iam_policy_attachment", `"id":"x","roles":["a"],"users":["b"],"groups":null,"policy_arn":"P"`,
			"role-policy-attachment a/P; user-policy-attachment b/P"},
		{"aws_route53_record", `"id":"x","zone_id":"Z1","name":"api","fqdn":"api.example.com.","type":"A","set_identifier":"eu"`,
			"dns-record Z1/api.example.com/A/eu"},
		{"aws_security_group_rule", `"id":"sgrule-1","security_group_rule_id":"sgr-1a2b3c4d"`, "security-group-rule sgr-1a2b3c4d"},
		{"aws_security_group_rule", `"id":"sgrule-1","security_group_id":"sg-1a2b3c4d"`, ""},
		{"aws_internet_gateway_attachment", `"id":"x","internet_gateway_id":"igw-1","vpc_id":"vpc-1"`, "internet-gateway-attachment igw-1:vpc-1"},
		{"aws_appautoscaling_target", `"id":"x","resource_id":"service/a/b","scalable_dimension":"ecs:service:DesiredCount"`,
			"scalable-target service/a/b/ecs:service:DesiredCount"},
		{"aws_ecs_task_definition", `"id":"family","arn":"A:3"`, "task-definition A:3"},
		{"aws_db_instance", `"id":"db-ABC","identifier":"orders","password":"hunter2","port":{"odd":1}`, "db-instance orders"},
		{"aws_iot_thing", `"id":"j","arn":"arn:aws:iot:us-east-1:123456789012:thing/j"`, " arn:aws:iot:us-east-1:123456789012:thing/j"},
		{"aws_s3_bucket_policy", `"id":"logs"`, ""},
		{"aws_sns_topic_policy", `"id":"t","arn":"arn:aws:sns:us-east-1:123456789012:t"`, ""},
		{"aws_default_vpc", `"id":"vpc-1a2b3c4d","arn":"arn:aws:ec2:us-east-1:123456789012:vpc/vpc-1a2b3c4d"`, ""},
		{"aws_main_route_table_association", `"id":"rtbassoc-1a2b3c4d"`, ""},
		{"aws_acm_certificate_validation", `"id":"arn:aws:acm:us-east-1:123456789012:certificate/c"`, ""},
	} {
		state, err := ReadState(strings.NewReader(stateOf(fmt.Sprintf(
			`{"mode":"managed","type":%q,"name":"x","provider":"provider.aws","instances":[{"attributes":{%s}}]}`, tt.tfType, tt.attributes))))
		var got []string
		for _, m := range state.Resources {
			got = append(got, m.Kind+" "+m.ID)
		}
		if err != nil || strings.Join(got, "; ") != tt.want {
			t.Errorf("%s: got %q, %v; want %q", tt.tfType, got, err, tt.want)
		}
	}
}

func TestReadStateAddresses(t *testing.T) {
	got, err := ReadState(strings.NewReader(stateOf(`
		{"module":"module.net[0]","mode":"managed","type":"aws_vpc","name":"v",
		 "provider":"provider[\"registry.opentofu.org/hashicorp/aws\"].west",
		 "instances":[{"index_key":"a","attributes":{"id":"vpc-1","region":"us-west-2"}},{"index_key":0,"attributes":{"id":"vpc-2"}}]},
		{"mode":"data","type":"aws_vpc","name":"d","provider":"provider.aws","instances":[{"attributes":{"id":"vpc-3"}}]},
		{"mode":"managed","type":"aws_vpc","name":"o","provider":"provider.awsome","instances":[{"attributes":{"id":"vpc-4"}}]}`)))
	want := State{Lineage: "l", Regions: []string{"us-west-2"}, Resources: []Managed{
		{`module.net[0].aws_vpc.v["a"]`, "vpc", "vpc-1", "", "us-west-2"}, {"module.net[0].aws_vpc.v[0]", "vpc", "vpc-2", "", ""},
	}, OfNoKind: []Managed{{Address: "aws_vpc.o", ID: "vpc-4"}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestReadStateRefusals(t *testing.T) {
	for text, want := range map[string]string{
		stateOf(`{"mode":"hunter2"}`): "neither managed nor data",
		"":                            "empty",
		`{"version":3,"lineage":"hunter2","modules":[]}`: "version 3",
		`{"format_version":"1.2","planned_values":{}}`:   "plan",
		"PK\x03\x04hunter2":                              "plan",
		`{"format_version":"1.0","values":{}}`:           "show -json",
		`{"lineage":"l","encrypted_data":"hunter2"}`:     "encrypted",
		`{"version":3,"backend":{"type":"s3"}}`:          "backend",
		`{"version":4,"lineage":"hunter2`:                "cut off",
		"{\n\"version\":hunter2}":                        "line 2",
		`{"version":4,"resources":"hunter2"}`:            "another shape",
		`{"version":4}`:                                  "not a Terraform state",
		"Error: hunter2":                                 "--log",
		sample(t, "metadata.json"):                       "--metadata",
	} {
		if _, err := ReadState(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(),
			"hunter2") {
			t.Errorf("%q: got %v; want an error with %q that quotes nothing", text, err, want)
		}
	}
}

func TestStateSaysWhatNoKindCovers(t *testing.T) {
	entry := func(tfType, attributes string) string {
		const form = `{"mode":"managed","type":%q,"name":"x","provider":"provider.aws","instances":[{"attributes":{%s}}]}`
		return fmt.Sprintf(form, tfType, attributes)
	}
	const fleet, queue = "arn:aws:gamelift:us-east-1:210987654321:fleet/f", "arn:aws:sqs:us-east-1:123456789012:jobs"
	got, err := ReadState(strings.NewReader(stateOf(strings.Join([]string{
		entry("aws_gamelift_fleet", `"id":"f","arn":"`+fleet+`","service_role":"game","password":"hunter2","tags":{"a":"vpc-1a2b3c4d"},
			"network":[{"subnet_ids":["subnet-1a2b3c4d"],"queue":"`+queue+`","build":"s3://builds/1.zip"}]`),
		entry("aws_made_up_recorder", `"id":"r","role":"audit","store":[{"location":"trail/a"}],"action":{"FunctionName":"notify"}`),
		entry("aws_apigatewayv2_authorizer", `"id":"a","api_id":"k3x9q2m7ab"`),
		entry("aws_cognito_user_group", `"id":"g","user_pool_id":"us-east-1_A","role_arn":"arn:aws:iam::123456789012:role/admins"`),
		entry("aws_sqs_queue", `"id":"jobs","arn":"`+queue+`"`),
		entry("aws_s3_bucket_versioning", `"id":"builds","bucket":"builds"`),
		entry("aws_route", `"id":"r-1","nat_gateway_id":"nat-1a2b3c4d"`),
		entry("aws_s3_object", `"id":"k","arn":"arn:aws:s3:::builds/k"`),
	}, ","))))
	want := []Unmatched{
		{"aws_gamelift_fleet.x", "aws_gamelift_fleet", "f", fleet, []string{queue, "builds", "game", "subnet-1a2b3c4d"}},
		{"aws_made_up_recorder.x", "aws_made_up_recorder", "r", "", []string{"audit", "notify", "trail"}},
	}
	if err != nil || !reflect.DeepEqual(got.Unmatched, want) || !slices.Equal(got.Accounts, []string{"123456789012", "210987654321"}) {
		t.Errorf("got %+v in %v, %v", got.Unmatched, got.Accounts, err)
	}
}

func TestStateWithNoARNStillTellsItsAccount(t *testing.T) {
	for tfType, attributes := range map[string]string{
		"aws_vpc":                        `"id":"vpc-1a2b3c4d","owner_id":"210987654321"`,
		"aws_sqs_queue":                  `"id":"https://sqs.eu-west-1.amazonaws.com/210987654321/jobs"`,
		"aws_iam_role_policy_attachment": `"id":"x","role":"r","policy_arn":"arn:aws:iam::210987654321:policy/p"`,
	} {
		state, err := ReadState(strings.NewReader(stateOf(fmt.Sprintf(
			`{"mode":"managed","type":%q,"name":"x","provider":"provider.aws","instances":[{"attributes":{%s}}]}`, tfType, attributes))))
		if err != nil || !slices.Equal(state.Accounts, []string{"210987654321"}) {
			t.Errorf("%s: got %v, %v", tfType, state.Accounts, err)
		}
	}
}

func TestSkipDestroyProtects(t *testing.T) {
	state, err := ReadState(strings.NewReader(stateOf(`{"mode":"managed","type":"aws_cloudwatch_log_group","name":"x",
		"provider":"provider.aws","instances":[{"index_key":0,"attributes":{"id":"a","skip_destroy":true}},
		{"index_key":1,"attributes":{"id":"b","skip_destroy":false}}]}`)))
	if err != nil || !slices.Equal(state.Protected, []string{"aws_cloudwatch_log_group.x[0]"}) {
		t.Errorf("got %q, %v", state.Protected, err)
	}
}
