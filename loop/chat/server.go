package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/internal/toolong"
	"github.com/mem-engine/mem/memory"
)

// DefaultTimeout limits one call to a model, unless another limit is set. It
// allows for a local model that runs on a CPU.
const DefaultTimeout = 10 * time.Minute

// ServerConfig describes an OpenAI-compatible server.
type ServerConfig struct {
	// BaseURL is what comes before /chat/completions. It usually ends in /v1.
	BaseURL string
	// Name is the model's name on the server. If it is empty and the server lists
	// just one model that can chat, that one is used.
	Name   string
	APIKey string
	// Window is the model's context size in tokens. Zero asks the server.
	Window int
	// Timeout limits each request. Zero is [DefaultTimeout].
	Timeout time.Duration
	// Transport carries the requests. Nil is [http.DefaultTransport].
	Transport http.RoundTripper
}

// Server is a [Model] behind an OpenAI-compatible endpoint. It learns what kind
// of server that is, how large its window is and which fields it rejects. It is
// safe for concurrent use.
type Server struct {
	config ServerConfig
	base   *url.URL
	http   *http.Client
	sleep  func(context.Context, time.Duration) error
	// lanes is held in part by each request, and whole by one that must run alone.
	lanes *semaphore.Weighted

	probing sync.Mutex
	probed  bool

	mu    sync.Mutex
	known knowledge
}

const allLanes = 1 << 10

// NewServer checks the config and returns a server. It makes no request.
func NewServer(config ServerConfig) (*Server, error) {
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(config.BaseURL, "/"), "/chat/completions"))
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("the base URL must be an http or https address, such as http://127.0.0.1:8080/v1")
	}
	if base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("the base URL cannot have a query or a fragment")
	}
	config.APIKey = strings.TrimSpace(config.APIKey)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	return &Server{
		config: config,
		base:   base,
		http: &http.Client{
			Transport: config.Transport,
			// Transcripts go to the address that the user set, and to no other.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		sleep: sleep,
		lanes: semaphore.NewWeighted(allLanes),
		known: knowledge{name: config.Name, dialect: hostedDialect(base.Hostname()), window: config.Window},
	}, nil
}

// Window returns the model's context size in tokens, or zero if the server does not tell.
func (s *Server) Window(ctx context.Context) int { return s.know(ctx).window }

// Kind names the server's software, such as "llama.cpp" or "Ollama", or is
// "OpenAI-compatible" for a server that it does not recognise.
func (s *Server) Kind(ctx context.Context) string { return string(s.know(ctx).dialect) }

// Complete sends the request. It waits out rate limits and passing faults, and
// sends again without an optional field that the server rejects. It never sends
// a rejected request twice.
func (s *Server) Complete(ctx context.Context, req Request) (Response, error) {
	var spent memory.Usage
	retries := backoff{}
	for {
		response, err := s.attempt(ctx, req)
		spent = spent.Add(response.Usage)
		if err == nil {
			return Response{Text: response.Text, Usage: spent}, nil
		}
		if f, ok := errors.AsType[*failure](err); ok && ctx.Err() == nil {
			if s.adapt(f) {
				continue
			}
			if wait, ok := retries.next(f); ok {
				if err = s.sleep(ctx, wait); err == nil {
					continue
				}
			}
		}
		return Response{Usage: spent}, fmt.Errorf("model at %s: %w", s.base.Redacted(), cmp.Or(ctx.Err(), err))
	}
}

// attempt makes one request and judges the answer.
func (s *Server) attempt(ctx context.Context, req Request) (Response, error) {
	known := s.know(ctx)
	lanes := int64(1)
	if known.oneAtATime {
		lanes = allLanes
	}
	if err := s.lanes.Acquire(ctx, lanes); err != nil {
		return Response{}, err
	}
	defer s.lanes.Release(lanes)

	// A request that waited for its turn gains from what the others have learnt.
	known = s.know(ctx)
	body := known.encode(req)
	reply, err := s.post(ctx, body)
	if unreachable(err) {
		return Response{}, err
	}
	if err != nil {
		return Response{Usage: memory.Usage{Calls: 1}}, err
	}
	done, failed := reply.completion()
	if failed != nil {
		failed.blame(body, s.config.APIKey)
		failed.alone, failed.misnamed = known.oneAtATime, known.misnamed()
		return Response{Usage: memory.Usage{Calls: 1}}, failed
	}

	text, reasoned, err := done.answer()
	response := Response{Text: text, Usage: memory.Usage{
		Calls:        1,
		InputTokens:  cmp.Or(done.Usage.PromptTokens, req.Tokens()),
		OutputTokens: cmp.Or(done.Usage.CompletionTokens, tokens.Estimate(done.content())),
	}}
	s.learn(func(k *knowledge) {
		k.reasons = k.reasons || reasoned
		if lost := k.checkFit(req, done.Usage, errors.Is(err, errCutOff)); lost != nil {
			err = lost
		}
	})
	return response, err
}

// adapt learns from a failure, and reports whether the next request will differ
// in a way that answers it.
func (s *Server) adapt(f *failure) (changed bool) {
	s.learn(func(k *knowledge) {
		switch f.class {
		case overflow:
			known := k.window
			k.narrow(toolong.Window(f.body))
			k.underestimates = k.underestimates || known > 0 && k.window == known
		case rejectedField:
			k.rejected = slices.Concat(k.rejected, f.fields)
			changed = true
		case sharedContextFull:
			k.oneAtATime = true
			changed = !f.alone
		}
	})
	return changed
}

func (s *Server) learn(change func(*knowledge)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.known)
}

// know returns what is known of the server, which it probes the first time.
func (s *Server) know(ctx context.Context) knowledge {
	s.probing.Lock()
	if !s.probed {
		s.probed = s.probe(ctx)
	}
	s.probing.Unlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
