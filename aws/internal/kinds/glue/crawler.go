package glue

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = kind.Register(kind.Spec[types.Crawler]{
	Kind:  graph.Kind{Name: "glue-crawler", Noun: "crawler", Serves: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "glue:crawler", Terraform: "aws_glue_crawler", Stack: "AWS::Glue::Crawler", Words: "gluecrawler"},
	List:  kind.List[types.Crawler]((*glue.Client).GetCrawlers, &glue.GetCrawlersInput{}),
	Tags:  tags,
	// How its last crawl went.
	Provenance: []string{"LastCrawl.ErrorMessage"},
	Describe: func(d *kind.Draft, c types.Crawler) {
		named(d, "crawler", c.Name)
		d.Created, d.Running = val.Of(c.CreationTime), c.State == types.CrawlerStateRunning
		d.State(string(c.State), "", "")
		if val.Of(c.Schedule).State == types.ScheduleStateScheduled {
			d.Starts = "it crawls on the schedule " + val.Str(c.Schedule.ScheduleExpression)
		}
		if d.Running {
			d.Working = "it is crawling"
			d.Note("its crawl is stopped first")
		} else {
			d.LastUsed(val.Of(c.LastCrawl).StartTime, "run")
		}
	},
	Price:  kind.Free[types.Crawler],
	Billed: kind.Billed(kind.Traffic("Crawler-DPU-Hour")),
	Links: kind.All(
		kind.RunsUnder("Role", func(c types.Crawler) []string { return val.Strs(c.Role) }),
		kind.Uses(ref.GlueDatabase, "DatabaseName", "{a} writes to {b}", func(c types.Crawler) []string { return val.Strs(c.DatabaseName) }),
		kind.Within(crawled,
			kind.Uses(ref.S3Bucket, "Targets", "{a} crawls {b}", func(t target) []string { return val.Map(t.paths, ref.BucketName) }),
			kind.Uses(ref.DynamoDBTable, "Targets", "{a} crawls {b}", func(t target) []string { return val.Strs(t.table) }),
			kind.Uses(ref.GlueConnection, "Targets", "{a} connects through {b}", func(t target) []string { return val.Strs(t.connection) }),
			kind.Uses(ref.SQSQueue, "Targets", "{a} learns of changes through {b}", func(t target) []string { return t.queues })),
	),
	Mentioned: true,
	Delete: kind.Writes(
		kind.Do((*glue.Client).StopCrawler, func(c types.Crawler) *glue.StopCrawlerInput {
			return val.When(c.State == types.CrawlerStateRunning, glue.StopCrawlerInput{Name: c.Name})
		}),
		kind.Await(
			kind.Wait{For: "its crawl to stop", Patience: 20 * time.Minute,
				Script: "glue get-crawler --name {Name} --query [Crawler][?State!='READY'].Name"},
			(*glue.Client).GetCrawler,
			func(_ *kind.Job, c types.Crawler) *glue.GetCrawlerInput {
				return val.When(c.State != types.CrawlerStateReady, glue.GetCrawlerInput{Name: c.Name})
			},
			func(_ *types.Crawler, out *glue.GetCrawlerOutput) (bool, error) {
				return val.Of(out.Crawler).State == types.CrawlerStateReady, nil
			}),
		kind.Do((*glue.Client).DeleteCrawler, func(c types.Crawler) *glue.DeleteCrawlerInput { return &glue.DeleteCrawlerInput{Name: c.Name} })),
	Mend:  kind.Mend[types.Crawler]{Harmless: "a crawl that was stopped has changed none of its settings, and the next one starts afresh"},
	Retag: retag,
})

// target is what a crawler's several sorts of target have in common.
type target struct {
	connection, table *string
	paths, queues     []string
}

func crawled(c types.Crawler) []target {
	all := val.Of(c.Targets)
	return slices.Concat(
		val.Map(all.S3Targets, func(t types.S3Target) target {
			return target{connection: t.ConnectionName, paths: val.Strs(t.Path), queues: val.Strs(t.EventQueueArn, t.DlqEventQueueArn)}
		}),
		val.Map(all.CatalogTargets, func(t types.CatalogTarget) target {
			return target{connection: t.ConnectionName, queues: val.Strs(t.EventQueueArn, t.DlqEventQueueArn)}
		}),
		val.Map(all.DynamoDBTargets, func(t types.DynamoDBTarget) target { return target{table: t.Path} }),
		val.Map(all.JdbcTargets, func(t types.JdbcTarget) target { return target{connection: t.ConnectionName} }),
		val.Map(all.MongoDBTargets, func(t types.MongoDBTarget) target { return target{connection: t.ConnectionName} }),
		val.Map(all.DeltaTargets, func(t types.DeltaTarget) target { return target{connection: t.ConnectionName, paths: t.DeltaTables} }),
		val.Map(all.HudiTargets, func(t types.HudiTarget) target { return target{connection: t.ConnectionName, paths: t.Paths} }),
		val.Map(all.IcebergTargets, func(t types.IcebergTarget) target { return target{connection: t.ConnectionName, paths: t.Paths} }),
	)
}
