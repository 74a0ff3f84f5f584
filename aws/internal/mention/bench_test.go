package mention

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// BenchmarkLargeAccount does all that follows a scan's calls: it searches every resource's strings, builds the graph, finds the orphans
// and plans the deletion of everything. MB-live is what the resources, the graph and the plan then hold.
func BenchmarkLargeAccount(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			scanned := largeAccount(size)
			var g *graph.Graph
			var p *plan.Plan
			var searching time.Duration
			for b.Loop() {
				inv, began := scanned.Inventory, time.Now()
				inv.Resources = slices.Clone(inv.Resources)
				Link(inv.Resources, scanned.listings)
				searching += time.Since(began)
				g = graph.Build(inv, graph.Settings{})
				p, _ = plan.Make(g, plan.Request{Chosen: graph.Keys(g.Nodes), Allow: graph.Consents})
				named := g.NodesThat(func(n *graph.Node) bool { return len(n.NamedIn) > 0 })
				if len(named) == 0 || len(g.Orphans()) == 0 || p.Size() != size {
					b.Fatalf("%d are named in text; %d orphans; %d of %d planned", len(named), len(g.Orphans()), p.Size(), size)
				}
			}
			*scanned = madeUp{} // a scan keeps no text
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-live")
			b.ReportMetric(float64(searching.Nanoseconds())/float64(b.N), "search-ns/op")
			runtime.KeepAlive(g)
			runtime.KeepAlive(p)
		})
	}
}

const madeUpAccount, madeUpRegion = "123456789012", "us-east-1"

// madeUp is an account of real kinds, as its listings would describe it.
type madeUp struct {
	graph.Inventory
	listings []*kind.Listing

	byKind map[string]*kind.Listing
	count  int
	// These are of the team whose resources are being added.
	team      int
	vpc, zone string
}

// largeAccount gives each team 1,000 resources: a VPC with a cluster, old snapshots, DNS records, and some functions with their queues.
// Half the clusters are dead.
func largeAccount(size int) *madeUp {
	a := &madeUp{byKind: map[string]*kind.Listing{}}
	for ; a.count < size; a.team++ {
		a.addTeam()
	}
	for _, name := range slices.Sorted(maps.Keys(a.byKind)) {
		a.listings = append(a.listings, a.byKind[name])
		a.Resources = append(a.Resources, a.byKind[name].Resources...)
	}
	a.Taken, a.Kinds = time.Now(), kind.Infos()
	a.Accounts = []graph.Account{{ID: madeUpAccount, Regions: []string{madeUpRegion}, AllRegions: true}}
	a.Inventory = a.AllListed()
	return a
}

func (a *madeUp) addTeam() {
	end := a.count + 1000
	a.vpc = ""
	a.vpc = a.addEC2("vpc", "vpc", "CidrBlock=10.0.0.0/16").ID
	a.zone = a.add("hosted-zone", fmt.Sprintf("Z%019d", a.team), "", "Config.Comment=managed by the platform team").ID
	for range 5 {
		subnet := a.addEC2("subnet", "subnet", "CidrBlock=10.0.0.0/20", "AvailabilityZone=us-east-1a", "AvailabilityZoneId=use1-az4")
		group := a.addEC2("security-group", "sg", "Description=the nodes of a service, and its load balancer")
		subnet.Links, group.Links = links(graph.Blocks, a.vpc), links(graph.Blocks, a.vpc)
		for range 20 {
			a.addServer(subnet.ID, group.ID)
		}
		for range 10 {
			a.addFunction()
		}
	}
	for a.count < end {
		name := fmt.Sprintf("host-%d.team-%d.example.com", a.count, a.team)
		record := a.add("dns-record", a.zone+"/"+name+"/A", "", "Name="+name+".", "ZoneId="+a.zone,
			fmt.Sprintf("ResourceRecords.Value=10.%d.%d.%d", a.team, a.count%1000/250, a.count%250))
		record.Aliases, record.Links = []string{name}, slices.Concat(links(graph.PartOf, a.zone), links(graph.Blocks, a.zone))
	}
}

// addServer adds an instance with its interface, its volume and two snapshots. In a dead cluster only the volume and snapshots are left.
func (a *madeUp) addServer(subnet, group string) {
	volume := a.addEC2("volume", "vol", "AvailabilityZone=us-east-1a", "Attachments.Device=/dev/xvda",
		"KmsKeyId=arn:aws:kms:us-east-1:123456789012:key/1234abcd-12ab-34cd-56ef-1234567890ab")
	volume.Monthly, volume.Facts = 8, map[string]string{"size": "100 GiB", "type": "gp3"}
	for range 2 {
		snapshot := a.add("snapshot", a.newID("snap"), "", "Progress=100%",
			"Description=Created by CreateImage(i-0123456789abcdef0) for ami-0123456789abcdef0")
		snapshot.Family = &graph.Family{Name: volume.ID, Source: graph.Ref{Kind: "volume", ID: volume.ID}}
		snapshot.Monthly, snapshot.Pool, snapshot.Data = 5, volume.ID, "a copy of a volume of 100 GiB"
	}
	if a.team%2 == 1 {
		volume.OrphanRule = &graph.OrphanRule{Reason: "it is attached to nothing"}
		return
	}
	address := fmt.Sprintf("10.%d.%d.%d", a.team, a.count%1000/250, a.count%250)
	host := "ip-" + strings.ReplaceAll(address, ".", "-") + ".ec2.internal"
	network := []string{"SubnetId=" + subnet, "Groups.GroupId=" + group, "PrivateIpAddress=" + address, "PrivateDnsName=" + host,
		"MacAddress=0a:1b:2c:3d:4e:5f", "Attachment.AttachmentId=" + a.newID("eni-attach"), "AvailabilityZone=us-east-1a"}
	instance := a.addEC2("instance", "i", append(network, "ImageId=ami-0123456789abcdef0", "BlockDeviceMappings.Ebs.VolumeId="+volume.ID,
		"RootDeviceName=/dev/xvda", "PlatformDetails=Linux/UNIX", "ClientToken=fleet-8f14e45f-ceea-467f-a0e6-1c2d3e4f5a6b-0")...)
	instance.Links, instance.Called, instance.Running = links(graph.Blocks, subnet, group), []string{address, host}, true
	eni := a.addEC2("network-interface", "eni", append(network, "Attachment.InstanceId="+instance.ID)...)
	eni.Links, eni.Fixed = slices.Concat(links(graph.PartOf, instance.ID), links(graph.Blocks, subnet, group)), true
	volume.Links, volume.Fixed = links(graph.PartOf, instance.ID), true
}

// addFunction adds a function, with the role, the queue and the log group that only its text ties together.
func (a *madeUp) addFunction() {
	name := fmt.Sprintf("team%d-worker-%d", a.team, a.count)
	queue := a.add("sqs-queue", name+"-jobs", "arn:aws:sqs:us-east-1:123456789012:"+name+"-jobs", "VisibilityTimeout=300")
	queue.Called = []string{queue.ID}
	logs := a.add("log-group", "/aws/lambda/"+name, "arn:aws:logs:us-east-1:123456789012:log-group:/aws/lambda/"+name)
	role := a.add("iam-role", name, "arn:aws:iam::123456789012:role/"+name, "Description=Lets the function read its queue")
	a.say(role, kind.Text{Field: "its policy", Policy: true, Value: `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":` +
		`["sqs:ReceiveMessage","sqs:DeleteMessage"],"Resource":"arn:aws:sqs:us-east-1:123456789012:` + name + `-*"},{"Effect":"Allow",` +
		`"Action":["logs:CreateLogStream","logs:PutLogEvents"],"Resource":"` + logs.ARN + `:*"}]}`})
	function := a.add("lambda-function", name, "arn:aws:lambda:us-east-1:123456789012:function:"+name, "Role="+role.ARN,
		"Handler=main.handler", "CodeSha256=YFgDgEKG3ugvF1+pX64gV6tu9qNuIYNUdgJm8nCxsm4=", "LoggingConfig.LogGroup="+logs.ID)
	function.Links = links(graph.Uses, role.ARN, logs.ID)
	a.say(function, kind.Text{Field: "Environment.QUEUE_URL", Value: "https://sqs.us-east-1.amazonaws.com/123456789012/" + queue.ID})
}

// newID scatters the ids, as AWS does.
func (a *madeUp) newID(prefix string) string {
	return fmt.Sprintf("%s-%017x", prefix, uint64(a.count+1)*0x9e3779b97f4a7c15)
}

// addEC2 adds a resource of the team's cluster.
func (a *madeUp) addEC2(kindName, prefix string, fields ...string) *graph.Resource {
	id := a.newID(prefix)
	r := a.add(kindName, id, "arn:aws:ec2:us-east-1:123456789012:"+kindName+"/"+id, fields...)
	r.VPC, r.Name = a.vpc, fmt.Sprint(kindName, "-", a.count)
	r.Tags = map[string]string{"Name": r.Name, "Team": fmt.Sprint("team-", a.team), "Environment": "production",
		fmt.Sprint("kubernetes.io/cluster/cluster-", a.team): "owned"}
	return r
}

// add adds a resource whose description has its id and some fields, each written NAME=VALUE.
func (a *madeUp) add(kindName, id, arn string, fields ...string) *graph.Resource {
	a.count++
	r := &graph.Resource{Key: graph.Key{Account: madeUpAccount, Region: madeUpRegion, Kind: kindName, ID: id}, ARN: arn}
	if kind.Named(kindName).Info().Global {
		r.Region = graph.Global
	}
	if a.byKind[kindName] == nil {
		a.byKind[kindName] = &kind.Listing{Texts: map[graph.Key][]kind.Text{}}
	}
	a.byKind[kindName].Resources = append(a.byKind[kindName].Resources, r)
	a.say(r, kind.Text{Field: "Id", Value: id, Undeclared: true, Plain: kind.Never})
	for _, field := range fields {
		name, value, _ := strings.Cut(field, "=")
		a.say(r, kind.Text{Field: name, Value: value, Undeclared: true})
	}
	r.Raw = make([]byte, 200+2*len(strings.Join(fields, ""))) // JSON also has the numbers and flags
	return r
}

func (a *madeUp) say(r *graph.Resource, text kind.Text) {
	texts := a.byKind[r.Kind].Texts
	texts[r.Key] = append(texts[r.Key], text)
}

func links(relation graph.Relation, ids ...string) []graph.Link {
	all := make([]graph.Link, len(ids))
	for i, id := range ids {
		all[i] = graph.Link{Relation: relation, To: graph.Ref{ID: id}, Why: "{a} needs {b}"}
	}
	return all
}
