package sim

import (
	"fmt"
	"hash/crc64"
	"slices"
	"strings"
	"time"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
)

// digest returns hexadecimal digits that are the same in every run, and takes nothing from the sequence that ids come from.
func digest(name string, n int) string {
	return fmt.Sprintf("%016x", crc64.Checksum(fmt.Append(nil, n, name), crc64.MakeTable(crc64.ECMA)))
}

var sitePages = []string{"index.html", "assets/app.js", "assets/style.css", "img/banner.jpg", "img/shoes.jpg", "img/hats.jpg",
	"offers/index.html", "offers/terms.html", "404.html"}

// objectKey returns a bucket's nth key, in a style that suits the bucket's name.
func objectKey(bucket string, n int) string {
	switch {
	case strings.HasSuffix(bucket, "-registry"):
		sum := digest(bucket, n)
		return "docker/registry/v2/blobs/sha256/" + sum[:2] + "/" + sum + "/data"
	case strings.HasSuffix(bucket, "-site") && n < len(sitePages):
		return sitePages[n]
	case strings.HasSuffix(bucket, "-site"):
		return fmt.Sprintf("img/product-%d.jpg", n)
	case strings.HasSuffix(bucket, "-receipts"):
		return fmt.Sprintf("%s/receipt-%d.pdf", []string{"web", "app", "web"}[n%3], 10400+n)
	case strings.HasSuffix(bucket, "-reports"):
		return fmt.Sprintf("sales/report-%d.csv", n+1)
	case strings.HasSuffix(bucket, "-orders") && n%4 == 0:
		return fmt.Sprintf("invoices/%d.pdf", 10400+n)
	case strings.HasSuffix(bucket, "-orders"):
		return fmt.Sprintf("orders/%d.json", 10400+n)
	}
	return fmt.Sprintf("exports/part-%06d.parquet", n)
}

// lastWrite is when a bucket or a log group was last written to: just now if it or its stack is busy, and otherwise early in its life.
func (a *Account) lastWrite(r *resource) time.Time {
	serves := func(logs *resource) bool {
		return logs.load == busy && r.tags["stack"] != "" && logs.tags["stack"] == r.tags["stack"]
	}
	if r.load == busy || r.kind == kBucket && slices.ContainsFunc(a.all(kLogGroup), serves) {
		return a.now.Add(-4 * time.Minute)
	}
	return r.created.Add(min(12*day, a.now.Sub(r.created)/10))
}

// dateObjects spreads each bucket's objects over the time that the bucket was in use.
func (a *Account) dateObjects() {
	defer a.lock()()
	for _, bucket := range a.all(kBucket) {
		objects := a.users(bucket, kObject)
		for i, object := range objects {
			step := a.lastWrite(bucket).Sub(bucket.created) / time.Duration(len(objects))
			object.created = bucket.created.Add(step * time.Duration(min(i+2, len(objects)))) // the last may be a delete marker
		}
	}
}

// describeLogStreams gives three streams, the newest first, to each log group that a builder made.
func (a *Account) describeLogStreams(in *logs.DescribeLogStreamsInput) (*logs.DescribeLogStreamsOutput, error) {
	group, err := a.find(kLogGroup, in.LogGroupName)
	out := &logs.DescribeLogStreamsOutput{}
	if err != nil || group.called {
		return out, err
	}
	last := a.lastWrite(group)
	for i := range 3 {
		at := last.Add(-last.Sub(group.created) / 20 * time.Duration(i))
		name := "i-0" + digest(group.id, i)
		if strings.HasPrefix(group.id, "/aws/lambda/") {
			name = at.UTC().Format("2006/01/02/[$LATEST]") + digest(group.id, i) + digest(group.arn, i)
		} else if service, ofECS := strings.CutPrefix(group.id, "/ecs/"); ofECS {
			name = "ecs/" + service + "/" + digest(group.id, i) + digest(group.arn, i)
		}
		out.LogStreams = append(out.LogStreams, types.LogStream{LogStreamName: &name, LastEventTimestamp: new(at.UnixMilli())})
	}
	return out, nil
}
