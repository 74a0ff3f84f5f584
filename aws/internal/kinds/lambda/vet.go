package lambda

import (
	"github.com/aws/aws-sdk-go-v2/service/lambda"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = kind.RegisterQuestion(kind.Question{What: "functions' URLs", About: kind.AboutKinds(ref.LambdaFunction), Where: kind.InItsRegion,
	OnlyUsed: true, Ask: askURLs, Calls: []api.Op{api.For((*lambda.Client).ListFunctionUrlConfigs)}})

// askURLs finds the functions that take requests directly, and so may have callers that no scan shows.
func askURLs(a *kind.Asking) error {
	served, err := kind.ReadEach(a, a.Subjects, func(f *graph.Resource) ([]*graph.Resource, error) {
		out, err := api.Call(a.Ctx, a.Site, (*lambda.Client).ListFunctionUrlConfigs, &lambda.ListFunctionUrlConfigsInput{FunctionName: &f.ID})
		if len(val.Of(out).FunctionUrlConfigs) == 0 {
			return nil, err
		}
		return []*graph.Resource{f}, err
	})
	for _, f := range served {
		a.Doubt(f, "it takes requests at a URL of its own")
	}
	return err
}
