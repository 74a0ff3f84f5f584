//go:build moto

package moto

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	. "unsnarl/aws/internal/awstest"
)

func TestARoleStaysIfAnUnscannedRegionRunsUnderIt(t *testing.T) {
	w, cfg := onMoto(t)
	w.Settings.MustVet = true
	var code bytes.Buffer
	if err := zip.NewWriter(&code).Close(); err != nil {
		t.Fatal(err)
	}
	role := newRole(t, cfg, "resizer")
	deploy := func(region string) {
		functions := lambda.NewFromConfig(cfg, func(o *lambda.Options) { o.Region = region })
		Must(functions.CreateFunction(t.Context(), &lambda.CreateFunctionInput{FunctionName: new("resize"), Role: &role,
			Runtime: types.RuntimePython312, Handler: new("main.run"), Code: &types.FunctionCode{ZipFile: code.Bytes()}}))(t)
	}
	order := IDs("resize")
	order.WithUsed = true

	deploy("us-east-1")
	if p := w.Plan(order); p.Size() != 2 {
		t.Fatalf("the role is not planned: %v", p.Shared)
	}
	deploy("eu-west-1")
	if p := w.Plan(order); p.Size() != 1 || !strings.Contains(fmt.Sprint(p.Shared), "function resize in eu-west-1 needs it") {
		t.Errorf("%d resources are planned, and these stay: %v", p.Size(), p.Shared)
	}
}
