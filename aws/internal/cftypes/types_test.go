package cftypes

import (
	"slices"
	"testing"

	"unsnarl/graph/names"
)

func TestTheTableNamesOnlyKindsAndParentsThatExist(t *testing.T) {
	if Format(All()) != table {
		t.Error("the table does not read back as it was written")
	}
	for _, row := range All() {
		for _, kind := range row.CanName {
			if !slices.ContainsFunc(names.Known, func(known names.Entry) bool { return known.Kind == kind }) {
				t.Errorf("%s can name %s, which is no kind; run make types", row.Name, kind)
			}
		}
		depth := 0
		for above := row; above.Parent.Type != ""; depth++ {
			if above = Named(above.Parent.Type); above == nil || depth > 5 {
				t.Fatalf("the parents of %s are missing, or form a circle", row.Name)
			}
		}
	}
}

func TestAPrincipalLeadsToItsService(t *testing.T) {
	for principal, want := range map[string]string{
		"states.amazonaws.com": "StepFunctions", "airflow-env.amazonaws.com": "MWAA", "tasks.apprunner.amazonaws.com": "AppRunner",
		"ecs-tasks.amazonaws.com": "ECS", "lexv2.amazonaws.com": "Lex", "logs.cn-north-1.amazonaws.com.cn": "Logs",
		"elasticmapreduce.amazonaws.com": "EMR", "cognito-identity.amazonaws.com": "Cognito", "edgelambda.amazonaws.com": "CloudFront",
	} {
		if got := ServicesOfPrincipal(principal); !slices.Contains(got, want) {
			t.Errorf("%s leads to %v, want %s", principal, got, want)
		}
	}
	for _, principal := range []string{"arn:aws:iam::123456789012:oidc-provider/oidc.eks.us-east-1.amazonaws.com", "accounts.google.com"} {
		if got := ServicesOfPrincipal(principal); got != nil {
			t.Errorf("%s leads to %v", principal, got)
		}
	}
}
