//go:build moto

package moto

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	events "github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/scheduler"
	scheduling "github.com/aws/aws-sdk-go-v2/service/scheduler/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// newEventQueue returns a queue's ARN.
func newEventQueue(t *testing.T, cfg sdk.Config, name string) string {
	Must(sqs.NewFromConfig(cfg).CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &name}))(t)
	return "arn:aws:sqs:us-east-1:123456789012:" + name
}

func TestEventRules(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, tags := t.Context(), events.NewFromConfig(cfg), []types.Tag{{Key: new("stack"), Value: new("orders")}}
	first, second, bus := newEventQueue(t, cfg, "first-queue"), newEventQueue(t, cfg, "second-queue"), new("orders-bus")
	Must(c.CreateEventBus(ctx, &events.CreateEventBusInput{Name: bus, Tags: tags}))(t)
	Must(c.PutRule(ctx, &events.PutRuleInput{Name: new("placed"), EventBusName: bus, EventPattern: new(`{"source":["shop"]}`), Tags: tags}))(t)
	Must(c.PutTargets(ctx, &events.PutTargetsInput{Rule: new("placed"), EventBusName: bus,
		Targets: []types.Target{{Id: new("first"), Arn: &first}, {Id: new("second"), Arn: &second}}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *bus), "event rule placed")
	w.WantHeld(w.Plan(IDs(first)), graph.Breakage, "placed")
	w.RoundTrip(Tagged("stack=orders"))
	w.ParkAndWake(IDs("placed"), nil)

	// A sweep takes a rule only with its last target, and only if no tag says that it is someone else's.
	Must(c.UntagResource(ctx, &events.UntagResourceInput{ResourceARN: &w.Find(g, "placed").ARN, TagKeys: []string{"stack"}}))(t)
	w.Remove(IDs(first).WithSweep())
	w.Find(w.Scan(), "placed")
	w.Remove(IDs(second).WithSweep())
	if len(w.Scan().Find("placed")) > 0 {
		t.Error("the rule is left with no target")
	}
	w.WantGone(w.Remove(IDs(*bus)))
}

func TestEventArchiveAndDestination(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), events.NewFromConfig(cfg)
	bus := Must(c.CreateEventBus(ctx, &events.CreateEventBusInput{Name: new("audit-bus")}))(t).EventBusArn
	Must(c.CreateArchive(ctx, &events.CreateArchiveInput{ArchiveName: new("history"), EventSourceArn: bus}))(t)
	key := &types.CreateConnectionApiKeyAuthRequestParameters{ApiKeyName: new("key"), ApiKeyValue: new("do-not-store-this")}
	login := Must(c.CreateConnection(ctx, &events.CreateConnectionInput{Name: new("chat-login"), AuthorizationType: "API_KEY",
		AuthParameters: &types.CreateConnectionAuthRequestParameters{ApiKeyAuthParameters: key}}))(t).ConnectionArn
	Must(c.CreateApiDestination(ctx, &events.CreateApiDestinationInput{Name: new("chat"), ConnectionArn: login, HttpMethod: "POST",
		InvocationEndpoint: new("https://chat.example.com/do-not-store-this")}))(t)

	g := w.Scan()
	w.Conform(g)
	if strings.Contains(string(Must(json.Marshal(g.Inventory))(t)), "do-not-store-this") {
		t.Error("a key or a webhook's URL is in the scan")
	}
	w.WantUsed(w.Find(g, "chat-login"), "API destination chat")
	w.WantHeld(w.Plan(IDs("history")), graph.Data, "events")
	w.WantGone(w.Remove(IDs("chat", "chat-login", "history", *bus).Allowing(graph.Data)))
}

func TestSchedules(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), scheduler.NewFromConfig(cfg)
	queue, role := newEventQueue(t, cfg, "invoice-queue"), newRole(t, cfg, "scheduler-role")
	Must(c.CreateScheduleGroup(ctx, &scheduler.CreateScheduleGroupInput{Name: new("billing")}))(t)
	add := func(name string, group, input *string) {
		Must(c.CreateSchedule(ctx, &scheduler.CreateScheduleInput{Name: &name, GroupName: group, ScheduleExpression: new("rate(1 day)"),
			FlexibleTimeWindow: &scheduling.FlexibleTimeWindow{Mode: "OFF"},
			Target:             &scheduling.Target{Arn: &queue, RoleArn: &role, Input: input}}))(t)
	}
	add("invoices", new("billing"), nil)
	add("reminders", nil, new(`{"token": "kept-by-aws"}`))

	w.Conform(w.Scan())
	w.RoundTrip(IDs("billing"))
	w.ParkAndWake(IDs("reminders"), nil)
	woken := Must(c.GetSchedule(ctx, &scheduler.GetScheduleInput{Name: new("reminders")}))(t)
	if !strings.Contains(sdk.ToString(woken.Target.Input), "kept-by-aws") {
		t.Error("parking lost the schedule's input")
	}
	w.WantGone(w.Remove(IDs(queue, "billing").WithSweep()))
}

func TestStateMachineAndParameter(t *testing.T) {
	w, cfg := onMoto(t)
	ctx := t.Context()
	Must(ssm.NewFromConfig(cfg).PutParameter(ctx, &ssm.PutParameterInput{Name: new("/orders/limit"), Value: new("9"), Type: "String"}))(t)
	definition := `{"StartAt": "read", "States": {"read": {"Type": "Task", "Resource": "arn:aws:states:::aws-sdk:ssm:getParameter",
		"Parameters": {"Name": "/orders/limit"}, "End": true}}}`
	Must(sfn.NewFromConfig(cfg).CreateStateMachine(ctx,
		&sfn.CreateStateMachineInput{Name: new("orders-flow"), Definition: &definition, RoleArn: new(newRole(t, cfg, "flow-role"))}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "/orders/limit"), "state machine orders-flow")
	w.WantHeld(w.Plan(IDs("orders-flow", "/orders/limit")), graph.Data, "its value")
	w.WantGone(w.Remove(IDs("orders-flow", "/orders/limit").Allowing(graph.Data)))
}
