package proxy

import (
	"cmp"
	"net/http"
	"strings"
	"sync"

	"github.com/mem-engine/mem/loop/chat"
)

// LeastWindow is the smallest window that has room for a summary and a turn.
const LeastWindow = 1024

// window is the size of a model's context. Both sizes are zero until it is known.
type window struct {
	// stated is in the server's tokens.
	stated int
	// usable is how many tokens fit by mem's estimate, which runs low for some text and some tokenizers.
	usable int
}

// gauge holds what has been learnt of one model's window.
type gauge struct {
	mu     sync.Mutex
	window window
	// settled says that the server was up when it was asked, so that asking again is of no use.
	settled bool
}

// read returns the window, for which it asks the server if need be.
func (g *gauge) read(ask func() int) window {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.window.stated == 0 && !g.settled {
		size := ask()
		g.window = window{size, size}
	}
	return g.window
}

// answered learns from a request of the estimated size, in which the server counted so many tokens, or none.
func (g *gauge) answered(estimated, counted int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.settled = true
	// In a short request the template outweighs the text. A count below the
	// estimate frees no room, since it may be of a request that the server cut.
	if w := &g.window; counted > 0 && estimated > w.usable/4 {
		w.usable = max(w.stated*estimated/max(counted, estimated), w.stated/4)
	}
}

// overflowed learns from a request of the estimated size that did not fit, and returns the window.
func (g *gauge) overflowed(estimated, stated int) window {
	g.mu.Lock()
	defer g.mu.Unlock()
	w := &g.window
	w.stated = cmp.Or(stated, w.stated, max(estimated, LeastWindow))
	w.usable = max(min(w.stated, cmp.Or(w.usable, w.stated), estimated*9/10), w.stated/4)
	return *w
}

// gaugeOf returns the gauge of the model with the given name.
func (r *relay) gaugeOf(model string) *gauge {
	g, ok := r.gauges.get(model)
	if !ok {
		g = &gauge{window: window{r.Window, r.Window}}
		r.gauges.put(model, g)
	}
	return g
}

// askWindow asks the upstream for a model's window, with the key of the client's request.
func (r *relay) askWindow(out *http.Request, model string) int {
	server, err := chat.NewServer(chat.ServerConfig{
		BaseURL: r.Upstream.String(), Name: model, Transport: r.transport,
		APIKey: strings.TrimPrefix(out.Header.Get("Authorization"), "Bearer "),
	})
	if err != nil {
		return 0
	}
	return server.Window(out.Context())
}
