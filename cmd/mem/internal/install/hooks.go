package install

import (
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/host"
	"github.com/mem-engine/mem/internal/lists"
)

// group and handler are a hook's entry in a host's settings.
type (
	group struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []handler `json:"hooks"`
	}
	handler struct {
		Name       string `json:"name,omitempty"`
		Type       string `json:"type"`
		Command    string `json:"command"`
		Matcher    string `json:"matcher,omitempty"`
		Timeout    int    `json:"timeout,omitempty"`
		TimeoutSec int    `json:"timeoutSec,omitempty"`
	}
)

var versionKey = jsonedit.Path{"version"}

// command is a handler that is in the file.
type command struct {
	path jsonedit.Path
	line string
}

// commands returns the handlers of an event.
func (t Target) commands(doc *jsonedit.Document, event string) []command {
	var found []command
	for _, handlers := range t.handlerLists(doc, jsonedit.Path{"hooks", event}) {
		for _, handler := range doc.Keys(handlers) {
			if c := (command{path: handlers.Key(handler)}); doc.Decode(c.path.Key("command"), &c.line) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (t Target) handlerLists(doc *jsonedit.Document, event jsonedit.Path) []jsonedit.Path {
	if t.Hooks.Flat {
		return []jsonedit.Path{event}
	}
	return lists.Map(doc.Keys(event), func(group string) jsonedit.Path { return event.Key(group).Key("hooks") })
}

// wanted returns the hooks that an install of the program has.
func (t Target) wanted(program Program) []host.Hook {
	return slices.DeleteFunc(slices.Clone(t.Hooks.Events), func(hook host.Hook) bool {
		return hook.OnlyForRecall && !program.Hooks.Recall || hook.OnlyForHints && !program.Hooks.GivesHints()
	})
}

func (p *Plan) addHooks(doc *jsonedit.Document) error {
	var disabled bool
	if doc.Decode(jsonedit.Path{"disableAllHooks"}, &disabled) && disabled {
		p.warn("%s sets disableAllHooks, so mem's hooks will not run", p.host.hooksFile)
	}
	if p.host.Hooks.Flat && !doc.Has(versionKey) {
		p.made.Versioned = lists.AppendNew(p.made.Versioned, p.host.hooksFile)
		if err := doc.Set(versionKey, 1); err != nil {
			return err
		}
	}
	for _, hook := range p.host.wanted(p.program) {
		if err := p.addHook(doc, hook); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) addHook(doc *jsonedit.Document, hook host.Hook) error {
	line := p.program.line("hook", hook.Argument)
	for _, old := range p.host.commands(doc, hook.Event) {
		switch {
		case old.line == line:
			return nil
		case p.program.wroteHook(old.line):
			return doc.Set(old.path.Key("command"), line)
		case hookCall().MatchString(old.line):
			return nil // The user calls mem in a way of their own.
		}
	}
	event := jsonedit.Path{"hooks", hook.Event}
	p.noteEmpty(doc, p.host.hooksFile, event)
	settings, h := p.host.Hooks, handler{Type: "command", Command: line, Timeout: hook.Timeout}
	if settings.Named {
		h.Name = "mem"
	}
	if settings.TimeoutSec {
		h.Timeout, h.TimeoutSec = 0, hook.Timeout
	}
	if settings.Flat {
		h.Matcher = hook.Matcher
		return doc.Append(event, h)
	}
	return doc.Append(event, group{hook.Matcher, []handler{h}})
}

func (p *Plan) removeHooks(doc *jsonedit.Document) error {
	for _, event := range doc.Keys(jsonedit.Path{"hooks"}) {
		for _, old := range slices.Backward(p.host.commands(doc, event)) {
			if !p.program.wroteHook(old.line) {
				if hookCall().MatchString(old.line) {
					p.warn("%s has a %s hook of your own that calls mem; it was left: %s", p.host.hooksFile, event, old.line)
				}
				continue
			}
			// A group is its handlers and a matcher, so it goes with the last of them.
			if handlers := old.path[:len(old.path)-1]; !p.host.Hooks.Flat && len(doc.Keys(handlers)) == 1 {
				old.path = handlers[:len(handlers)-1]
			}
			if err := p.prune(doc, p.host.hooksFile, old.path); err != nil {
				return err
			}
		}
	}
	// Hooks that the user has added since need the version.
	if i := slices.Index(p.made.Versioned, p.host.hooksFile); i >= 0 && len(doc.Keys(jsonedit.Path{"hooks"})) == 0 {
		p.made.Versioned = slices.Delete(p.made.Versioned, i, i+1)
		return doc.Remove(versionKey)
	}
	return nil
}
