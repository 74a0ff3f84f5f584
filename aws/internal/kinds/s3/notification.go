package s3

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// notification is one entry of a bucket's notification configuration. It has one of the three destinations.
type notification struct {
	Bucket, Id                            *string
	LambdaFunctionArn, QueueArn, TopicArn *string
	Events                                []types.Event
	Filter                                *types.NotificationConfigurationFilter

	// unread says why S3 would not list the bucket's notifications. This entry then stands for all that it may have.
	unread string
}

func notificationsIn(b bucket, out *s3.GetBucketNotificationConfigurationOutput) []notification {
	all := slices.Concat(*val.Recast[[]notification](out.LambdaFunctionConfigurations),
		*val.Recast[[]notification](out.QueueConfigurations), *val.Recast[[]notification](out.TopicConfigurations))
	for i := range all {
		all[i].Bucket = b.Name
	}
	return all
}

func (n notification) destination() string {
	return val.Str(n.LambdaFunctionArn) + val.Str(n.QueueArn) + val.Str(n.TopicArn)
}

func (n notification) bucket() bucket { return bucket{Bucket: types.Bucket{Name: n.Bucket}} }

func bucketOfNotification(id string) string {
	name, _, isID := strings.Cut(id, "/")
	return val.Of(val.When(isID && !strings.ContainsAny(name, ": "), name))
}

var (
	getNotifications = api.For((*s3.Client).GetBucketNotificationConfiguration)
	putNotifications = api.For((*s3.Client).PutBucketNotificationConfiguration)
)

var _ = kind.Register(kind.Spec[notification]{
	Kind:  graph.Kind{Name: "bucket-notification", Noun: "bucket notification", Verb: "remove", Plumbing: true},
	Known: kind.Known{Nameless: "other tools treat all of a bucket's notifications as one setting"},
	List: kind.EachOrUnread(buckets, (*s3.Client).GetBucketNotificationConfiguration,
		about[s3.GetBucketNotificationConfigurationInput], notificationsIn,
		func(b bucket, why string) notification { return notification{Bucket: b.Name, unread: why} }),
	Find: kind.Under(buckets, notification.bucket),
	Holders: kind.HoldersUnder[notification](buckets, func(b bucket) string { return val.Str(b.Name) }, bucketOfNotification,
		map[ref.Kind]kind.ParentsOf{ref.S3Bucket: kind.Themselves}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, n notification) {
		d.ID = val.Str(n.Bucket) + "/" + val.Str(n.Id)
		d.Name = val.Str(n.Bucket) + " to " + val.Tail(names.WholeARN(n.destination()), ":")
		d.Version = n.destination()
		d.Queue = "notifications of " + val.Str(n.Bucket) // each write replaces all of the bucket's notifications
		if n.unread != "" {
			d.NotDescribed(n.unread, ref.SQSQueue, ref.SNSTopic, ref.LambdaFunction)
			d.Name, d.Fixed, d.ForGood = "settings of "+val.Str(n.Bucket), true, "it could not be read"
		}
	},
	Price: kind.Free[notification],
	Links: kind.All(
		kind.PartOf(ref.S3Bucket, "Bucket", func(n notification) []string { return val.One(n.Bucket) }),
		kind.SendsTo("NotificationConfiguration", "{a} sends events to {b}", func(n notification) []string {
			return []string{n.destination()}
		}, kind.SweepsA),
	),
	Delete: kind.NewWrite(func(j *kind.Job, n *notification) error { return replaceNotification(j, *n, nil) },
		notificationScript, getNotifications, putNotifications),
	Restore: kind.Restore[notification]{
		Calls: kind.NewWrite(func(j *kind.Job, n *notification) error { return replaceNotification(j, *n, n) },
			nil, getNotifications, putNotifications),
	},
})

// rewriting lets one delete or restore at a time change notifications, since each rewrites the bucket's whole configuration.
var rewriting sync.Mutex

// replaceNotification rewrites the bucket's current configuration, removing the old entry and adding its replacement, if any.
func replaceNotification(j *kind.Job, old notification, with *notification) error {
	rewriting.Lock()
	defer rewriting.Unlock()
	out, err := api.Call(j.Ctx, j.Site, (*s3.Client).GetBucketNotificationConfiguration,
		&s3.GetBucketNotificationConfigurationInput{Bucket: old.Bucket})
	if err != nil {
		return err
	}
	others := val.Where(notificationsIn(old.bucket(), out), func(n notification) bool { return val.Str(n.Id) != val.Str(old.Id) })
	config := &types.NotificationConfiguration{EventBridgeConfiguration: out.EventBridgeConfiguration}
	for _, n := range append(others, val.One(with)...) {
		switch {
		case n.LambdaFunctionArn != nil:
			config.LambdaFunctionConfigurations = append(config.LambdaFunctionConfigurations, *val.Recast[types.LambdaFunctionConfiguration](n))
		case n.QueueArn != nil:
			config.QueueConfigurations = append(config.QueueConfigurations, *val.Recast[types.QueueConfiguration](n))
		default:
			config.TopicConfigurations = append(config.TopicConfigurations, *val.Recast[types.TopicConfiguration](n))
		}
	}
	// S3 would otherwise send a test event to every destination, and refuse the write if one of them has gone.
	in := &s3.PutBucketNotificationConfigurationInput{Bucket: old.Bucket, NotificationConfiguration: config,
		SkipDestinationValidation: new(true)}
	_, err = putNotifications.Call(j.Ctx, j.Site, in)
	return err
}

// notificationScript reads the configuration when it runs, since an earlier line may have removed another entry.
func notificationScript(n notification, _ string) []kind.Command {
	list := "TopicConfigurations"
	if n.LambdaFunctionArn != nil {
		list = "LambdaFunctionConfigurations"
	} else if n.QueueArn != nil {
		list = "QueueConfigurations"
	}
	id := strings.ReplaceAll(text.Clean(val.Str(n.Id)), "'", `\'`)
	query := fmt.Sprintf("merge(@, {%s: %[1]s[?Id!='%s'] || `[]`})", list, id)
	get := kind.CommandFor(getNotifications.Operation, s3.GetBucketNotificationConfigurationInput{Bucket: n.Bucket})
	put := kind.CommandFor(putNotifications.Operation,
		s3.PutBucketNotificationConfigurationInput{Bucket: n.Bucket, SkipDestinationValidation: new(true)})
	return []kind.Command{
		kind.Command(fmt.Sprintf(`others=$(%s --query %s --output json)`, get, text.Quote(query))),
		put + ` --notification-configuration "$others"`,
	}
}
