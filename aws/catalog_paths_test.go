package aws_test

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"

	"unsnarl/aws"
	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

// pathRecorder is an HTTP client that sends nothing.
type pathRecorder struct{ path string }

func (p *pathRecorder) Do(r *http.Request) (*http.Response, error) {
	p.path = r.URL.Path
	return nil, errors.New("not sent")
}

// resourceOf returns the path that IAM checks for one of API Gateway's operations. That is the path of its request, less the version.
func resourceOf(ctx context.Context, pkg, operation string) string {
	recorder := &pathRecorder{}
	cfg := sdk.Config{Region: "us-east-1", HTTPClient: recorder, RetryMaxAttempts: 1, Credentials: sdk.AnonymousCredentials{}}
	client := reflect.ValueOf(apigateway.NewFromConfig(cfg))
	if pkg == "apigatewayv2" {
		client = reflect.ValueOf(apigatewayv2.NewFromConfig(cfg))
	}
	method := client.MethodByName(operation)
	in := reflect.New(method.Type().In(1).Elem())
	for field, value := range in.Elem().Fields() {
		if field.Type == reflect.TypeFor[*string]() {
			value.Set(reflect.ValueOf(new("x")))
		}
	}
	method.Call([]reflect.Value{reflect.ValueOf(ctx), in})
	return strings.TrimPrefix(recorder.path, "/v2")
}

func TestThePolicyAllowsAPIGatewaysReadsOnOnlyThePathsThatAreUsed(t *testing.T) {
	calls := slices.Collect(api.Outputs())
	for _, name := range kind.Names() {
		for _, query := range []string{kind.Named(name).Declared().Watch, kind.Named(name).Declared().Settle} {
			if call, ok := kind.QueryCall(query); ok {
				calls = append(calls, call)
			}
		}
	}
	allowing := func(path string) int {
		return slices.IndexFunc(aws.APIPaths(), func(arn string) bool {
			return strings.HasPrefix(path, strings.TrimSuffix(arn[strings.Index(arn, "/"):], "*"))
		})
	}
	used := map[int]bool{}
	for _, call := range calls {
		if call.Service() == nil || call.Action() != aws.APIRead {
			continue
		}
		path := resourceOf(t.Context(), call.Package(), call.Name)
		if used[allowing(path)] = true; allowing(path) < 0 {
			t.Errorf("the policy does not allow %s, on %q", call.Name, path)
		}
	}
	for i, arn := range aws.APIPaths() {
		if !used[i] {
			t.Errorf("no call needs %s", arn)
		}
	}
	for _, operation := range []string{"GetApiKeys", "GetApiKey", "GetUsagePlanKeys"} {
		if path := resourceOf(t.Context(), "apigateway", operation); path == "" || allowing(path) >= 0 {
			t.Errorf("the policy allows %s, on %q", operation, path)
		}
	}
}
