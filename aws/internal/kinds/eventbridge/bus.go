package eventbridge

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type bus struct {
	types.EventBus
	KmsKeyIdentifier *string
	DeadLetterConfig *types.DeadLetterConfig
	LogConfig        *types.LogConfig
}

// defaultBus is in every region, and cannot be deleted.
const defaultBus = "default"

var buses = kind.ListWrapped[bus]((*eventbridge.Client).ListEventBuses, &eventbridge.ListEventBusesInput{Limit: page})

var _ = kind.Register(kind.Spec[bus]{
	// It is a Starter because the rules of a bus that is unread are unknown.
	Kind: graph.Kind{Name: "event-bus", Noun: "event bus", Indexed: true, Starter: true},
	Known: kind.Known{ARNs: "events:event-bus", Terraform: "aws_cloudwatch_event_bus", Stack: "AWS::Events::EventBus",
		Words: "eventbridgeeventbus"},
	List: buses,
	Tags: tags,
	Details: kind.Details(
		kind.Opens("rules", rulesOnBuses, func(b bus) bus { return b }, ref.EventRule, ref.EventTarget),
		kind.Get((*eventbridge.Client).DescribeEventBus,
			func(b bus) *eventbridge.DescribeEventBusInput {
				return &eventbridge.DescribeEventBusInput{Name: b.Name}
			},
			func(b *bus, out *eventbridge.DescribeEventBusOutput) {
				b.KmsKeyIdentifier, b.DeadLetterConfig, b.LogConfig = out.KmsKeyIdentifier, out.DeadLetterConfig, out.LogConfig
				b.Policy = cmp.Or(out.Policy, b.Policy)
			})),
	Describe: func(d *kind.Draft, b bus) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(b.Name), val.Str(b.Name), val.Str(b.Arn), val.Of(b.CreationTime)
		d.Gone = d.ID == defaultBus
		d.CalledInText(d.Name)
		d.Suspect("it has no rule, so its events go nowhere", "code may still put events on it")
		if b.ManagedBy != nil {
			d.Locked = *b.ManagedBy + " manages it"
		}
		if strings.HasPrefix(d.ID, "aws.partner/") {
			d.ForGood = "a partner's bus needs the partner's event source"
		}
	},
	Price:  kind.Free[bus],
	Billed: kind.Billed(kind.Traffic("Event-*-Chunks")),
	Links: kind.All(
		kind.EncryptedWith("KmsKeyIdentifier", func(b bus) *string { return b.KmsKeyIdentifier }),
		kind.Uses(ref.SQSQueue, "DeadLetterConfig", failedEvents,
			func(b bus) []string { return val.Strs(val.Of(b.DeadLetterConfig).Arn) }, kind.Standby),
	),
	Mentioned: true,
	Delete: kind.Do((*eventbridge.Client).DeleteEventBus, func(b bus) *eventbridge.DeleteEventBusInput {
		return &eventbridge.DeleteEventBusInput{Name: b.Name}
	}),
	Restore: kind.Restore[bus]{Calls: kind.Writes(
		kind.Do((*eventbridge.Client).CreateEventBus, func(b bus) *eventbridge.CreateEventBusInput {
			return &eventbridge.CreateEventBusInput{Name: b.Name, Description: b.Description, KmsKeyIdentifier: b.KmsKeyIdentifier,
				DeadLetterConfig: b.DeadLetterConfig, LogConfig: b.LogConfig}
		}),
		kind.Do((*eventbridge.Client).PutPermission, func(b bus) *eventbridge.PutPermissionInput {
			return val.When(val.Str(b.Policy) != "", eventbridge.PutPermissionInput{EventBusName: b.Name, Policy: b.Policy})
		}))},
	Retag: retag,
})

// shownAs returns "" for the default bus, which has no row.
func (b bus) shownAs() string {
	return val.Of(val.When(val.Str(b.Name) != defaultBus, val.Str(b.Name)))
}

const failedEvents = "{a} sends failed events to {b}"

type archive struct {
	types.Archive
	Description, EventPattern, KmsKeyIdentifier *string
}

// archiveRule starts the name of the rule that feeds an archive.
const archiveRule = "Events-Archive-"

var _ = kind.Register(kind.Spec[archive]{
	Kind: graph.Kind{Name: "event-archive", Noun: "event archive", Reversal: graph.SettingsOnly,
		Differs: []string{"EventCount", "SizeBytes", "StateReason"}},
	Known: kind.Known{ARNs: "events:archive", Terraform: "aws_cloudwatch_event_archive", Stack: "AWS::Events::Archive"},
	List:  kind.ListWrapped[archive]((*eventbridge.Client).ListArchives, &eventbridge.ListArchivesInput{Limit: page}),
	Tags:  kind.NoTags,
	Details: kind.Shows("settings", kind.Get((*eventbridge.Client).DescribeArchive,
		func(a archive) *eventbridge.DescribeArchiveInput {
			return &eventbridge.DescribeArchiveInput{ArchiveName: a.ArchiveName}
		},
		func(a *archive, out *eventbridge.DescribeArchiveOutput) {
			a.Description, a.EventPattern, a.KmsKeyIdentifier = out.Description, out.EventPattern, out.KmsKeyIdentifier
		}), ref.KMSKey),
	Describe: func(d *kind.Draft, a archive) {
		d.Is(a.ArchiveName, "events", "archive/")
		d.Name, d.Created = d.ID, val.Of(a.CreationTime)
		d.State(string(a.State), "", "")
		d.Fact("size", val.Size(a.SizeBytes))
		// AWS updates the count once a day, so zero does not prove that the archive is empty.
		d.Data, d.MayBeEmpty, d.Caveat = "the events that it has stored", a.EventCount == 0, "any events"
		if a.EventCount > 0 {
			d.Data = "at least " + text.Count(int(a.EventCount), "event")
		}
	},
	Price:  func(a archive) kind.Cost { return kind.Cost{USD: 0.023 * val.GiB(a.SizeBytes)} },
	Billed: kind.Billed(kind.Uncounted("TimedStorage-ByteHrs"), kind.Traffic("ArchivedEvents-Bytes")),
	Links: kind.All(
		kind.Refine(kind.Uses(ref.EventBus, "EventSourceArn", "{a} stores the events of {b}",
			func(a archive) []string { return val.Strs(a.EventSourceArn) }, kind.SweepsA, kind.Needed),
			func(_ *kind.Draft, _ archive, link *graph.Link) {
				if !strings.HasSuffix(link.To.ID, ":event-bus/"+defaultBus) { // that one exists, and is not listed
					link.Dangling, link.MayExist = "its bus is gone", "its events may be kept nowhere else"
				}
			}),
		kind.EncryptedWith("KmsKeyIdentifier", func(a archive) *string { return a.KmsKeyIdentifier }),
	),
	Delete: kind.Do((*eventbridge.Client).DeleteArchive, func(a archive) *eventbridge.DeleteArchiveInput {
		return &eventbridge.DeleteArchiveInput{ArchiveName: a.ArchiveName}
	}),
	Restore: kind.Restore[archive]{Calls: kind.Do((*eventbridge.Client).CreateArchive, func(a archive) *eventbridge.CreateArchiveInput {
		return &eventbridge.CreateArchiveInput{ArchiveName: a.ArchiveName, EventSourceArn: a.EventSourceArn, Description: a.Description,
			EventPattern: a.EventPattern, KmsKeyIdentifier: a.KmsKeyIdentifier, RetentionDays: a.RetentionDays}
	})},
})
