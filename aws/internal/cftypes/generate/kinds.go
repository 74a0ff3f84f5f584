package main

import (
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/names"
)

// target is a kind, with the ways in which a schema can point at it. They come from the kind's Known.
type target struct {
	kind     string
	types    []string       // CloudFormation's
	services []string       // its services in CloudFormation and in ARNs, in plain form
	nouns    []string       // in plain form: "securitygroup"
	pattern  *regexp.Regexp // finds its ids or ARNs in a property's pattern
	idiom    *regexp.Regexp
}

func (t target) isOf(service string) bool { return slices.Contains(t.services, service) }

// idioms are the names by which any service's properties mean a kind. Each is matched against the end of a field's stem.
var idioms = map[string]string{
	"certificate":       `certificatearn|certarn|acmcertificate`,
	"efs-file-system":   `filesystem(id|arn)`,
	"elastic-ip":        `allocationid|elasticip|eip(id|arn)`,
	"endpoint-service":  `endpointservice`,
	"firehose-stream":   `firehose(stream)?|deliverystream`,
	"fsx-file-system":   `filesystem(id|arn)`,
	"iam-policy":        `managedpolicy|managedpolicyreference|permissionsboundary`,
	"iam-role":          `role|principalarn`,
	"image":             `^ami|ami(id|arn)|imageid|(parent|base)image`,
	"instance":          `^instanceid`,
	"instance-profile":  `instanceprofile|instancerole`,
	"oidc-provider":     `openidconnectprovider`,
	"vpc-endpoint":      `vpce`,
	"event-bus":         `eventbus`,
	"key-pair":          `keypair|(ec2|ssh)key|^keyname`,
	"kms-key":           `kms\w*|cmk|(encryption|managed|master)key|keyarn`,
	"lambda-function":   `lambda\w*|function(arn|name)`,
	"load-balancer":     `loadbalancer|[ne]lb(arn|name)`,
	"log-group":         `loggroup|cloudwatchlogs?`,
	"private-ca":        `certificateauthority`,
	"s3-bucket":         `bucket|s3\w*(uri|url|path|location|arn|destination|prefix|source)|^s3`,
	"secret":            `secret(arn|id|name)|secretsmanager\w*|secretstore|credentialsarn`,
	"security-group":    `securitygroup`,
	"snapshot":          `snapshotid`,
	"sns-topic":         `sns\w*|topicarn`,
	"sqs-queue":         `sqs\w*|deadletter\w*arn|queueurl`,
	"subnet":            `subnet`,
	"user-pool":         `userpool`,
	"vpc":               `vpc`,
	"vpn-gateway":       `virtual(private)?gateway(id)`,
	"web-acl":           `webacl`,
	"ecr-repository":    `image(uri|url)|containeruri|^ecr\w*|ecr(image|repo)\w*|repositoryname`,
	"kinesis-stream":    `streamarn`,
	"opensearch-domain": `(opensearch|elasticsearch)\w*domain`,
}

// A field such as DestinationArn does not say what it names. It can be any of the receivers.
var (
	destination = regexp.MustCompile(`^(destination|target)(resource)?(arn|address)$`)
	receivers   = strings.Fields("firehose-stream kinesis-stream lambda-function log-group s3-bucket sns-topic sqs-queue")
)

// kinds finds the kinds that a field can name.
type kinds struct {
	all []target
	// services lists, for each noun of a type, the services that have a type of that noun.
	services map[string][]string
}

var notLetters = regexp.MustCompile(`[^a-z0-9]`)

func plain(name string) string { return notLetters.ReplaceAllString(strings.ToLower(name), "") }

func plainService(name string) string { return strings.TrimSuffix(plain(name), "v2") }

func newKinds(schemas []*schema) *kinds {
	k := &kinds{services: map[string][]string{}}
	for _, s := range schemas {
		k.services[plain(s.noun())] = append(k.services[plain(s.noun())], plainService(s.service()))
	}
	for _, known := range names.Known {
		k.all = append(k.all, targetOf(known))
	}
	return k
}

func targetOf(known names.Entry) target {
	t := target{kind: known.Kind, types: strings.Fields(known.Stack)}
	for _, name := range t.types {
		t.services, t.nouns = append(t.services, plainService(serviceOf(name))), append(t.nouns, plain(nounOf(name)))
	}
	var patterns []string
	for prefix := range strings.FieldsSeq(known.IDs) {
		patterns = append(patterns, `(^|[ ^(|/])`+prefix+`\)?\(?-[\[(\\]`)
	}
	for entry := range strings.FieldsSeq(known.ARNs) {
		service, resource, _ := strings.Cut(entry, ":")
		class, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(resource, "/"), ":", "/"), "/")
		t.services = append(t.services, plain(service))
		patterns = append(patterns, `[:(|]`+service+`[:)|].*`+regexp.QuoteMeta(strings.Trim(class, "*")))
		if len(t.types) == 0 && plain(class) != "" {
			t.nouns = append(t.nouns, plain(class))
		}
	}
	if len(patterns) > 0 {
		t.pattern = regexp.MustCompile(strings.Join(patterns, "|"))
	}
	if idiom := idioms[known.Kind]; idiom != "" {
		t.idiom = regexp.MustCompile(`(` + idiom + `)$`)
	}
	return t
}
