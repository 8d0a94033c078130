package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/jsonscan"
)

const probeTimeout = 3 * time.Second

// probe asks the server what it is and how large its window is. It judges by the
// shape of each answer, since some servers answer 200 at any path. It reports
// false if the server could not tell yet, so that it is asked again.
func (s *Server) probe(ctx context.Context) (settled bool) {
	p := prober{Server: s, knowledge: knowledge{name: s.config.Name, dialect: hostedDialect(s.base.Hostname())}}
	steps := []func(context.Context){p.llamaCpp, p.modelList, p.ollama, p.lmStudio}
	switch p.dialect {
	case openAI, anthropic:
		return true
	case openRouter:
		steps = []func(context.Context){p.modelList}
	}
	for _, step := range steps {
		if step(ctx); p.dialect != generic || p.away || p.silent {
			break
		}
	}
	s.learn(func(k *knowledge) {
		k.dialect, k.name, k.listed = p.dialect, p.name, p.listed
		k.oneAtATime = k.oneAtATime || p.oneAtATime
		k.narrow(p.window)
	})
	return !p.away && ctx.Err() == nil
}

// prober collects the findings of one probe.
type prober struct {
	*Server
	knowledge
	// away says that the server is down or still loading, and silent that it left
	// a question unanswered.
	away, silent bool
}

func (p *prober) llamaCpp(ctx context.Context) {
	props := p.get(ctx, p.root()+"/props")
	if window := props.Get("default_generation_settings").Get("n_ctx").Int(); window > 0 {
		p.dialect, p.window, p.oneAtATime = llamaCpp, window, props.Get("total_slots").Int() == 1
	}
}

func (p *prober) modelList(ctx context.Context) {
	models := slices.Collect(p.get(ctx, p.base.String()+"/models").Get("data").Items())
	for _, model := range models {
		if id := model.Get("id").Str(); !strings.Contains(id, "embed") {
			p.listed = append(p.listed, id)
		}
	}
	if p.name == "" && len(p.listed) == 1 {
		p.name = p.listed[0]
	}
	for _, model := range models {
		if model.Get("id").Str() != p.name && len(models) > 1 {
			continue
		}
		ofVLLM, ofLlamaCpp := model.Get("max_model_len").Int(), model.Get("meta").Get("n_ctx").Int()
		p.window = cmp.Or(ofVLLM, ofLlamaCpp, model.Get("context_length").Int())
		if ofVLLM > 0 {
			p.dialect = vLLM
		} else if ofLlamaCpp > 0 {
			p.dialect = llamaCpp
		}
	}
}

// ollamaLeastWindow is the window that Ollama gives a model on a small machine.
const ollamaLeastWindow = 4096

func (p *prober) ollama(ctx context.Context) {
	window, ok := p.ollamaWindow(ctx)
	if !ok {
		return
	}
	if window == 0 {
		// Only a loaded model has a window. A request with no prompt loads it.
		load := jsonscan.MustMarshal(map[string]string{"model": p.name})
		p.fetch(ctx, http.MethodPost, p.root()+"/api/generate", load, p.config.Timeout)
		window, _ = p.ollamaWindow(ctx)
	}
	p.dialect, p.window, p.oneAtATime = ollama, cmp.Or(window, p.config.Window, ollamaLeastWindow), true
}

func (p *prober) ollamaWindow(ctx context.Context) (window int, isOllama bool) {
	running := p.get(ctx, p.root()+"/api/ps").Get("models")
	for model := range running.Items() {
		if sameModel(model.Get("name").Str(), p.name) {
			window = model.Get("context_length").Int()
		}
	}
	return window, running.Kind() == jsonscan.Array
}

func (p *prober) lmStudio(ctx context.Context) {
	if p.lmStudioWindow(ctx); p.dialect == lmStudio && p.window == 0 && p.name != "" {
		// Only a loaded model has a window. A chat loads it with the user's own settings.
		load := jsonscan.MustMarshal(map[string]any{"model": p.name, "max_tokens": 1, "messages": json.RawMessage(`[{"role":"user","content":"Hi"}]`)})
		p.fetch(ctx, http.MethodPost, p.base.String()+"/chat/completions", load, p.config.Timeout)
		p.lmStudioWindow(ctx)
	}
}

func (p *prober) lmStudioWindow(ctx context.Context) {
	models := slices.Collect(p.get(ctx, p.root()+"/api/v1/models").Get("models").Items())
	for _, model := range models {
		instances := model.Get("loaded_instances")
		if instances.Kind() == jsonscan.Array {
			p.dialect = lmStudio
		}
		for instance := range instances.Items() {
			if model.Get("key").Is(p.name) || instance.Get("id").Is(p.name) || len(models) == 1 {
				p.window = instance.Get("config").Get("context_length").Int()
			}
		}
	}
}

// root is the address of the server's own API, beside the compatible one.
func (p *prober) root() string { return strings.TrimSuffix(p.base.String(), "/v1") }

// get returns the JSON at an address, or a missing value.
func (p *prober) get(ctx context.Context, url string) jsonscan.Value {
	return jsonscan.Of(p.fetch(ctx, http.MethodGet, url, nil, probeTimeout))
}

// fetch returns the body of a successful answer, and else nil.
func (p *prober) fetch(ctx context.Context, method, url string, body []byte, timeout time.Duration) []byte {
	ctx, cancel := context.WithTimeout(ctx, min(timeout, p.config.Timeout))
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return nil
	}
	if body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	if p.config.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+p.config.APIKey)
	}
	res, err := p.http.Do(req)
	if err != nil {
		p.away, p.silent = unreachable(err), ctx.Err() != nil
		return nil
	}
	defer res.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(res.Body, maxReplyBytes))
	if err != nil || res.StatusCode != http.StatusOK {
		p.away = classify(res.StatusCode, string(answer), false) == loading
		return nil
	}
	return answer
}
