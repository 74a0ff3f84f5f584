//go:build moto

package moto

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

// motoURL is moto itself, and endpoint the proxy in front of it.
var motoURL, endpoint string

// deletedOnMoto holds the kinds that some test has deleted.
var deletedOnMoto sync.Map

func TestMain(m *testing.M) {
	code, err := withMoto(m)
	if err != nil {
		fmt.Println(err)
		code = 1
	}
	os.Exit(code)
}

func withMoto(m *testing.M) (int, error) {
	flag.Parse()
	if *awsCLI != "" {
		// Version 1 sends some calls to AWS although it is given another endpoint.
		version, err := exec.Command(*awsCLI, "--version").Output()
		if !bytes.HasPrefix(version, []byte("aws-cli/2.")) {
			return 0, errors.Join(fmt.Errorf("%s is not version 2 of the AWS CLI", *awsCLI), err)
		}
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	motoURL = "http://" + listener.Addr().String()
	if err := listener.Close(); err != nil {
		return 0, err
	}
	server := exec.Command(cmp.Or(os.Getenv("MOTO_SERVER"), "moto_server"), "-H", "127.0.0.1", "-p",
		strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	server.Env = append(os.Environ(), "MOTO_EC2_LOAD_DEFAULT_AMIS=false", "AWS_EC2_METADATA_DISABLED=true")
	if err := server.Start(); err != nil {
		return 0, fmt.Errorf("starting moto (install moto 5.1.22, or set MOTO_SERVER): %w", err)
	}
	defer func() { _ = server.Process.Kill() }()
	for tries := 0; resetMoto() != nil; tries++ {
		if time.Sleep(100 * time.Millisecond); tries == 600 {
			return 0, fmt.Errorf("moto did not start: %w", resetMoto())
		}
	}
	proxy := httptest.NewServer(motoProxy())
	defer proxy.Close()
	endpoint = proxy.URL
	code := m.Run()
	if pattern := flag.Lookup("test.run").Value.String(); code != 0 || pattern != "" {
		return code, nil
	}
	fixtures, err := LoadFixtures()
	for _, k := range aws.Kinds() {
		_, deleted := deletedOnMoto.Load(k.Name)
		if deleted != fixtures[k.Name].Moto {
			fmt.Printf("FAIL: a test deletes a %s on moto: %t; its fixture says moto: %t\n", k.Name, deleted, !deleted)
			code = 1
		}
	}
	return code, err
}

func resetMoto() error { return tellMoto("reset", "") }

func tellMoto(path, body string) error {
	reply, err := http.Post(motoURL+"/moto-api/"+path, "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

// onMoto empties moto, and returns the product pointed at it with a config for a test's own clients.
func onMoto(t *testing.T) (*World, sdk.Config) {
	t.Helper()
	if err := resetMoto(); err != nil {
		t.Fatal(err)
	}
	cfg := sdk.Config{Region: "us-east-1", BaseEndpoint: &endpoint,
		Credentials: sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
			return sdk.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
		})}
	w := NewWorld(t, cfg)
	w.Deleted = func(item graph.Item) { deletedOnMoto.Store(item.Kind, true) }
	if *awsCLI != "" {
		w.Instead = func(o Order) graph.Receipt { return removeByScript(w, o) }
	}
	return w, cfg
}

// mends holds, by operation, repairs to replies of moto's that differ from AWS's.
var mends = map[string]func(reply []byte) []byte{}

// mend adds to mends. Call it from a declaration: var _ = mend("Operation", ...).
func mend(operation string, repair func(reply []byte) []byte) bool {
	mends[operation] = repair
	return true
}

// mendDuring adds a repair to an operation's replies until the test ends.
func mendDuring(t *testing.T, operation string, repair func(reply []byte) []byte) {
	before := mends[operation]
	t.Cleanup(func() { mends[operation] = before })
	mends[operation] = func(reply []byte) []byte {
		if before != nil {
			reply = before(reply)
		}
		return repair(reply)
	}
}

var (
	readOperation = regexp.MustCompile(`^(Describe|List|Get|Lookup)`)
	rootElement   = regexp.MustCompile(`<(/?)\w+(?:Response|ServiceConfigurations?Result)\b`)
)

// motoProxy answers the listings that moto lacks as empty, which they are: no test can create what they list.
func motoProxy() http.Handler {
	target, _ := url.Parse(motoURL)
	var oneAtATime sync.Mutex // moto is not safe for concurrent use
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body))
		action := form.Get("Action")
		jsonTarget := r.Header.Get("X-Amz-Target")
		operation := cmp.Or(action, jsonTarget[strings.LastIndex(jsonTarget, ".")+1:], r.Method+" "+r.URL.Path)
		reply := httptest.NewRecorder()
		oneAtATime.Lock()
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(reply, r)
		oneAtATime.Unlock()
		text := reply.Body.Bytes()
		lacking := reply.Code >= 404 && bytes.Contains(bytes.ToLower(text), []byte("<!doctype html>")) ||
			bytes.Contains(text, []byte("has not been implemented"))
		switch {
		case lacking && action != "" && readOperation.MatchString(operation):
			reply.Code, text = http.StatusOK, fmt.Appendf(nil, "<%sResponse><%sResult/></%sResponse>", action, action, action)
		case lacking && r.Method == http.MethodGet && strings.HasPrefix(r.URL.Path, "/2013-04-01/"): // Route 53 speaks XML
			reply.Code, text = http.StatusOK, []byte("<Response/>")
		case lacking && (r.Method == http.MethodGet || readOperation.MatchString(operation)):
			reply.Code, text = http.StatusOK, []byte("{}")
		case reply.Code == http.StatusOK && action != "" && !bytes.Contains(text, []byte("<"+action+"Response")):
			text = rootElement.ReplaceAll(text, []byte("<${1}"+action+"Response")) // moto misnames some
		}
		if repair := mends[operation]; repair != nil && reply.Code == http.StatusOK {
			text = repair(text)
		}
		for name, values := range reply.Header() {
			if name != "Content-Length" && name != "X-Amz-Crc32" {
				w.Header()[name] = values
			}
		}
		w.WriteHeader(reply.Code)
		_, _ = w.Write(text)
	})
}
