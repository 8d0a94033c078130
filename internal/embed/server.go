package embed

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"

	"github.com/mem-engine/mem/internal/text"
)

const (
	// textsPerRequest is what the strictest common server allows by default.
	textsPerRequest = 32
	// requestTimeout allows for a local server that has to load its model.
	requestTimeout = 2 * time.Minute
	// retries is how often a busy server is asked again.
	retries = 4
)

// Server is a model behind an OpenAI-compatible embeddings endpoint.
type Server struct {
	client *openai.Client
	host   string
	model  string
	key    string
	// pause is the wait before the first retry. It doubles with each.
	pause time.Duration
}

// NewServer returns the server at a base URL, which usually ends in /v1. It makes no request.
func NewServer(baseURL, model, key string) (*Server, error) {
	base, err := url.Parse(strings.TrimSuffix(strings.TrimRight(baseURL, "/"), "/embeddings"))
	if err != nil || base.Host == "" || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("the address must be like http://127.0.0.1:11434/v1, with no query or fragment")
	}
	key = strings.TrimSpace(key)
	config := openai.DefaultConfig(key)
	config.BaseURL = base.String()
	config.HTTPClient = &http.Client{
		Timeout: requestTimeout,
		// Transcripts go to the address that the user set, and to no other.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return &Server{openai.NewClientWithConfig(config), base.Host, model, key, 500 * time.Millisecond}, nil
}

// Embed returns a vector for each text.
func (s *Server) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	var vectors [][]float32
	for some := range slices.Chunk(texts, textsPerRequest) {
		data, err := s.request(ctx, some)
		if err != nil {
			return nil, s.explain(ctx, err)
		}
		if len(data) != len(some) {
			return nil, fmt.Errorf("%s gave %d vectors for %d texts", s.host, len(data), len(some))
		}
		slices.SortStableFunc(data, func(a, b openai.Embedding) int { return a.Index - b.Index })
		for _, d := range data {
			vectors = append(vectors, d.Embedding)
		}
	}
	return vectors, nil
}

// request makes one request, and again while the server says that it is busy.
func (s *Server) request(ctx context.Context, texts []string) ([]openai.Embedding, error) {
	for try := 0; ; try++ {
		reply, err := s.client.CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{
			Input: texts, Model: openai.EmbeddingModel(s.model), EncodingFormat: openai.EmbeddingEncodingFormatFloat,
		})
		if code := status(err); try == retries || code != http.StatusTooManyRequests && code != http.StatusServiceUnavailable {
			return reply.Data, err
		}
		select {
		case <-time.After(s.pause << try):
		case <-ctx.Done():
			return nil, err
		}
	}
}

// status returns the HTTP status of a failed request, or zero.
func status(err error) int {
	if refused, ok := errors.AsType[*openai.RequestError](err); ok {
		return refused.HTTPStatusCode
	}
	if refused, ok := errors.AsType[*openai.APIError](err); ok {
		return refused.HTTPStatusCode
	}
	return 0
}

// explain puts an error on one short line, without the key, which some servers repeat.
func (s *Server) explain(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%s did not answer: %w", s.host, ctx.Err())
	}
	message := strings.TrimPrefix(err.Error(), "error, ")
	if s.key != "" {
		message = strings.ReplaceAll(message, s.key, "[key]")
	}
	return fmt.Errorf("%s: %s", s.host, text.Shorten(text.Line(message), 300))
}
