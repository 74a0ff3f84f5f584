package sim

import (
	"maps"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	apitypes "github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// AWS allows deleting these resources whatever refers to them, so they store their references as text and have no links.

// serverless builds a serverless app: an API takes orders, and an EventBridge rule and a schedule process them.
func (a *Account) serverless() {
	tags := Tags{"stack": "orders", "Team": "Storefront"}
	queue := a.put(a.newQueue("orders-placed"), tags)
	function := func(name string, l load) *resource {
		role := a.ARN(a.serviceRole(name+"-role", "lambda", tags))
		a.Busy(a.LogGroup("/aws/lambda/"+name, nil)) // Lambda makes it, and does not tag it
		return a.put(&resource{kind: kFunction, id: name, arn: a.arn("lambda", "function:"+name), role: role, address: queue.id, load: l}, tags)
	}
	front, worker, report := function("orders-api", busy), function("orders-fulfil", busy), function("orders-report", busy)
	const api = "k3x9q2m7ab"
	a.put(&resource{kind: kAPI, id: api, name: "orders", arn: "arn:" + a.opts.Partition + ":apigateway:" + a.opts.Region + "::/apis/" + api,
		address: front.arn, load: busy}, tags)
	rule := a.put(a.newRule("orders-every-minute", "rate(1 minute)", "ENABLED"), tags)
	a.put(newRuleTarget(rule, "fulfil", worker.arn), nil)
	caller := a.ARN(a.serviceRole("orders-scheduler", "scheduler", tags))
	a.put(a.newSchedule("orders-nightly-report", "cron(0 2 * * ? *)", report.arn, caller), nil)
	front.variables = map[string]string{
		"DB_HOST":         a.databaseHost(a.Busy(a.Database("orders-db", "db.t3.medium", 50, tags))),
		"RECEIPTS_BUCKET": a.Busy(a.Bucket("orders-receipts", 40, tags)),
	}
	report.variables = map[string]string{"REPORTS_BUCKET": a.Busy(a.Bucket("orders-reports", 12, tags))}
	a.Busy(queue.id)
	a.Busy(rule.id)
}

// put is add with the lock taken, for builders.
func (a *Account) put(r *resource, tags Tags, uses ...*resource) *resource {
	defer a.lock()()
	return a.add(r, tags, uses...)
}

// idOf returns a resource's id, given its id or ARN.
func (a *Account) idOf(k kind, identifier *string) *string {
	for _, r := range a.all(k) {
		if r.arn == text(identifier) {
			return r.ref()
		}
	}
	return identifier
}

// answerWith describes one resource, or answers that it does not exist.
func answerWith[Out any](a *Account, k kind, identifier *string, describe func(*resource) Out) (*Out, error) {
	r, err := a.find(k, a.idOf(k, identifier))
	if err != nil {
		return nil, err
	}
	return new(describe(r)), nil
}

func (a *Account) serveFunctions() {
	serve(a, func(in *lambda.ListFunctionsInput) (*lambda.ListFunctionsOutput, error) {
		rows, next := a.page(a.all(kFunction), in.Marker)
		return &lambda.ListFunctionsOutput{Functions: each(rows, functionConfiguration), NextMarker: next}, nil
	})
	serve(a, func(in *lambda.GetFunctionInput) (*lambda.GetFunctionOutput, error) {
		return answerWith(a, kFunction, in.FunctionName, func(r *resource) lambda.GetFunctionOutput {
			return lambda.GetFunctionOutput{Configuration: new(functionConfiguration(r)), Tags: maps.Clone(r.tags),
				Concurrency: &types.Concurrency{ReservedConcurrentExecutions: r.reserved}}
		})
	})
	serve(a, func(in *lambda.ListTagsInput) (*lambda.ListTagsOutput, error) {
		return answerWith(a, kFunction, in.Resource, func(r *resource) lambda.ListTagsOutput {
			return lambda.ListTagsOutput{Tags: maps.Clone(r.tags)}
		})
	})
	serve(a, func(in *lambda.DeleteFunctionInput) (*lambda.DeleteFunctionOutput, error) {
		return nil, a.destroy(kFunction, in.FunctionName, nil)
	})
	reserve := func(name *string, limit *int32) error {
		return a.change(kFunction, name, func(r *resource) error {
			r.reserved = limit
			return nil
		})
	}
	serve(a, func(in *lambda.PutFunctionConcurrencyInput) (*lambda.PutFunctionConcurrencyOutput, error) {
		return nil, reserve(in.FunctionName, in.ReservedConcurrentExecutions)
	})
	serve(a, func(in *lambda.DeleteFunctionConcurrencyInput) (*lambda.DeleteFunctionConcurrencyOutput, error) {
		return nil, reserve(in.FunctionName, nil)
	})
	serve(a, func(in *lambda.TagResourceInput) (*lambda.TagResourceOutput, error) {
		return nil, a.retag(kFunction, a.idOf(kFunction, in.Resource), in.Tags, nil)
	})
	serve(a, func(in *lambda.UntagResourceInput) (*lambda.UntagResourceOutput, error) {
		return nil, a.retag(kFunction, a.idOf(kFunction, in.Resource), nil, in.TagKeys)
	})
}

func functionConfiguration(r *resource) types.FunctionConfiguration {
	return types.FunctionConfiguration{
		FunctionName: r.ref(), FunctionArn: new(r.arn), Version: new("$LATEST"), Role: new(r.role), Runtime: types.RuntimePython312,
		MemorySize: new(int32(256)), LastModified: new(r.created.UTC().Format("2006-01-02T15:04:05.000-0700")),
		Environment: &types.EnvironmentResponse{Variables: merged(r.variables, Tags{"QUEUE_URL": r.address})},
	}
}

func (a *Account) newQueue(name string) *resource {
	return &resource{kind: kQueue, id: "https://sqs." + a.opts.Region + ".amazonaws.com/" + a.opts.AccountID + "/" + name, name: name,
		arn: a.arn("sqs", name)}
}

// Queue makes an empty queue, and returns its URL. deadLetters is the ARN of its dead-letter queue, or "".
func (a *Account) Queue(name, deadLetters string, tags Tags) string {
	queue := a.newQueue(name)
	queue.address = deadLetters
	return a.put(queue, tags).id
}

func (a *Account) serveQueues() {
	serve(a, func(in *sqs.ListDeadLetterSourceQueuesInput) (*sqs.ListDeadLetterSourceQueuesOutput, error) {
		return answerWith(a, kQueue, in.QueueUrl, func(r *resource) sqs.ListDeadLetterSourceQueuesOutput {
			sources := where(a.byKind[kQueue], func(other *resource) bool { return other.address == r.arn && a.listed(other) })
			return sqs.ListDeadLetterSourceQueuesOutput{QueueUrls: idsOf(sources)}
		})
	})
	serve(a, func(in *sqs.ListQueuesInput) (*sqs.ListQueuesOutput, error) {
		rows, next := a.page(a.all(kQueue), in.NextToken)
		return &sqs.ListQueuesOutput{QueueUrls: idsOf(rows), NextToken: next}, nil
	})
	serve(a, func(in *sqs.GetQueueAttributesInput) (*sqs.GetQueueAttributesOutput, error) {
		return answerWith(a, kQueue, in.QueueUrl, func(r *resource) sqs.GetQueueAttributesOutput {
			attributes := map[string]string{
				"QueueArn": r.arn, "CreatedTimestamp": strconv.FormatInt(r.created.Unix(), 10), "ApproximateNumberOfMessages": "0",
			}
			if r.address != "" {
				attributes["RedrivePolicy"] = `{"deadLetterTargetArn": "` + r.address + `", "maxReceiveCount": 3}`
			}
			return sqs.GetQueueAttributesOutput{Attributes: attributes}
		})
	})
	serve(a, func(in *sqs.ListQueueTagsInput) (*sqs.ListQueueTagsOutput, error) {
		return answerWith(a, kQueue, in.QueueUrl, func(r *resource) sqs.ListQueueTagsOutput {
			return sqs.ListQueueTagsOutput{Tags: maps.Clone(r.tags)}
		})
	})
	serve(a, func(in *sqs.DeleteQueueInput) (*sqs.DeleteQueueOutput, error) {
		return nil, a.destroy(kQueue, in.QueueUrl, nil)
	})
	serve(a, func(in *sqs.CreateQueueInput) (*sqs.CreateQueueOutput, error) {
		queue := a.newQueue(text(in.QueueName))
		if !a.byKey[key{kQueue, queue.id}].live() {
			a.create(queue, in.Tags)
		}
		return &sqs.CreateQueueOutput{QueueUrl: queue.ref()}, nil
	})
	serve(a, func(in *sqs.TagQueueInput) (*sqs.TagQueueOutput, error) {
		return nil, a.retag(kQueue, in.QueueUrl, in.Tags, nil)
	})
	serve(a, func(in *sqs.UntagQueueInput) (*sqs.UntagQueueOutput, error) {
		return nil, a.retag(kQueue, in.QueueUrl, nil, in.TagKeys)
	})
}

func (a *Account) serveAPIs() {
	serve(a, func(in *apigatewayv2.GetApisInput) (*apigatewayv2.GetApisOutput, error) {
		rows, next := a.page(a.all(kAPI), in.NextToken)
		return &apigatewayv2.GetApisOutput{NextToken: next, Items: each(rows, func(r *resource) apitypes.Api {
			return apitypes.Api{ApiId: r.ref(), Name: new(r.name), ProtocolType: apitypes.ProtocolTypeHttp, CreatedDate: new(r.created),
				Tags: maps.Clone(r.tags)}
		})}, nil
	})
	serve(a, func(in *apigatewayv2.GetStagesInput) (*apigatewayv2.GetStagesOutput, error) {
		return answerWith(a, kAPI, in.ApiId, func(*resource) apigatewayv2.GetStagesOutput {
			return apigatewayv2.GetStagesOutput{Items: []apitypes.Stage{{StageName: new("$default")}}}
		})
	})
	serve(a, func(in *apigatewayv2.GetIntegrationsInput) (*apigatewayv2.GetIntegrationsOutput, error) {
		return answerWith(a, kAPI, in.ApiId, func(r *resource) apigatewayv2.GetIntegrationsOutput {
			return apigatewayv2.GetIntegrationsOutput{Items: []apitypes.Integration{{IntegrationUri: new(r.address)}}}
		})
	})
	serve(a, func(in *apigatewayv2.DeleteApiInput) (*apigatewayv2.DeleteApiOutput, error) {
		return nil, a.destroy(kAPI, in.ApiId, nil)
	})
	serve(a, func(in *apigatewayv2.TagResourceInput) (*apigatewayv2.TagResourceOutput, error) {
		return nil, a.retag(kAPI, a.idOf(kAPI, in.ResourceArn), in.Tags, nil)
	})
	serve(a, func(in *apigatewayv2.UntagResourceInput) (*apigatewayv2.UntagResourceOutput, error) {
		return nil, a.retag(kAPI, a.idOf(kAPI, in.ResourceArn), nil, in.TagKeys)
	})
}
