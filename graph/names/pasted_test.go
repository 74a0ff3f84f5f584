package names

import (
	"slices"
	"testing"
)

func TestReadPasted(t *testing.T) {
	const (
		vpc     = "vpc-0a1b2c3d4e5f60718"
		console = "https://eu-west-1.console.aws.amazon.com/"
		group   = "arn:aws:logs:eu-west-1:123456789012:log-group:/app"
		stack   = "arn:aws:cloudformation:eu-west-1:123456789012:stack/web/1"
		policy  = "arn:aws:iam::123456789012:policy/read"
	)
	for _, c := range []struct{ text, want, region string }{
		{` "` + vpc + "\",\r", vpc, ""},
		{"VPC-0A1B2C3D4E5F60718.", vpc, ""},
		{"(VPC-0A1B2C3D4E5F60718)", vpc, ""},
		{"“" + vpc + "”", vpc, ""},
		{"(" + vpc + ").", vpc, ""},
		{"[id=" + vpc + "]", vpc, ""},
		{"S3://Assets/", "assets", ""},
		{"z0123456789abcdefghij", "Z0123456789ABCDEFGHIJ", ""},
		{"/hostedzone/Z123", "Z123", ""},
		{"example.com.", "example.com", ""},
		{"s3://assets/", "assets", ""},
		{group + ":*", group, "eu-west-1"},
		{console + "vpcconsole/home?region=eu-north-1#VpcDetails:VpcId=" + vpc, vpc, "eu-north-1"},
		{console + "cloudwatch/home#logsV2:log-groups/log-group/$252Faws$252Flambda$252Ff/log-events", "/aws/lambda/f", "eu-west-1"},
		{console + "cloudformation/home#/stacks/events?stackId=arn%3Aaws%3Acloudformation%3Aeu-west-1%3A123456789012%3Astack%2Fweb%2F1&x=1",
			stack, "eu-west-1"},
		{console + "iam/home#/policies/details/arn%3Aaws%3Aiam%3A%3A123456789012%3Apolicy%2Fread?section=permissions", policy, "eu-west-1"},
		{console + "iam/home#/roles/details/deploy?section=permissions", "deploy", "eu-west-1"},
		{console + "ecs/v2/clusters/prod/services/web/health?region=eu-west-1", "web", "eu-west-1"},
		{console + "rds/home?region=eu-west-1#database:id=orders;is-cluster=false", "orders", "eu-west-1"},
		{console + "efs/home#/file-systems/fs-0a1b2c3d", "fs-0a1b2c3d", "eu-west-1"},
		{console + "ecr/repositories/private/123456789012/team/app?region=eu-west-1", "team/app", "eu-west-1"},
	} {
		got := ReadPasted(c.text)
		if !slices.Contains(got.Candidates, c.want) || got.Region != c.region {
			t.Errorf("ReadPasted(%q) = %+v, want %q in %q", c.text, got, c.want, c.region)
		}
	}
}

func TestPastedTextNeverWidensToAnotherResource(t *testing.T) {
	for _, text := range []string{
		"Orders", "s3://assets/2024/", "https://example.com/vpc-0a1b2c3d",
		"https://s3.console.aws.amazon.com/s3/buckets/assets?prefix=logs/",
		"https://console.aws.amazon.com/ec2/home#Instances:instanceId=i-0a1b2c3d,i-1a1b2c3d",
	} {
		if got := ReadPasted(text).Candidates; len(got) > 0 {
			t.Errorf("ReadPasted(%q) offers %q", text, got)
		}
	}
}

func FuzzReadPasted(f *testing.F) {
	f.Add("https://console.aws.amazon.com/ecs/v2/clusters/a/services/b?region=us-east-1")
	f.Add(`"S3://a/",`)
	f.Fuzz(func(t *testing.T, text string) {
		if got := ReadPasted(text).Candidates; slices.Contains(got, text) || slices.Contains(got, "") {
			t.Errorf("ReadPasted(%q) offers %q", text, got)
		}
	})
}
