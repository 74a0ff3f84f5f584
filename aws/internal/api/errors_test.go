package api

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/apprunner"
	"github.com/aws/smithy-go"

	"unsnarl/graph"
)

var _ = Register(Service{IAM: "apprunner", Sparse: true}, apprunner.NewFromConfig)

var listServices = For((*apprunner.Client).ListServices).Operation

// throughProxy returns Go's error for a request that a proxy on loopback refuses to connect.
func throughProxy(t *testing.T, status int, host string) error {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
	defer proxy.Close()
	address := &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}
	client := http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(address)}}
	reply, err := client.Get("https://" + host)
	if err == nil {
		t.Fatalf("the proxy connected; closing the reply: %v", reply.Body.Close())
	}
	return err
}

func TestOnlyAServiceThatTheRegionLacksIsNotOffered(t *testing.T) {
	noHost := &net.DNSError{Name: "apprunner.example.invalid", IsNotFound: true}
	badGateway := throughProxy(t, http.StatusBadGateway, noHost.Name)
	answer := func(code, message string) error { return &smithy.GenericAPIError{Code: code, Message: message} }
	for _, c := range []struct {
		name, region string
		err          error
		absent       bool
	}{
		{"no host", "sa-east-1", noHost, true},
		{"no host behind a proxy", "sa-east-1", badGateway, true},
		{"filtered DNS where the service is", "eu-central-1", noHost, false},
		{"a failing proxy where the service is", "eu-central-1", badGateway, false},
		{"an unknown region", "xx-north-9", noHost, false},
		{"a proxy's own refusal", "sa-east-1", throughProxy(t, http.StatusForbidden, noHost.Name), false},
		{"a proxy that has no host itself", "sa-east-1", &net.OpError{Op: "proxyconnect", Err: noHost}, false},
		{"a DNS timeout", "sa-east-1", &net.DNSError{Name: noHost.Name, IsTimeout: true}, false},
		{"no FIPS host", "sa-east-1", &net.DNSError{Name: "apprunner-fips.example.invalid", IsNotFound: true}, false},
		{"a bare denial in GovCloud", "us-gov-west-1", answer("AccessDeniedException", ""), true},
		{"a real denial in GovCloud", "us-gov-west-1", answer("AccessDeniedException", "not authorized"), false},
		{"a bare denial elsewhere", "sa-east-1", answer("AccessDeniedException", ""), false},
		{"a missing API version", "us-east-1", answer("InvalidParameterValue", "Access Denied to API Version: APIGlobalDatabases"), true},
		{"a missing feature", "us-gov-west-1", answer("BadRequestException", "vpc link not supported for region us-gov-west-1"), true},
		{"a bad request", "us-gov-west-1", answer("BadRequestException", "that filter is not supported"), false},
	} {
		account := &Access{Account: graph.Account{Partition: "aws"}, Config: aws.Config{}}
		if strings.HasPrefix(c.region, "us-gov-") {
			account.Partition = "aws-us-gov"
		}
		if err := account.Site(c.region).classify(listServices, c.err); errors.Is(err, ErrNotOffered) != c.absent {
			t.Errorf("%s (%v): not offered should be %t", c.name, err, c.absent)
		}
	}
}

func TestADenialNamesItsCause(t *testing.T) {
	for message, want := range map[string]string{
		"because no identity-based policy allows the action":      "the IAM action apprunner:ListServices is missing",
		"with an explicit deny in a resource-based policy":        "its own policy does not allow",
		"with an explicit deny in a service control policy":       "a service control policy denies",
		"not authorized to perform: kms:Decrypt on that resource": "its KMS key",
	} {
		if got := WithAction(Answered(listServices, "AccessDeniedException", message)); !strings.Contains(got, want) {
			t.Errorf("%q reads %q, want %q", message, got, want)
		}
	}
}

func TestOneLockedResourceHidesNoOtherFailure(t *testing.T) {
	locked := Answered(listServices, "AccessDenied", "no resource-based policy allows it")
	broken := Answered(listServices, "InternalError", "")
	if got := Worst(ErrNotOffered, locked, broken); !errors.Is(got, broken) {
		t.Errorf("the worst is %v", got)
	}
}
