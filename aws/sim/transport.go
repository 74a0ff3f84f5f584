package sim

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
)

// Config returns a configuration whose clients talk to the account. Append to its APIOptions; do not replace them.
func (a *Account) Config() aws.Config {
	return aws.Config{
		Region: a.opts.Region,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "simulated", SecretAccessKey: "simulated", Source: "sim"}, nil
		}),
		HTTPClient: noNetwork{},
		APIOptions: []func(*middleware.Stack) error{a.install},
	}
}

// noNetwork keeps a client that has lost the simulator's middleware from reaching AWS.
type noNetwork struct{}

func (noNetwork) Do(*http.Request) (*http.Response, error) {
	return nil, errors.New("sim: a request bypassed the simulator; keep the APIOptions that Config returns")
}

// wireWork is the SDK's Finalize middleware that only matters to a request that is really sent.
var wireWork = []string{
	"ResolveAuthScheme", "GetIdentity", "ResolveEndpointV2", "disableHTTPS", "ComputePayloadHash", "setLegacyContextSigningOptions",
	"Signing", "SigV4ContentSHA256Header", "AWSChecksum:ComputeInputPayloadChecksum", "addInputChecksumTrailer", "DiscoverEndpoint",
}

// install keeps the SDK's validation and retries, and replaces its serialization, signing and HTTP with the simulator.
func (a *Account) install(stack *middleware.Stack) error {
	x := &exchange{account: a}
	x.decoder, _ = stack.Deserialize.Get("OperationDeserializer")
	stack.Serialize.Clear()
	stack.Build.Clear()
	stack.Deserialize.Clear()
	for _, id := range stack.Finalize.List() {
		if slices.Contains(wireWork, id) {
			if _, err := stack.Finalize.Remove(id); err != nil {
				return err
			}
		}
	}
	return errors.Join(stack.Initialize.Add(x, middleware.After), stack.Deserialize.Add(x, middleware.After))
}

// exchange carries one operation's typed input from the top of the SDK's stack to the bottom.
type exchange struct {
	account *Account
	decoder middleware.DeserializeMiddleware
	input   any
}

func (*exchange) ID() string { return "Simulator" }

func (x *exchange) HandleInitialize(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (
	middleware.InitializeOutput, middleware.Metadata, error,
) {
	x.input = in.Parameters
	return next.HandleInitialize(ctx, in)
}

func (x *exchange) HandleDeserialize(ctx context.Context, in middleware.DeserializeInput, _ middleware.DeserializeHandler) (
	middleware.DeserializeOutput, middleware.Metadata, error,
) {
	if err := travel(ctx, x.account.opts.Latency+x.account.effort(x.input)); err != nil {
		return middleware.DeserializeOutput{}, middleware.Metadata{}, err
	}
	result, err := x.account.answer(callOf(ctx), x.input)
	if result == nil && err == nil {
		// Only the operation's own decoder knows its output type.
		return x.decoder.HandleDeserialize(ctx, in, middleware.DeserializeHandlerFunc(emptyReply))
	}
	return middleware.DeserializeOutput{Result: result}, middleware.Metadata{}, err
}

func emptyReply(context.Context, middleware.DeserializeInput) (middleware.DeserializeOutput, middleware.Metadata, error) {
	reply := response(http.StatusOK)
	reply.Header.Set("Smithy-Protocol", "rpc-v2-cbor") // CBOR decoders insist on it; the others ignore it
	return middleware.DeserializeOutput{RawResponse: reply}, middleware.Metadata{}, nil
}

func travel(ctx context.Context, latency time.Duration) error {
	if latency > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(latency):
		}
	}
	if err := ctx.Err(); err != nil {
		return &smithy.CanceledError{Err: err}
	}
	return nil
}

var readVerbs = []string{"Describe", "List", "Get", "Lookup", "Head", "Search", "BatchGet"}

func callOf(ctx context.Context) Call {
	service := strings.ToLower(strings.ReplaceAll(middleware.GetServiceID(ctx), " ", ""))
	service = strings.Replace(service, "elasticloadbalancing", "elb", 1)
	op := middleware.GetOperationName(ctx)
	read := slices.ContainsFunc(readVerbs, func(verb string) bool { return strings.HasPrefix(op, verb) })
	return Call{Name: service + ":" + op, Region: awsmiddleware.GetRegion(ctx), Write: !read}
}

type operation struct {
	run    func(input any) (any, error)
	custom bool // registered by a test through Handle, and run outside the lock
}

func erase[In, Out any](handler func(*In) (*Out, error)) func(any) (any, error) {
	return func(input any) (any, error) {
		out, err := handler(input.(*In))
		if out == nil {
			out = new(Out)
		}
		return out, err
	}
}

func serve[In, Out any](a *Account, handler func(*In) (*Out, error)) {
	a.ops[reflect.TypeFor[*In]()] = operation{run: erase(handler)}
}

// Handle models one more operation, or replaces a built-in one. Handlers and [Account.Later] functions run one at a
// time, so they can share variables; they may call builders, but not SDK clients. A nil output is an empty one.
// A regional service's handler sees only calls to the account's region.
func Handle[In, Out any](a *Account, handler func(*In) (*Out, error)) {
	defer a.lock()()
	a.ops[reflect.TypeFor[*In]()] = operation{run: erase(handler), custom: true}
}

// answer replies to one attempt. A nil result with a nil error means an empty output.
func (a *Account) answer(call Call, input any) (any, error) {
	result, observers, err := a.takeTurn(&call, input)
	for _, observe := range observers {
		observe(call)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (a *Account) takeTurn(call *Call, input any) (result any, observers []func(Call), err error) {
	a.turn.Lock()
	defer a.turn.Unlock()
	a.runHooks()
	defer a.lock()()
	call.Time, call.Write = a.now, call.Write && !isDryRun(*call, input)
	if err = a.injectFault(*call); err != nil {
		call.Injected = true
	} else if result, err = a.dispatch(call, input); err == nil && call.Write {
		call.Applied = true
		a.recordWrite(*call)
		if a.faults.roll(a.faults.chaos.LostReply) {
			call.Injected, err = true, errLostReply
		}
	}
	call.Code, call.missing = codeOf(err), isMissing(err)
	a.calls = append(a.calls, *call)
	return result, a.onCall, onTheWire(err, len(a.calls))
}

func (a *Account) dispatch(call *Call, input any) (any, error) {
	if other := a.abroad[call.Region]; other != nil && !isGlobal(call.service()) {
		defer other.lock()()
		return other.dispatch(call, input)
	}
	op, modelled := a.ops[reflect.TypeOf(input)]
	away := call.Region != a.opts.Region
	if op.custom && away && !isGlobal(call.service()) {
		modelled = false
	}
	switch {
	case isDryRun(*call, input):
		return nil, refuse("DryRunOperation", "Request would have succeeded, but DryRun flag is set.").withStatus(http.StatusPreconditionFailed)
	case !modelled && call.Write:
		return nil, Refuse("UnsupportedOperation", fmt.Sprintf("The simulated account does not model %s in %s.", call.Name, call.Region))
	case !modelled:
		return nil, nil
	case op.custom:
		a.mu.Unlock()
		defer a.mu.Lock()
		return op.run(input)
	}
	a.view = view{region: call.Region, away: away, stale: !call.Write && a.faults.roll(a.faults.chaos.StaleRead)}
	result, err := op.run(input)
	if a.view.touched != nil {
		call.ID = a.view.touched.id
	}
	return result, err
}

func isGlobal(service string) bool {
	return service == "iam" || service == "route53" || service == "s3" || service == "sts" || service == "cloudfront"
}

func isDryRun(call Call, input any) bool {
	if call.service() != "ec2" {
		return false
	}
	flag := reflect.ValueOf(input).Elem().FieldByName("DryRun")
	return flag.IsValid() && !flag.IsNil() && flag.Elem().Bool()
}
