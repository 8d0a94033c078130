package proxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/mem-engine/mem/internal/toolong"
)

const (
	// atOnce is how many compactions run side by side for requests, and how many in the background.
	atOnce = 4
	// maxFailure is how much of a failure's body is searched for an overflow.
	maxFailure = 64 << 10
)

// relay is the transport under the reverse proxy. It changes chat requests, and passes on all others.
type relay struct {
	Config
	project       project
	hasModel      bool
	transport     http.RoundTripper
	sessionWriter *sessionWriter
	gauges        cache[string, *gauge]

	compactions *semaphore.Weighted
	// background runs the model's summaries, which end with lifetime and not with a request.
	background errgroup.Group
	lifetime   context.Context
	stop       context.CancelFunc

	mu     sync.Mutex
	latest *derived
}

func newRelay(ctx context.Context, config Config, project project, transport http.RoundTripper) *relay {
	r := &relay{Config: config, project: project, transport: transport, compactions: semaphore.NewWeighted(atOnce), latest: &derived{}}
	r.sessionWriter = startSessionWriter(context.WithoutCancel(ctx), project, config.Notify)
	r.lifetime, r.stop = context.WithCancel(ctx)
	r.background.SetLimit(atOnce)
	return r
}

func (r *relay) close() error {
	r.stop()
	_ = r.background.Wait() // each has told its own failure
	return r.sessionWriter.close()
}

// current returns what was derived from the store, all of which an erasure voids.
func (r *relay) current() *derived {
	erasures := r.project.erasures()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest.erasures != erasures {
		r.latest = &derived{erasures: erasures}
	}
	return r.latest
}

// roundTrip is one chat request on its way through the relay.
type roundTrip struct {
	*relay
	*request
	derived *derived
	arrived time.Time
}

func (r *relay) RoundTrip(out *http.Request) (*http.Response, error) {
	if out.Method != http.MethodPost || !strings.HasSuffix(out.URL.Path, chatPath) || out.Body == nil {
		return r.transport.RoundTrip(out)
	}
	var body bytes.Buffer
	body.Grow(int(max(out.ContentLength, 0)) + bytes.MinRead)
	if _, err := body.ReadFrom(out.Body); err != nil {
		return nil, err
	}
	parsed, ok := parseRequest(body.Bytes())
	if !ok {
		return r.send(out, body.Bytes())
	}
	return (&roundTrip{relay: r, request: parsed, derived: r.current(), arrived: time.Now()}).run(out)
}

func (r *relay) send(out *http.Request, body []byte) (*http.Response, error) {
	out = out.Clone(out.Context())
	out.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	out.Body, _ = out.GetBody()
	out.ContentLength, out.TransferEncoding = int64(len(body)), nil
	out.Header.Del("Accept-Encoding") // the transport then asks for one that it can undo
	return r.transport.RoundTrip(out)
}

// run sends the request, compacted if that is due, and once more if it overflows all the same.
func (x *roundTrip) run(out *http.Request) (*http.Response, error) {
	ctx, g := out.Context(), x.gaugeOf(x.model)
	w := g.read(func() int { return x.askWindow(out, x.model) })
	if x.Brief {
		x.brief = x.briefFor(ctx, w)
	}
	o := x.fit(ctx, w)
	res, err := x.send(out, x.through(o))
	if err != nil {
		return nil, err
	}
	if failure, ok := overflowIn(res); ok {
		smaller := x.fit(ctx, g.overflowed(x.size(o), toolong.Window(failure)))
		if x.size(smaller) < x.size(o) {
			_ = res.Body.Close() // it was only read
			o = smaller
			if res, err = x.send(out, x.through(o)); err != nil {
				return nil, err
			}
		}
	}
	if res.StatusCode == http.StatusOK {
		res.Body = &tap{ReadCloser: res.Body, done: func(body []byte) {
			answer := parseReply(body)
			g.answered(x.size(o), answer.promptTokens)
			x.sessionWriter.add(x.request, answer)
		}}
	}
	return res, nil
}

// overflowIn returns the body of a failure that is an overflow. The body can still be read whole.
func overflowIn(res *http.Response) (string, bool) {
	if res.StatusCode < http.StatusBadRequest || res.StatusCode == http.StatusTooManyRequests {
		return "", false
	}
	start, _ := io.ReadAll(io.LimitReader(res.Body, maxFailure)) // the next reader meets the same error
	res.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(start), res.Body), res.Body}
	return string(start), toolong.Reported(res.StatusCode, string(start))
}

// briefFor returns the brief that the conversation began with, since a newer one
// would void the server's cache. It takes about a sixth of the window at most.
func (x *roundTrip) briefFor(ctx context.Context, w window) string {
	opening := x.prefixes[x.opening()-1]
	brief, ok := x.derived.briefs.get(opening)
	if ok && x.opening() < len(x.messages) {
		return brief
	}
	brief, err := x.project.brief(ctx, w.stated/2)
	if err != nil {
		x.Notify(fmt.Sprintf("the brief may be incomplete: %v", err))
	}
	x.derived.briefs.put(opening, brief)
	return brief
}
