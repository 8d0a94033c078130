package chat

import (
	"regexp"
	"strings"

	"github.com/mem-engine/mem/internal/text"
)

// controlToken matches what the common chat templates reserve. Local servers
// read these as real control tokens wherever they occur.
var controlToken = text.Pattern(`<[|｜][^\s<>]{1,40}[|｜]>|<\|\w{1,40}>|<\w{1,40}\|>|<</?SYS>>` +
	`|<(?:/?(?:s|tool_call|tool_response|seed:\w+)|bos|eos|start_of_turn|end_of_turn)>` +
	`|\[/?(?:INST|SYSTEM_PROMPT|TOOL_CALLS|TOOL_RESULTS|AVAILABLE_TOOLS|gMASK)\]`)

// promptMarkup matches the tags that frame a prompt or a reply, and the start of
// a line that could pass for the heading of an input item.
var promptMarkup = text.Pattern(`(?im)<\s*/?\s*(?:think|check|update|next|question|memory|input|upcoming)\s*>` +
	`|^[ \t]*\[\d+\] +(?:user|assistant|approved|plan|note|document|commit|summary|tool)\b`)

// defuseTokens turns control tokens into look-alikes that are plain text.
func defuseTokens(text string) string { return defuse(controlToken(), text) }

// quote makes text safe to place inside a prompt: it cannot close its section,
// pose as another item or supply a reply's tags.
func quote(text string) string { return defuse(promptMarkup(), defuseTokens(text)) }

func defuse(pattern *regexp.Regexp, text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	return pattern.ReplaceAllStringFunc(text, lookAlikes.Replace)
}

var lookAlikes = strings.NewReplacer("<", "‹", ">", "›", "[", "⟦", "]", "⟧")
