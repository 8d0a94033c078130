package chat

import (
	"errors"
	"fmt"
	"math/bits"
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

func hostedDialect(host string) dialect {
	switch host {
	case "api.openai.com":
		return openAI
	case "openrouter.ai":
		return openRouter
	case "api.anthropic.com":
		return anthropic
	}
	return generic
}

func (d dialect) hosted() bool { return d == openAI || d == openRouter || d == anthropic }

// knowledge is what a [Server] has learnt of the other end.
type knowledge struct {
	dialect dialect
	// name is the model's.
	name string
	// window is in tokens, and zero while unknown. It only ever shrinks.
	window   int
	rejected fields
	// reasons says that the model thinks even when it was not asked to.
	reasons bool
	// oneAtATime says that requests side by side would queue or crowd each other out.
	oneAtATime bool
	// counts says that the server's prompt counts are real, which it shows by
	// giving two different ones that agree with the estimates. firstCount is the first.
	counts     bool
	firstCount int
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
//
// Some servers make their counts up. So a low count is believed only from one
// that is known to count, or where it is the size of a window.
func (k *knowledge) checkFit(req Request, done *completion) error {
	read, least := done.Usage.PromptTokens, req.fewestTokens()
	if read == 0 {
		return nil
	}
	trusted := k.counts || k.dialect != generic
	window := nearPowerOfTwo(read)
	switch {
	case window > 0 && read < least*4/5,
		k.window > 0 && nearly(read, k.window) && padded(req.Tokens()) >= read:
		k.narrow(window)
		fallthrough
	case trusted && read < least*3/5 && least >= smallestWindow:
		return fmt.Errorf("%w: the server read only %d of about %d tokens", ErrContextFull, read, req.Tokens())
	}

	if read >= least*4/5 && read <= 2*req.Tokens() {
		k.counts = k.counts || k.firstCount != 0 && k.firstCount != read
		k.firstCount = read
	}
	// Ollama answers on past the end of the window, forgetting the prompt's start.
	total := read + done.Usage.CompletionTokens
	if _, _, err := done.answer(); trusted && k.window > 0 &&
		(errors.Is(err, errCutOff) && total >= k.window || k.dialect == ollama && total > k.window) {
		return fmt.Errorf("%w: the prompt left too little of the %d tokens for the answer", ErrContextFull, k.window)
	}
	return nil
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
