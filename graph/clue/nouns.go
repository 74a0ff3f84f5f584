package clue

import (
	"cmp"
	"strings"
)

// nouns are what errors, API calls and CloudFormation types call each kind, in
// lower case and without spaces. Every kind's own name is among them.
var nouns = func() map[string]string {
	m := pairs(`
		elb=classic-load-balancer elbclassicloadbalancer=classic-load-balancer elasticloadbalancingloadbalancer=classic-load-balancer
		lb=load-balancer alb=load-balancer nlb=load-balancer eip=elastic-ip ec2instance=instance ebsvolume=volume ami=image
		bucket=s3-bucket route53zone=hosted-zone ecstaskdefinition=task-definition autoscalinggroup=auto-scaling-group
		nodegroup=eks-node-group rdscluster=db-cluster rdsinstance=db-instance rdsdbinstance=db-instance databaseinstance=db-instance
		rdssubnetgroup=db-subnet-group rdsclusterparametergroup=db-cluster-parameter-group optiongroup=db-option-group
		elasticachecluster=cache-cluster replicationgroup=cache-replication-group elasticachesubnetgroup=cache-subnet-group
		elasticacheparametergroup=cache-parameter-group filesystem=efs-file-system mounttarget=efs-mount-target
		elasticsearchdomain=opensearch-domain opensearchservicedomain=opensearch-domain clustersubnetgroup=redshift-subnet-group
		secretsmanagersecret=secret metricalarm=alarm cloudwatchalarm=alarm managedpolicy=iam-policy
		cloudformationstack=stack vpcpeeringconnection=vpc-peering vpcendpointservice=endpoint-service`)
	for _, table := range []map[string]string{idKinds, arnKinds} {
		for _, kind := range table {
			m[strings.ReplaceAll(kind, "-", "")] = kind
		}
	}
	m["classicloadbalancer"] = "classic-load-balancer"
	delete(m, "secret")
	return m
}()

// everydayNouns mean a kind only in an error that came from AWS: Kubernetes has roles and secrets too.
var everydayNouns = pairs(`role=iam-role user=iam-user group=iam-group policy=iam-policy table=dynamodb-table
	function=lambda-function repository=ecr-repository queue=sqs-queue topic=sns-topic secret=secret address=elastic-ip`)

func anyNoun(name string) string { return cmp.Or(nouns[name], everydayNouns[name]) }

// knownByID has the kinds whose resources have no name to look for.
var knownByID = func() map[string]bool {
	m := set("listener listener-rule certificate")
	for _, kind := range idKinds {
		m[kind] = true
	}
	for _, kind := range []string{"security-group", "key-pair", "launch-template", "placement-group"} {
		delete(m, kind)
	}
	return m
}()

// token is a run of the characters that ARNs, ids and names are made of.
type token struct {
	text       string
	start, end int
	quoted     bool // it stands alone in quotes or brackets
}

func inToken(c byte, arn bool) bool {
	return isAlnum(c) || strings.IndexByte("-_./@+", c) >= 0 || arn && strings.IndexByte(":*=#", c) >= 0
}

func tokenize(s string) []token {
	tokens := make([]token, 0, len(s)/6+1)
	for i := 0; i < len(s); i++ {
		start, arn := i, strings.HasPrefix(s[i:], "arn:")
		for i < len(s) && inToken(s[i], arn) {
			i++
		}
		text := strings.TrimRight(s[start:i], ".:")
		if text == "" {
			continue
		}
		quoted := start > 0 && i < len(s) && strings.IndexByte(`'"([`, s[start-1]) >= 0 && strings.IndexByte(`'")]`, s[i]) >= 0
		tokens = append(tokens, token{text, start, start + len(text), quoted})
	}
	return tokens
}

// nounEndingAt returns the kind that the longest noun ending at tokens[i] means.
func nounEndingAt(s string, tokens []token, i int, fromAWS bool) string {
	phrase, kind := "", ""
	for j := i; j >= 0 && j > i-5 && (j == i || s[tokens[j].end:tokens[j+1].start] == " "); j-- {
		phrase = strings.ToLower(strings.ReplaceAll(tokens[j].text, "-", "")) + phrase
		if found := nouns[phrase]; found != "" {
			kind = found
		}
	}
	if kind != "" || !fromAWS {
		return kind
	}
	// "S3 Bucket Policy" and "Glue Catalog Table" are not the policy and the table that are meant here.
	if i > 0 && tokens[i-1].end+1 == tokens[i].start && isUpper(tokens[i-1].text[0]) && !strings.Contains(" The A An ", " "+tokens[i-1].text+" ") {
		return ""
	}
	return everydayNouns[strings.ToLower(tokens[i].text)]
}
