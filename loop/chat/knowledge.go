package chat

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// dialect is a kind of server. No request body suits them all.
type dialect string

const (
	generic    dialect = "OpenAI-compatible"
	llamaCpp   dialect = "llama.cpp"
	ollama     dialect = "Ollama"
	vLLM       dialect = "vLLM"
	lmStudio   dialect = "LM Studio"
	openAI     dialect = "OpenAI"
	openRouter dialect = "OpenRouter"
	anthropic  dialect = "Anthropic"
)

// hostedAt has the dialects that are known by their host's name.
var hostedAt = map[string]dialect{"api.openai.com": openAI, "openrouter.ai": openRouter, "api.anthropic.com": anthropic}

func hostedDialect(host string) dialect { return cmp.Or(hostedAt[host], generic) }

func (d dialect) hosted() bool { return d == openAI || d == openRouter || d == anthropic }

// knowledge is what a [Server] has learnt of the other end.
type knowledge struct {
	dialect dialect
	// name is the model's, and listed are those that the server offers for chat.
	name   string
	listed []string
	// window is in tokens, and zero while unknown. It only ever shrinks.
	window   int
	rejected []field
	// reasons says that the model thinks even when it was not asked to.
	reasons bool
	// underestimates says that a request overflowed though it was sized to the window.
	underestimates bool
	// oneAtATime says that requests side by side would queue or crowd each other out.
	oneAtATime bool
	// counts says that the server's prompt counts are real, which it shows by
	// giving two different ones that agree with the estimates. lastCount is the latest.
	counts    bool
	lastCount int
}

// misnamed says how the model's name disagrees with the server's list, or is empty.
func (k knowledge) misnamed() string {
	if len(k.listed) == 0 || slices.ContainsFunc(k.listed, func(id string) bool { return sameModel(id, k.name) }) {
		return ""
	}
	listed := excerpt(strings.Join(k.listed, ", "))
	if k.name == "" {
		return "no model is named, and the server lists " + listed
	}
	return fmt.Sprintf("the server lists no model %q, but %s", k.name, listed)
}

// sameModel allows for the tag that Ollama adds to a name.
func sameModel(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}

// smallestWindow is the least that a number must be to pass for a window.
const smallestWindow = 256

func (k *knowledge) narrow(window int) {
	if window >= smallestWindow && (k.window == 0 || window < k.window) {
		k.window = window
	}
}

// checkFit looks for an overflow that the server did not report: a prompt that
// it cut, or an answer that ran into the end of the window.
func (k *knowledge) checkFit(req Request, used counts, cutOff bool) error {
	read, estimate, least := used.PromptTokens, req.Tokens(), req.fewestTokens()
	if read == 0 {
		return nil
	}
	if k.cutPrompt(read, estimate, least) {
		if k.window == 0 {
			k.narrow(nearPowerOfTwo(read))
		}
		return fmt.Errorf("%w: the server read only %d of about %d tokens", ErrContextFull, read, estimate)
	}
	if read >= least*4/5 && read <= 2*estimate {
		k.counts = k.counts || k.lastCount != 0 && k.lastCount != read
		k.lastCount = read
	}
	// Ollama answers on past the end of the window, forgetting the prompt's start.
	total := read + used.CompletionTokens
	if k.window > 0 && read < k.window && (cutOff && total >= k.window || k.dialect == ollama && total > k.window) {
		return fmt.Errorf("%w: the prompt left too little of the %d tokens for the answer", ErrContextFull, k.window)
	}
	return nil
}

// cutPrompt reports whether a server that says it read so many tokens has cut the
// prompt. Some make their counts up, so a low one is not enough: it must be the
// size of a window, or come when the window is too small, or from a server that counts.
func (k *knowledge) cutPrompt(read, estimate, least int) bool {
	switch {
	case nearPowerOfTwo(read) > 0 && read < least*4/5:
		return true
	case k.window > 0 && nearly(read, k.window):
		return padded(estimate) >= read
	case k.dialect == ollama && nearly(read, k.window/2):
		// Its newer versions cut to half the window.
		return estimate > padded(read)
	}
	return read < least*3/5 && least >= smallestWindow && (k.counts || k.window > 0 && padded(estimate) > k.window)
}

// nearly allows for the few tokens that a server keeps when it cuts a prompt.
func nearly(count, window int) bool { return count >= window-8 && count <= window+8 }

// nearPowerOfTwo returns the usual window size that count is at, or zero.
func nearPowerOfTwo(count int) int {
	if window := 1 << (bits.Len(uint(count+8)) - 1); window >= 2*smallestWindow && nearly(count, window) {
		return window
	}
	return 0
}
