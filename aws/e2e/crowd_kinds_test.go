package e2e

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	events "github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	keytypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/sfn"
	machinetypes "github.com/aws/aws-sdk-go-v2/service/sfn/types"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	topictypes "github.com/aws/aws-sdk-go-v2/service/sns/types"

	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
)

// The functions here serve a crowd of a kind that the simulator cannot build. Each returns the ARN of the one to delete.

// roster holds the names of those that still exist.
type roster []string

func newRoster(count int) *roster {
	all := roster{"doomed"}
	for i := range count {
		all = append(all, fmt.Sprint("n", i))
	}
	return &all
}

func (r *roster) remove(name string) {
	*r = slices.DeleteFunc(*r, func(other string) bool { return other == name })
}

func (r *roster) find(name string) error {
	if !slices.Contains(*r, name) {
		return sim.Refuse("ResourceNotFoundException", name+" does not exist")
	}
	return nil
}

func arnIn(service, resource string) *string {
	return new("arn:aws:" + service + ":us-east-1:123456789012:" + resource)
}

func serveTopics(a *sim.Account, count int) string {
	all := newRoster(count)
	subscriptionOf := func(name string) topictypes.Subscription {
		return topictypes.Subscription{TopicArn: arnIn("sns", name), SubscriptionArn: arnIn("sns", name+":1"), Protocol: new("email")}
	}
	subscribed := newRoster(count)
	sim.Handle(a, func(*sns.ListTopicsInput) (*sns.ListTopicsOutput, error) {
		topic := func(name string) topictypes.Topic { return topictypes.Topic{TopicArn: arnIn("sns", name)} }
		return &sns.ListTopicsOutput{Topics: val.Map(*all, topic)}, nil
	})
	sim.Handle(a, func(in *sns.GetTopicAttributesInput) (*sns.GetTopicAttributesOutput, error) {
		return nil, all.find(val.Tail(*in.TopicArn, ":"))
	})
	sim.Handle(a, func(*sns.ListSubscriptionsInput) (*sns.ListSubscriptionsOutput, error) {
		return &sns.ListSubscriptionsOutput{Subscriptions: val.Map(*subscribed, subscriptionOf)}, nil
	})
	sim.Handle(a, func(in *sns.ListSubscriptionsByTopicInput) (*sns.ListSubscriptionsByTopicOutput, error) {
		own := val.Where(*subscribed, func(name string) bool { return name == val.Tail(*in.TopicArn, ":") })
		return &sns.ListSubscriptionsByTopicOutput{Subscriptions: val.Map(own, subscriptionOf)}, nil
	})
	sim.Handle(a, func(in *sns.GetSubscriptionAttributesInput) (*sns.GetSubscriptionAttributesOutput, error) {
		return nil, subscribed.find(val.Tail(strings.TrimSuffix(*in.SubscriptionArn, ":1"), ":"))
	})
	sim.Handle(a, func(*sns.UnsubscribeInput) (*sns.UnsubscribeOutput, error) {
		subscribed.remove("doomed")
		return nil, nil
	})
	sim.Handle(a, func(*sns.DeleteTopicInput) (*sns.DeleteTopicOutput, error) {
		all.remove("doomed")
		subscribed.remove("doomed")
		return nil, nil
	})
	return *arnIn("sns", "doomed")
}

func serveTables(a *sim.Account, count int) string {
	all := newRoster(count)
	sim.Handle(a, func(*dynamodb.ListTablesInput) (*dynamodb.ListTablesOutput, error) {
		return &dynamodb.ListTablesOutput{TableNames: slices.Clone(*all)}, nil
	})
	sim.Handle(a, func(in *dynamodb.DescribeTableInput) (*dynamodb.DescribeTableOutput, error) {
		table := tabletypes.TableDescription{TableName: in.TableName, TableArn: arnIn("dynamodb", "table/"+*in.TableName), TableStatus: "ACTIVE"}
		return &dynamodb.DescribeTableOutput{Table: &table}, all.find(*in.TableName)
	})
	sim.Handle(a, func(in *dynamodb.DeleteTableInput) (*dynamodb.DeleteTableOutput, error) {
		all.remove(*in.TableName)
		return nil, nil
	})
	return *arnIn("dynamodb", "table/doomed")
}

func serveKeys(a *sim.Account, count int) string {
	all := newRoster(count)
	sim.Handle(a, func(*kms.ListKeysInput) (*kms.ListKeysOutput, error) {
		key := func(id string) keytypes.KeyListEntry {
			return keytypes.KeyListEntry{KeyId: &id, KeyArn: arnIn("kms", "key/"+id)}
		}
		return &kms.ListKeysOutput{Keys: val.Map(*all, key)}, nil
	})
	sim.Handle(a, func(*kms.ListAliasesInput) (*kms.ListAliasesOutput, error) {
		alias := func(id string) keytypes.AliasListEntry {
			return keytypes.AliasListEntry{AliasName: new("alias/" + id), TargetKeyId: &id}
		}
		return &kms.ListAliasesOutput{Aliases: val.Map(val.Where(*all, func(id string) bool { return id != "doomed" }), alias)}, nil
	})
	sim.Handle(a, func(in *kms.DescribeKeyInput) (*kms.DescribeKeyOutput, error) {
		key := keytypes.KeyMetadata{KeyId: in.KeyId, Arn: arnIn("kms", "key/"+*in.KeyId), KeyState: keytypes.KeyStateEnabled}
		return &kms.DescribeKeyOutput{KeyMetadata: &key}, all.find(*in.KeyId)
	})
	sim.Handle(a, func(in *kms.ScheduleKeyDeletionInput) (*kms.ScheduleKeyDeletionOutput, error) {
		all.remove(*in.KeyId)
		return nil, nil
	})
	return *arnIn("kms", "key/doomed")
}

func serveMachines(a *sim.Account, count int) string {
	all := newRoster(count)
	sim.Handle(a, func(*sfn.ListStateMachinesInput) (*sfn.ListStateMachinesOutput, error) {
		return &sfn.ListStateMachinesOutput{StateMachines: val.Map(*all, func(name string) machinetypes.StateMachineListItem {
			return machinetypes.StateMachineListItem{StateMachineArn: arnIn("states", "stateMachine:"+name)}
		})}, nil
	})
	sim.Handle(a, func(in *sfn.DescribeStateMachineInput) (*sfn.DescribeStateMachineOutput, error) {
		name := val.Tail(*in.StateMachineArn, ":")
		return &sfn.DescribeStateMachineOutput{StateMachineArn: in.StateMachineArn, Name: &name, Definition: new("{}")}, all.find(name)
	})
	sim.Handle(a, func(*sfn.DeleteStateMachineInput) (*sfn.DeleteStateMachineOutput, error) {
		all.remove("doomed")
		return nil, nil
	})
	return *arnIn("states", "stateMachine:doomed")
}

func serveRules(a *sim.Account, count int) string {
	all := newRoster(count)
	sim.Handle(a, func(*events.ListRulesInput) (*events.ListRulesOutput, error) {
		rule := func(name string) eventtypes.Rule {
			return eventtypes.Rule{Name: &name, Arn: arnIn("events", "rule/"+name)}
		}
		return &events.ListRulesOutput{Rules: val.Map(*all, rule)}, nil
	})
	sim.Handle(a, func(in *events.DescribeRuleInput) (*events.DescribeRuleOutput, error) {
		return &events.DescribeRuleOutput{Name: in.Name, Arn: arnIn("events", "rule/"+*in.Name)}, all.find(*in.Name)
	})
	sim.Handle(a, func(*events.ListTargetsByRuleInput) (*events.ListTargetsByRuleOutput, error) { return nil, nil })
	sim.Handle(a, func(*events.ListTagsForResourceInput) (*events.ListTagsForResourceOutput, error) { return nil, nil })
	sim.Handle(a, func(in *events.DeleteRuleInput) (*events.DeleteRuleOutput, error) {
		all.remove(*in.Name)
		return nil, nil
	})
	return *arnIn("events", "rule/doomed")
}
