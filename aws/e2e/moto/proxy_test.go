//go:build moto

package moto

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"regexp"
	"strings"
)

// mends holds, by operation, repairs to replies of moto's that differ from AWS's.
var mends = map[string]func(reply []byte) []byte{}

// mend adds to mends. Call it from a declaration: var _ = mend("Operation", ...).
func mend(operation string, repair func(reply []byte) []byte) bool {
	mends[operation] = repair
	return true
}

// mendNow adds a repair to an operation's replies until the server is next reset.
func (s *server) mendNow(operation string, repair func(reply []byte) []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mends[operation] = repair
}

var (
	readOperation = regexp.MustCompile(`^(Describe|List|Get|Lookup)`)
	rootElement   = regexp.MustCompile(`<(/?)\w+(?:Response|ServiceConfigurations?Result|HostsResult)\b`)
)

// proxy answers the listings that moto lacks as empty, which they are: no test can create what they list.
func (s *server) proxy() http.Handler {
	target := &url.URL{Scheme: "http", Host: s.address}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		form, _ := url.ParseQuery(string(body))
		action := form.Get("Action")
		jsonTarget := r.Header.Get("X-Amz-Target")
		operation := cmp.Or(action, jsonTarget[strings.LastIndex(jsonTarget, ".")+1:], r.Method+" "+r.URL.Path)
		aimAtAccessPoints(r)
		reply := httptest.NewRecorder()
		s.mu.Lock()
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(reply, r)
		repairs := []func([]byte) []byte{mends[operation], s.mends[operation]}
		s.mu.Unlock()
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
		for _, repair := range repairs {
			if repair != nil && reply.Code == http.StatusOK {
				text = repair(text)
			}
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

// aimAtAccessPoints mends a request to S3 Control. moto reads the account from the host name, and cannot route an ARN that has a slash.
func aimAtAccessPoints(r *http.Request) {
	account := r.Header.Get("X-Amz-Account-Id")
	if account == "" {
		return
	}
	r.Host = account + "." + r.Host
	r.URL.Path, r.URL.RawPath = strings.Replace(r.URL.Path, ":accesspoint/", ":accesspoint%2F", 1), ""
}
