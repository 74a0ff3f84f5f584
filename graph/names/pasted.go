package names

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Pasted is an id, ARN or name as a person gave it.
type Pasted struct {
	// Candidates are cleaned-up forms, likeliest first. Try the text as typed before them: a real name may end in a dot or have capitals.
	Candidates []string
	Region     string // from an ARN or a URL
	Kind       string // if the form shows it, as s3:// does
}

// ReadPasted strips what gets copied along with an id: quotes, commas, brackets, capitals, or a console URL around it.
func ReadPasted(text string) Pasted {
	var p Pasted
	add := func(candidates ...string) {
		for _, c := range candidates {
			if c != "" && c != text && !slices.Contains(p.Candidates, c) {
				p.Candidates = append(p.Candidates, c)
			}
		}
	}
	// Try the lightest trimming first, since a name may end in a bracket.
	add(strings.TrimSpace(text), strings.Trim(text, quoting))
	bare := strings.Trim(text, quoting+brackets)
	add(bare)
	// A full stop may follow the brackets, and Terraform writes [id=vpc-1a2b3c4d].
	if inner := strings.TrimRight(bare, ".:"); inner != strings.TrimRight(inner, quoting+brackets) {
		bare = strings.TrimRight(inner, quoting+brackets)
	}
	bare = strings.TrimPrefix(bare, "id=")
	lower := strings.ToLower(bare)
	switch {
	case strings.HasPrefix(lower, "s3://"):
		// A path names objects, and must not be taken for the whole bucket.
		bucket, key, _ := strings.Cut(bare[len("s3://"):], "/")
		if key == "" {
			p.Kind = "s3-bucket"
			add(bucket, strings.ToLower(bucket))
		}
	case strings.HasPrefix(strings.TrimPrefix(lower, "/"), "hostedzone/"):
		p.Kind = "hosted-zone"
		add(strings.ToUpper(bare[strings.LastIndexByte(bare, '/')+1:]))
	case lowerZoneID.MatchString(bare):
		add(bare, strings.ToUpper(bare))
	case strings.HasPrefix(lower, "https://") || strings.Contains(lower, "console.aws.amazon.com/"):
		link := readConsoleURL(bare)
		p.Kind, p.Region = link.Kind, link.Region
		add(link.Candidates...)
	default:
		plain := strings.TrimRight(strings.TrimSuffix(bare, ":*"), ".:")
		add(plain)
		if KindOfID(strings.ToLower(plain)) != "" {
			add(strings.ToLower(plain))
		}
	}
	for _, c := range append([]string{text}, p.Candidates...) {
		a, ok := ParseARN(c)
		if ok && IsRegion(a.Region) {
			p.Region = a.Region
			break
		}
	}
	return p
}

const brackets = "()[]{}<>|"

// lowerZoneID matches a hosted zone's id that has lost its capitals.
var lowerZoneID = regexp.MustCompile(`^z[0-9][0-9a-z]{10,20}$`)

// quoting is the punctuation around an id in JSON, YAML, Markdown or a word processor, and the invisible spaces.
const quoting = " \t\r\n\"'`,;\\“”‘’\u00a0\u200b\ufeff"

// Unmistakable returns the ARN or EC2-style id in pasted text, or else the text itself. It needs no graph, so it can decide what to scan.
// If the result finds nothing, the caller must still try the text as typed, which may be a name.
func Unmistakable(text string) string {
	forms := append([]string{text}, ReadPasted(text).Candidates...)
	// Try the last, cleanest form first: an ARN with a trailing comma would also parse as an ARN.
	for _, form := range slices.Backward(forms) {
		if KindOf(form) != "" {
			return form
		}
	}
	return text
}

// consolePage says where the URL of a console page has the resource's name.
type consolePage struct {
	service, marker, kind string
	ends                  string // the characters that end the name
}

// consolePages are the pages whose URL has no ARN or EC2-style id. Within a service, children come first: ECS tasks before clusters.
var consolePages = []consolePage{
	{"s3", "/buckets/", "s3-bucket", "/"},
	{"iam", "/roles/details/", "iam-role", "/"}, {"iam", "/roles/", "iam-role", "/$"},
	{"iam", "/users/details/", "iam-user", "/"}, {"iam", "/users/", "iam-user", "/$"},
	{"iam", "/groups/details/", "iam-group", "/"}, {"iam", "/groups/", "iam-group", "/$"},
	{"route53", "ListRecordSets/", "hosted-zone", "/"},
	{"lambda", "/functions/", "lambda-function", "/"},
	{"cloudwatch", "/log-group/", "log-group", "/"}, {"cloudwatch", ":alarm/", "alarm", ""},
	{"ecs", "/tasks/", "ecs-task", "/"}, {"ecs", "/services/", "ecs-service", "/"}, {"ecs", "/clusters/", "ecs-cluster", "/"},
	{"eks", "/nodegroups/", "eks-node-group", "/"}, {"eks", "/clusters/", "eks-cluster", "/"},
	{"rds", "database:id=", "", ";"}, {"rds", "db-snapshot:id=", "", ";"}, {"rds", "db-subnet-group:id=", "db-subnet-group", ";"},
	{"dynamodb", "name=", "dynamodb-table", ""}, {"dynamodb", "table=", "dynamodb-table", ""},
	{"secretsmanager", "name=", "secret", ""},
	{"kms", "/keys/", "kms-key", "/"},
	{"acm", "/certificates/", "certificate", "/"},
	{"sqs", "/queues/", "sqs-queue", "/"},
	{"ec2", "AutoScalingGroupDetails:id=", "auto-scaling-group", ";"}, {"ec2", "loadBalancerArn=", "", ";"},
	{"cloudfront", "/distributions/", "", "/"},
	{"apigateway", "/apis/", "", "/"}, {"apigateway", "api=", "", ""},
	{"events", "/rules/", "", "/"},
	{"elasticache", "/redis/", "", "/"}, {"elasticache", "/valkey/", "", "/"}, {"elasticache", "/memcached/", "", "/"},
	{"aos", "/domains/", "opensearch-domain", "/"},
	{"redshift", "cluster=", "redshift-cluster", ""},
	{"ecr", "/private/", "ecr-repository", ""},
}

// readConsoleURL finds the resource that a page of the AWS console shows. A URL that names several gives no candidate.
func readConsoleURL(address string) Pasted {
	host, page, _ := strings.Cut(strings.TrimPrefix(address, "https://"), "/")
	if !text.ContainsAny(host, "console.aws.amazon.com", "console.amazonaws") {
		return Pasted{}
	}
	p := Pasted{Region: RegionIn(strings.ReplaceAll(host, ".", " "))}
	_, region, _ := strings.Cut(page, "region=")
	region = text.UpTo(region, "&#;")
	if IsRegion(region) {
		p.Region = region
	}
	name, kind := nameOnPage(page)
	if name != "" {
		p.Candidates, p.Kind = []string{name}, kind
		return p
	}
	var refs []string
	for _, t := range Tokenize(unescape(page)) {
		ref := refIn(t.Text)
		if ref != "" && !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	if len(refs) == 1 {
		p.Candidates = refs
	}
	return p
}

func nameOnPage(page string) (name, kind string) {
	for _, c := range consolePages {
		_, after, found := strings.Cut(page, c.marker)
		if !found || !strings.HasPrefix(page, c.service) {
			continue
		}
		name = unescape(text.UpTo(after, "?&#"+c.ends))
		if c.kind == "ecr-repository" {
			_, name, _ = strings.Cut(name, "/") // the account comes first
		}
		if c.kind == "s3-bucket" && strings.Contains(page, "prefix=") {
			return "", "" // a folder is not the bucket
		}
		return name, cmp.Or(KindOf(name), c.kind)
	}
	return "", ""
}

// refIn returns the ARN or EC2-style id that ends a piece of a URL, or "".
func refIn(piece string) string {
	i := strings.Index(piece, "arn:aws")
	if i >= 0 {
		return text.UpTo(piece[i:], "#")
	}
	for segment := range strings.SplitSeq(piece, "/") {
		if KindOf(segment) != "" {
			return segment
		}
	}
	return ""
}

// unescape undoes a URL's escapes. CloudWatch escapes twice, and then writes $ for %.
func unescape(s string) string {
	s = strings.ReplaceAll(s, "$25", "%")
	plain, err := url.PathUnescape(s)
	if err != nil {
		return s
	}
	return strings.ReplaceAll(plain, "/arn:", " arn:")
}
