package chat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"
)

const probeTimeout = 3 * time.Second

// probe asks the server what it is and how large its window is. It judges by the
// shape of each answer, since some servers answer 200 at any path. It reports
// false if the server could not tell yet, so that it is asked again.
func (s *Server) probe(ctx context.Context) (settled bool) {
	p := prober{Server: s, name: s.config.Name, found: hostedDialect(s.base.Hostname())}
	steps := []func(context.Context){p.llamaCpp, p.modelList, p.ollama, p.lmStudio}
	switch p.found {
	case openAI, anthropic:
		return true
	case openRouter:
		steps = []func(context.Context){p.modelList}
	}
	for _, step := range steps {
		if step(ctx); p.found != generic || p.away || p.silent {
			break
		}
	}
	s.learn(func(k *knowledge) {
		k.dialect, k.name, k.listed = p.found, p.name, p.listed
		k.oneAtATime = k.oneAtATime || p.oneAtATime
		k.narrow(p.window)
	})
	return !p.away && ctx.Err() == nil
}

// prober collects the findings of one probe.
type prober struct {
	*Server
	found      dialect
	name       string
	listed     []string
	window     int
	oneAtATime bool
	// away says that the server is down or still loading, and silent that it left
	// a question unanswered.
	away, silent bool
}

func (p *prober) llamaCpp(ctx context.Context) {
	var props struct {
		Settings struct {
			Window int `json:"n_ctx"`
		} `json:"default_generation_settings"`
		Slots int `json:"total_slots"`
	}
	if p.get(ctx, p.root()+"/props", &props) && props.Settings.Window > 0 {
		p.found, p.window, p.oneAtATime = llamaCpp, props.Settings.Window, props.Slots == 1
	}
}

func (p *prober) modelList(ctx context.Context) {
	var list struct {
		Data []struct {
			ID            string `json:"id"`
			MaxModelLen   int    `json:"max_model_len"`
			ContextLength int    `json:"context_length"`
			Meta          struct {
				Window int `json:"n_ctx"`
			} `json:"meta"`
		} `json:"data"`
	}
	if !p.get(ctx, p.base.String()+"/models", &list) {
		return
	}
	for _, model := range list.Data {
		if !strings.Contains(model.ID, "embed") {
			p.listed = append(p.listed, model.ID)
		}
	}
	if p.name == "" && len(p.listed) == 1 {
		p.name = p.listed[0]
	}
	for _, model := range list.Data {
		if model.ID != p.name && len(list.Data) > 1 {
			continue
		}
		p.window = cmp.Or(model.MaxModelLen, model.Meta.Window, model.ContextLength)
		if model.MaxModelLen > 0 {
			p.found = vLLM
		} else if model.Meta.Window > 0 {
			p.found = llamaCpp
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
		load := marshal(map[string]string{"model": p.name})
		p.fetch(ctx, http.MethodPost, p.root()+"/api/generate", load, p.config.Timeout)
		window, _ = p.ollamaWindow(ctx)
	}
	p.found, p.window, p.oneAtATime = ollama, cmp.Or(window, p.config.Window, ollamaLeastWindow), true
}

func (p *prober) ollamaWindow(ctx context.Context) (window int, isOllama bool) {
	var running struct {
		Models []struct {
			Name   string `json:"name"`
			Window int    `json:"context_length"`
		} `json:"models"`
	}
	if !p.get(ctx, p.root()+"/api/ps", &running) {
		return 0, false
	}
	for _, model := range running.Models {
		if sameModel(model.Name, p.name) {
			window = model.Window
		}
	}
	return window, running.Models != nil
}

func (p *prober) lmStudio(ctx context.Context) {
	if p.lmStudioWindow(ctx); p.found == lmStudio && p.window == 0 && p.name != "" {
		// Only a loaded model has a window. A chat loads it with the user's own settings.
		load := marshal(map[string]any{"model": p.name, "max_tokens": 1, "messages": json.RawMessage(`[{"role":"user","content":"Hi"}]`)})
		p.fetch(ctx, http.MethodPost, p.base.String()+"/chat/completions", load, p.config.Timeout)
		p.lmStudioWindow(ctx)
	}
}

func (p *prober) lmStudioWindow(ctx context.Context) {
	var list struct {
		Models []struct {
			Key       string `json:"key"`
			Instances []struct {
				ID     string `json:"id"`
				Config struct {
					Window int `json:"context_length"`
				} `json:"config"`
			} `json:"loaded_instances"`
		} `json:"models"`
	}
	if !p.get(ctx, p.root()+"/api/v1/models", &list) {
		return
	}
	for _, model := range list.Models {
		if model.Instances != nil {
			p.found = lmStudio
		}
		for _, instance := range model.Instances {
			if model.Key == p.name || instance.ID == p.name || len(list.Models) == 1 {
				p.window = instance.Config.Window
			}
		}
	}
}

// root is the address of the server's own API, beside the compatible one.
func (p *prober) root() string { return strings.TrimSuffix(p.base.String(), "/v1") }

func (p *prober) get(ctx context.Context, url string, into any) bool {
	return json.Unmarshal(p.fetch(ctx, http.MethodGet, url, nil, probeTimeout), into) == nil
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
