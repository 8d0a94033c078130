package proxy

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// maxBody is the most bytes in a request, and the most of a reply that is read for the store.
const maxBody = 64 << 20

// IsLoopback reports whether only this machine can reach a listener's address.
func IsLoopback(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}

// leadsTo reports whether a URL names a listener of this machine's.
func leadsTo(address string, listener net.Addr) bool {
	u, err := url.Parse(address)
	host, port, _ := net.SplitHostPort(listener.String())
	return err == nil && u.Port() == port && slices.Contains([]string{host, "localhost", "127.0.0.1", "::1"}, u.Hostname())
}

// guard refuses what must not reach the upstream or the store. Any web page can
// make a browser send a request to loopback, but cannot hide that a browser sent it.
func guard(next http.Handler, loopback bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Header.Get("Origin") != "" || r.Header.Get("Sec-Fetch-Site") != "":
			refuse(w, http.StatusForbidden, "requests from web pages are refused")
		case loopback && !namesThisMachine(r.Host):
			// A page may point a name of its own at loopback, and then sends no Origin.
			refuse(w, http.StatusForbidden, fmt.Sprintf("the host %q is refused; use 127.0.0.1 or localhost", r.Host))
		case r.ContentLength > maxBody:
			refuseLargeBody(w)
		default:
			http.MaxBytesHandler(next, maxBody).ServeHTTP(w, r)
		}
	})
}

func namesThisMachine(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	_, notAnAddress := netip.ParseAddr(name)
	return notAnAddress == nil || name == "localhost" || name == "host.docker.internal"
}

func refuseLargeBody(w http.ResponseWriter) {
	refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("a request may have at most %d MiB", maxBody>>20))
}

// refuse answers with an error in the form that OpenAI's clients read.
func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone needs no answer.
	_ = json.NewEncoder(w).Encode(map[string]map[string]string{"error": {"message": "mem proxy: " + message, "type": "proxy_error"}})
}
