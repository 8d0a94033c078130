// Package proxy stands between an agent and a server of OpenAI's chat
// completions, and compacts the agent's conversations as they outgrow the
// model's window. The agent goes on sending its whole history.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/internal/beside"
	"github.com/mem-engine/mem/levels/compact"
)

// Config describes a proxy.
type Config struct {
	// Upstream is the server's base URL, from [ParseUpstream].
	Upstream *url.URL
	// Window is the size of the model's context in tokens. Zero asks the server.
	Window int
	// Options are the most that a compaction keeps; a small window gets less.
	// The model is the workspace's, and writes its summaries in the background.
	Options compact.Options
	// Brief adds the project's memory to each conversation's system message.
	Brief bool
	// Notify is told of each compaction and each failure. It is called concurrently.
	Notify func(message string)
}

// ParseUpstream checks the base URL of a server.
func ParseUpstream(address string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(address, "/"), chatPath))
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return nil, errors.New("must be an http or https address, such as http://127.0.0.1:8080/v1")
	case base.User != nil || base.RawQuery != "" || base.Fragment != "":
		return nil, errors.New("cannot have a user, a query or a fragment; the client's own key and query are passed on")
	case base.Path == "":
		base.Path = apiRoot
	}
	return base, nil
}

const (
	apiRoot  = "/v1"
	chatPath = "/chat/completions"
	// drainTime is how long replies under way may take to end, once the proxy is told to stop.
	drainTime = 5 * time.Second
)

// Serve answers requests until the context ends. It then stores what is left to store.
func Serve(ctx context.Context, listener net.Listener, ws *app.Workspace, config Config) error {
	if leadsTo(config.Upstream.String(), listener.Addr()) {
		return errors.New("the upstream is the proxy's own address")
	}
	if m := ws.Config.Model; m != nil && leadsTo(m.BaseURL, listener.Addr()) {
		return errors.New("model.base_url is the proxy's own address, so mem would remember its own prompts; set it to the upstream")
	}
	model, err := project{*ws}.model()
	if err != nil {
		return err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.Proxy, transport.MaxIdleConnsPerHost = nil, transport.MaxIdleConns
	defer transport.CloseIdleConnections()
	relay := newRelay(ctx, config, project{*ws}, transport)
	relay.hasModel = model != nil

	reverse := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { aim(r.Out, config.Upstream) },
		Transport:     relay,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // it speaks only of replies that broke off, as the client sees
		ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
			if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
				refuseLargeBody(w)
			} else if r.Context().Err() == nil {
				message := fmt.Sprintf("no answer from %s: %v", config.Upstream, err)
				config.Notify(message)
				refuse(w, http.StatusBadGateway, message)
			}
		},
	}
	server := &http.Server{Handler: guard(reverse, IsLoopback(listener.Addr())), ReadHeaderTimeout: time.Minute}
	select {
	case err = <-beside.Go(func() error { return server.Serve(listener) }):
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if server.Shutdown(draining) != nil {
		err = errors.Join(err, server.Close())
	}
	return errors.Join(err, relay.close())
}

// aim points a request at the upstream. The client's /v1 stands for the
// upstream's base, and any other path is counted from the server's own root.
func aim(out *http.Request, upstream *url.URL) {
	base := upstream.EscapedPath()
	path := strings.TrimSuffix(base, apiRoot) + out.URL.EscapedPath()
	if rest, ok := strings.CutPrefix(out.URL.EscapedPath(), apiRoot+"/"); ok {
		path = base + "/" + rest
	}
	out.URL = &url.URL{Scheme: upstream.Scheme, Host: upstream.Host, RawPath: path, RawQuery: out.URL.RawQuery}
	out.URL.Path, _ = url.PathUnescape(path) // both of its parts were escaped by net/url
	out.Host = ""
}
