// Package api makes calls to AWS. It pages, paces and classes errors, and holds the gate that every write must pass.
// It knows no kind of resource: each service's package registers what is particular to that service.
package api

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Service is what is the same for every call to one API.
type Service struct {
	IAM, CLI string // its prefix in IAM actions, and its command in the AWS CLI
	Camel    bool   // its JSON members start in lower case

	// Where AWS publishes no limit, these are a prudent guess.
	Calls, Writes Limit
	PerAction     bool             // each operation has buckets of its own
	Tighter       map[string]Limit // the operations that AWS limits more than the rest

	// Action names the IAM action of an operation that is not named after it. It returns "" for the others.
	Action func(operation string) string
	// Implied maps an operation to the other IAM actions that AWS checks for it.
	Implied map[string][]string
	// Classes maps an error code to its class, such as graph.ErrGone or ErrInUse, where classOf cannot guess that from the spelling.
	Classes map[string]error
	// Worded maps a phrase in the message to a class, for a service that uses one error code for every refusal.
	Worded map[string]error

	// Quotes means that the service's errors may quote a resource's secrets, so the debug log has only their codes.
	Quotes bool

	// Home is the region to call for the service's global resources, if the SDK does not know it.
	Home string
	// Sparse means that some regions lack the service, so that its host name may not exist. make generate finds out which.
	Sparse bool

	connect func(aws.Config) any // makes the service's SDK client
}

// services is keyed by the path of the SDK's package.
var services = map[string]*Service{}

// Register adds a service, given the SDK's NewFromConfig. It returns a value so that a declaration can call it.
func Register[C, Opt any](s Service, connect func(aws.Config, ...func(*Opt)) *C, options ...func(*Opt)) bool {
	s.connect = func(cfg aws.Config) any { return connect(cfg, options...) }
	services[reflect.TypeFor[C]().PkgPath()] = &s
	return true
}

// Operation names an API call.
type Operation struct {
	Name string // "DeleteSubnet"
	pkg  string
}

func operationOf(input reflect.Type) Operation {
	return Operation{Name: strings.TrimSuffix(input.Name(), "Input"), pkg: input.PkgPath()}
}

// OperationNamed finds an operation by its service's command in the AWS CLI.
func OperationNamed(cli, name string) (Operation, bool) {
	for pkg, s := range services {
		if s.CLI == cli {
			return Operation{Name: name, pkg: pkg}, true
		}
	}
	return Operation{}, false
}

// Service is looked up on use, so that a package's variables may be declared in any order.
func (o Operation) Service() *Service { return services[o.pkg] }

// Package is the name of the SDK's package.
func (o Operation) Package() string { return path.Base(o.pkg) }

// ImportPath is the import path of the SDK's package.
func (o Operation) ImportPath() string { return o.pkg }

// Action is the IAM action that allows the operation.
func (o Operation) Action() string {
	s := o.Service()
	if s.Action != nil && s.Action(o.Name) != "" {
		return s.Action(o.Name)
	}
	return s.IAM + ":" + o.Name
}

// Actions returns Action and the Service.Implied actions.
func (o Operation) Actions() []string {
	return append([]string{o.Action()}, o.Service().Implied[o.Name]...)
}

var readVerbs = []string{"Describe", "List", "Get", "Lookup", "BatchGet", "Search"}

// Reads reports whether the operation changes nothing.
func (o Operation) Reads() bool {
	return slices.ContainsFunc(readVerbs, func(verb string) bool { return strings.HasPrefix(o.Name, verb) })
}

// ByHTTPMethod is the Action of both versions of API Gateway, whose IAM actions are HTTP methods.
func ByHTTPMethod(operation string) string {
	methods := [][2]string{{"Get", "GET"}, {"Delete", "DELETE"}, {"Untag", "DELETE"}, {"Update", "PATCH"}, {"Put", "PUT"}, {"Tag", "PUT"}}
	for _, m := range methods {
		if strings.HasPrefix(operation, m[0]) {
			return "apigateway:" + m[1]
		}
	}
	return "apigateway:POST"
}

// OperationOf returns the operation that an SDK input belongs to.
func OperationOf(input any) Operation { return operationOf(reflect.TypeOf(input).Elem()) }
