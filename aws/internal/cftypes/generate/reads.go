package main

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// permissions returns the actions of some handlers, or of all. Schemas are careless of case, which IAM ignores.
func (s *schema) permissions(handlers ...string) []string {
	var all []string
	for name, handler := range s.Handlers {
		for _, action := range handler.Permissions {
			prefix, operation, _ := strings.Cut(strings.TrimSpace(action), ":")
			if operation != "" && (len(handlers) == 0 || slices.Contains(handlers, name)) {
				all = append(all, strings.ToLower(prefix)+":"+strings.ToUpper(operation[:1])+operation[1:])
			}
		}
	}
	return sorted(all)
}

func actionsIn(schemas []*schema) []string {
	var all []string
	for _, s := range schemas {
		all = append(all, s.permissions()...)
	}
	return sorted(all)
}

var (
	readAction = regexp.MustCompile(`^[a-z0-9-]+:(Batch)?(Describe|List|Get|Search)[A-Za-z0-9]*$`)
	// revealing matches the reads that return secrets or data, and not only settings.
	revealing = regexp.MustCompile(`(?i)^(sts:.*|s3(-outposts|express)?:(GetObject.*|ListBucket(Versions)?)|ssm:GetParameter.*` +
		`|dynamodb:.*(Item|Records)|kinesis:GetRecords|s3tables:GetTableData|s3vectors:(Get|List)Vectors|logs:GetLog(Events|Record)` +
		`|ecr:(BatchGetImage|GetDownloadUrlForLayer)|lambda:GetLayerVersion|kms:GetParametersForImport|(glue|datazone):GetConnections?` +
		`|cognito-idp:(DescribeUserPoolClient|DescribeIdentityProvider|ListUsers.*)|appsync:ListApiKeys|geo:DescribeKey|ivs:.*StreamKey` +
		`|amplify:(Get|List)(Apps?|Branch(es)?)|ec2:DescribeVpnConnections` +
		`|.*:(Batch)?Get\w*(SecretValue|Password|PasswordData|Token|Credentials|AccessDetails))$`)
)

// reads returns the actions that listing and reading need, and that are safe to grant. A wildcard stands for its known matches.
func (s *schema) reads(known []string) []string {
	var all []string
	for _, action := range s.permissions("list", "read") {
		all = append(all, action)
		if start, isWild := strings.CutSuffix(action, "*"); isWild {
			all = append(all, slices.DeleteFunc(slices.Clone(known), func(other string) bool { return !strings.HasPrefix(other, start) })...)
		}
	}
	return slices.DeleteFunc(sorted(all), func(action string) bool { return !readAction.MatchString(action) || revealing.MatchString(action) })
}

// helpers are the prefixes that the handlers of many other services need.
var helpers = strings.Fields(`cloudformation cloudwatch ec2 elasticloadbalancing events firehose glue iam kms lambda logs organizations
	ram s3 secretsmanager sns sso sso-directory sts tag`)

// prefix returns the IAM prefix of the type's own actions.
func (s *schema) prefix() string {
	service, score := strings.ToLower(s.service()), map[string]int{}
	for _, action := range slices.Concat(s.permissions(), s.permissions("list"), s.permissions("read")) {
		prefix, operation, _ := strings.Cut(action, ":")
		switch bare := strings.ReplaceAll(prefix, "-", ""); {
		case bare == strings.TrimSuffix(service, "v2"):
			score[prefix] += 10_000
		case !slices.Contains(helpers, prefix) && strings.Contains(operation, s.noun()):
			score[prefix] += 1000
		case !slices.Contains(helpers, prefix), strings.Contains(service, bare):
			score[prefix] += 100
		default:
			score[prefix]++
		}
	}
	best := ""
	for prefix := range score {
		if cmp.Or(cmp.Compare(score[prefix], score[best]), cmp.Compare(best, prefix)) > 0 {
			best = prefix
		}
	}
	return best
}
