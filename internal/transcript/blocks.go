package transcript

import (
	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/text"
)

// This file reads content blocks in Anthropic's form, which several hosts use.

// EachBlock calls f with each item of content, or with content itself if that
// is not a list, keeping count of the block's index.
func (b *Builder) EachBlock(content jsonscan.Value, f func(block jsonscan.Value)) {
	if content.Kind() != jsonscan.Array && content.Exists() {
		f(content)
		b.Block++
	}
	for block := range content.Items() {
		f(block)
		b.Block++
	}
}

// UserBlock adds one block of a user message.
func (b *Builder) UserBlock(block jsonscan.Value) {
	if block.Get("type").Is("tool_result") {
		b.ToolResultBlock(block)
	} else {
		b.UserText(TextOf(block))
	}
}

// ToolResultBlock adds a block of the type "tool_result".
func (b *Builder) ToolResultBlock(block jsonscan.Value) {
	id, content, failed := block.Get("tool_use_id").Str(), block.Get("content"), block.Get("is_error").Bool()
	// Files that were read are most of a transcript's text, and only their start is
	// kept. Unless something is to be taken out of that, the rest need not be decoded.
	if c := b.callFor(id).resultCut(failed); c.tail == 0 {
		if start := content.Prefix(c.head + 4*slack); start != "" && !text.ContainsAny(start, "mem:", "<"+b.formats.Reminder+">") && marker.Strip(start) == start {
			b.Result(id, start, failed)
			return
		}
	}
	b.Result(id, TextOf(content), failed)
}

// AssistantBlock adds one block of an assistant message. Thinking has no "text", and so gives no row.
func (b *Builder) AssistantBlock(block jsonscan.Value) {
	switch kind := block.Get("type"); {
	case kind.Is("tool_use"), kind.Is("server_tool_use"), kind.Is("toolCall"):
		b.Call(block.Get("id").Str(), block.Get("name").Str(), block.First("input", "arguments"))
	case !kind.Is("reasoning") && !kind.Is("thinking") && !block.Get("thought").Bool():
		b.Assistant(TextOf(block))
	}
}
