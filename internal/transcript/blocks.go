package transcript

import (
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/own"
	"github.com/mem-engine/mem/internal/text"
)

// This file reads content blocks in Anthropic's form, which several hosts use.

// eachBlock calls f with each item of content, or with content itself if that
// is not a list, keeping count of the block's index.
func (b *builder) eachBlock(content jsonscan.Value, f func(block jsonscan.Value)) {
	if content.Kind() != jsonscan.Array && content.Exists() {
		f(content)
		b.block++
	}
	for block := range content.Items() {
		f(block)
		b.block++
	}
}

// userBlock adds one block of a user message.
func (b *builder) userBlock(block jsonscan.Value) {
	if block.Get("type").Is("tool_result") {
		b.toolResultBlock(block)
	} else if s := textOf(block); isSummary(s) {
		b.summary(s)
	} else {
		b.prompt(s)
	}
}

func (b *builder) toolResultBlock(block jsonscan.Value) {
	id, content, failed := block.Get("tool_use_id").Str(), block.Get("content"), block.Get("is_error").Bool()
	// Files that were read are most of a transcript's text, and only their start is
	// kept. Unless something is to be taken out of that, the rest need not be decoded.
	if c := b.callFor(id).cut(failed); c.tail == 0 {
		if start := content.Prefix(c.head + 4*slack); start != "" && !text.ContainsAny(start, "mem:", "<system-reminder>") && own.Strip(start) == start {
			b.result(id, start, failed)
			return
		}
	}
	b.result(id, textOf(content), failed)
}

// assistantBlock adds one block of an assistant message. Thinking has no "text", and so gives no row.
func (b *builder) assistantBlock(block jsonscan.Value) {
	switch kind := block.Get("type"); {
	case kind.Is("tool_use"), kind.Is("server_tool_use"), kind.Is("toolCall"):
		b.call(block.Get("id").Str(), block.Get("name").Str(), block.First("input", "arguments"))
	case !kind.Is("reasoning") && !kind.Is("thinking") && !block.Get("thought").Bool():
		b.assistant(textOf(block))
	}
}
