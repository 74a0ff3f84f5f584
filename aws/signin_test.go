package aws

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"

	"unsnarl/graph"
)

// signInDesk stands in for STS and SSO on loopback.
type signInDesk struct {
	url    string
	refuse string // the call that it refuses
	lasts  time.Duration

	mu    sync.Mutex
	calls map[string][]url.Values
}

func (d *signInDesk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // a request that is no form has no action
	action := r.Form.Get("Action")
	if action == "" {
		action = r.URL.Path
	}
	d.mu.Lock()
	d.calls[action] = append(d.calls[action], r.Form)
	d.mu.Unlock()
	until := time.Now().Add(d.lasts).UTC()
	reply := func(result string) string {
		return fmt.Sprintf("<%[1]sResponse><%[1]sResult>%[2]s</%[1]sResult></%[1]sResponse>", action, result)
	}
	status, body := http.StatusOK, reply("")
	switch action {
	case d.refuse:
		w.Header().Set("X-Amzn-Errortype", "UnauthorizedException")
		status = http.StatusForbidden
		body = "<ErrorResponse><Error><Code>AccessDenied</Code><Message>AWSReservedSSO_Admin may not</Message></Error></ErrorResponse>"
	case "AssumeRole", "AssumeRoleWithWebIdentity":
		body = reply("<Credentials><AccessKeyId>role</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>" +
			"<Expiration>" + until.Format(time.RFC3339) + "</Expiration></Credentials>")
	case "GetCallerIdentity":
		body = reply("<Account>123456789012</Account><Arn>arn:aws:sts::123456789012:assumed-role/operator/x</Arn>")
	case "/federation/credentials":
		body = fmt.Sprintf(`{"roleCredentials":{"accessKeyId":"a","secretAccessKey":"s","sessionToken":"t","expiration":%d}}`, until.UnixMilli())
	}
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body)) // the client reports a reply that it did not get
}

const (
	roleProfile = "role_arn = arn:aws:iam::123456789012:role/operator\nsource_profile = base\n"
	mfaProfile  = roleProfile + "mfa_serial = arn:aws:iam::123456789012:mfa/operator\n"
	ssoProfile  = "sso_start_url = https://start.invalid\nsso_region = eu-west-1\nsso_account_id = 123456789012\nsso_role_name = r\n"
)

// newDesk sets up a home with the profile "work", and options that point it at a desk.
func newDesk(t *testing.T, profile string) (*signInDesk, Options) {
	home := t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_CONFIG_FILE", filepath.Join(home, "config"))
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", filepath.Join(home, "credentials"))
	writeSetting(t, filepath.Join(home, "token"), "a web identity")
	writeSetting(t, filepath.Join(home, "config"), "[profile base]\naws_access_key_id = test\naws_secret_access_key = test\n[profile work]\n"+
		strings.ReplaceAll(profile, "HOME", home))
	desk := &signInDesk{lasts: time.Hour, calls: map[string][]url.Values{}}
	server := httptest.NewServer(desk)
	t.Cleanup(server.Close)
	desk.url = server.URL
	// The client can reach only the desk, so a call that is aimed anywhere else fails before it is sent.
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		if address != server.Listener.Addr().String() {
			return nil, errors.New("a call was aimed at " + address)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	}
	client := &http.Client{Transport: &http.Transport{DialContext: dial, DisableKeepAlives: true}}
	return desk, Options{client: client, Profiles: []string{"work"}, Regions: []string{"eu-west-1"}, Endpoint: server.URL}
}

func writeSetting(t *testing.T, path, text string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

func loginToSSO(t *testing.T, lasts time.Duration) {
	path, err := ssocreds.StandardCachedTokenFilepath("https://start.invalid")
	if err != nil {
		t.Fatal(err)
	}
	writeSetting(t, path, fmt.Sprintf(`{"accessToken":"t","expiresAt":%q}`, time.Now().Add(lasts).UTC().Format(time.RFC3339)))
}

func openSession(t *testing.T, opts Options) (*Session, error) {
	t.Helper()
	session, err := Open(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	_, err = session.Accounts(t.Context())
	return session, err
}

func TestEverySignInGoesToTheCustomEndpoint(t *testing.T) {
	for call, profile := range map[string]string{
		"AssumeRole":                roleProfile,
		"AssumeRoleWithWebIdentity": "role_arn = arn:aws:iam::123456789012:role/operator\nweb_identity_token_file = HOME/token\n",
		"/federation/credentials":   ssoProfile,
	} {
		for _, by := range []string{"flag", "environment"} {
			t.Run(call+" by "+by, func(t *testing.T) {
				desk, opts := newDesk(t, profile)
				loginToSSO(t, time.Hour)
				if by == "environment" {
					opts.Endpoint = ""
					t.Setenv("AWS_ENDPOINT_URL", desk.url)
				}
				_, err := openSession(t, opts)
				if err != nil || len(desk.calls[call]) != 1 {
					t.Errorf("got %v after %v", err, desk.calls)
				}
			})
		}
	}
}

func TestMFACodeIsAskedForOnce(t *testing.T) {
	desk, opts := newDesk(t, mfaProfile)
	asked := 0
	opts.AskCode = func(string) (string, error) {
		asked++
		return "123456", nil
	}
	session, err := openSession(t, opts)
	if err != nil {
		t.Fatal(err)
	}
	err = session.Switch(t.Context(), nil, []string{"eu-west-2"})
	sent := desk.calls["AssumeRole"][0]
	if err != nil || asked != 1 || sent.Get("TokenCode") != "123456" || sent.Get("DurationSeconds") != "3600" {
		t.Errorf("got %v, after %d questions and %v", err, asked, sent)
	}
}

func TestEndOfAnMFASessionAsksNothing(t *testing.T) {
	desk, opts := newDesk(t, mfaProfile)
	desk.lasts = -time.Minute
	asked := 0
	opts.AskCode = func(string) (string, error) {
		asked++
		return "123456", nil
	}
	// The SDK tries to renew the credentials, and then leaves it to AWS to refuse the old ones.
	_, err := openSession(t, opts)
	if err != nil && !errors.Is(err, graph.ErrExpired) || asked != 1 || len(desk.calls["AssumeRole"]) != 1 {
		t.Errorf("got %v, after %d questions and %v", err, asked, desk.calls)
	}
}

func TestFailedSignInSaysWhatToDo(t *testing.T) {
	for _, c := range []struct {
		name, profile, refuse, want string
		sso                         time.Duration
	}{
		{name: "no terminal", profile: mfaProfile, want: "terminal"},
		{name: "denied role", profile: roleProfile, refuse: "AssumeRole", want: "could not be assumed"},
		{name: "lapsed SSO", profile: ssoProfile, sso: -time.Hour, want: "aws sso login --profile work"},
		{name: "rejected SSO", profile: ssoProfile, sso: time.Hour, refuse: "/federation/credentials", want: "aws sso login"},
		{name: "chatty helper", profile: "credential_process = echo hello hunter2\n", want: "not shown"},
		{name: "failing helper", profile: "credential_process = echo hunter2 && exit 3\n", want: "exit status 3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			desk, opts := newDesk(t, c.profile)
			var debug bytes.Buffer
			desk.refuse, opts.Debug = c.refuse, &debug
			loginToSSO(t, c.sso)
			_, err := openSession(t, opts)
			if !errors.Is(err, graph.ErrExpired) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error()+debug.String(),
				"hunter2") {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

// The helper waits as one that asks a person does, and for longer than AWS is given to answer.
func TestASlowCredentialHelperIsWaitedFor(t *testing.T) {
	_, opts := newDesk(t, "credential_process = sleep 16 && cat HOME/keys\n")
	writeSetting(t, filepath.Join(os.Getenv("HOME"), "keys"), `{"Version": 1, "AccessKeyId": "test", "SecretAccessKey": "test"}`)
	_, err := openSession(t, opts)
	if err != nil {
		t.Error(err)
	}
}
