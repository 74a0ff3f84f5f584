//go:build moto

package moto

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

// server is one moto process on loopback, with a proxy in front of it. One test at a time has it.
type server struct {
	process *os.Process // nil until a test first needs it
	address string
	front   *httptest.Server

	mu    sync.Mutex // moto is not safe for concurrent use
	mends map[string]func(reply []byte) []byte
}

// idle holds the servers that no test has. Each keeps one core busy, and takes about half a gigabyte.
var idle = make(chan *server, min(runtime.GOMAXPROCS(0), 4))

// onMoto returns the product pointed at an empty moto, with a config for a test's own clients. The test runs in parallel with others.
func onMoto(t *testing.T) (*World, sdk.Config) {
	t.Helper()
	return takeServer(t).open(t)
}

// takeServer waits for a server, and empties it. The test has it until it ends.
func takeServer(t *testing.T) *server {
	t.Helper()
	t.Parallel()
	s := <-idle
	t.Cleanup(func() { idle <- s })
	if s.process == nil {
		if err := s.start(); err != nil {
			t.Fatal(err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mends = map[string]func([]byte) []byte{}
	if err := s.tell("reset", ""); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *server) open(t *testing.T) (*World, sdk.Config) {
	t.Helper()
	cfg := sdk.Config{Region: "us-east-1", BaseEndpoint: &s.front.URL,
		Credentials: sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
			return sdk.Credentials{AccessKeyID: "test", SecretAccessKey: "test"}, nil
		})}
	w := NewWorld(t, cfg)
	w.Deleted = func(item graph.Item) { deletedOnMoto.Store(item.Kind, true) }
	if *awsCLI != "" {
		w.Instead = func(o Order) run.Receipt { return removeByScript(w, s.front.URL, o) }
	}
	return w, cfg
}

// starting keeps two servers from choosing the same free port.
var starting sync.Mutex

func (s *server) start() error {
	starting.Lock()
	defer starting.Unlock()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	s.address = listener.Addr().String()
	if err := listener.Close(); err != nil {
		return err
	}
	host, port, _ := strings.Cut(s.address, ":")
	cmd := exec.Command(cmp.Or(os.Getenv("MOTO_SERVER"), "moto_server"), "-H", host, "-p", port)
	cmd.Env = append(os.Environ(), "MOTO_EC2_LOAD_DEFAULT_AMIS=false", "AWS_EC2_METADATA_DISABLED=true")
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting moto (install moto 5.1.22, or set MOTO_SERVER): %w", err)
	}
	s.process, s.front = cmd.Process, httptest.NewServer(s.proxy())
	for range 600 {
		// moto would otherwise stop an ECS task a little on every describe. The setting outlasts a reset.
		err = s.tell("state-manager/set-transition", `{"model_name": "ecs::task", "transition": {"progression": "manual", "times": 1000000}}`)
		if err == nil {
			return nil
		}
		time.Sleep(100 * time.Millisecond)
	}
	return fmt.Errorf("moto did not start: %w", err)
}

func (s *server) stop() {
	if s.process != nil {
		s.front.Close()
		_ = s.process.Kill() // it may have ended already
	}
}

// tell calls moto's own API.
func (s *server) tell(path, body string) error {
	reply, err := http.Post("http://"+s.address+"/moto-api/"+path, "application/json", strings.NewReader(body))
	if err != nil {
		return err
	}
	return reply.Body.Close()
}
