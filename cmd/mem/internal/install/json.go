package install

import (
	"fmt"
	"slices"

	"github.com/mem-engine/mem/cmd/mem/internal/jsonedit"
	"github.com/mem-engine/mem/internal/host"
)

// group and handler are a hook's entry in a host's settings.
type (
	group struct {
		Hooks []handler `json:"hooks"`
	}
	handler struct {
		Name    string `json:"name,omitempty"`
		Type    string `json:"type"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
	}
)

// command is a handler that is in the file.
type command struct {
	path jsonedit.Path
	line string
}

// commands returns the handlers of an event.
func commands(doc *jsonedit.Document, event string) []command {
	var found []command
	groups := jsonedit.Path{"hooks", event}
	for _, group := range doc.Keys(groups) {
		handlers := groups.Key(group).Key("hooks")
		for _, handler := range doc.Keys(handlers) {
			if c := (command{path: handlers.Key(handler)}); doc.Decode(c.path.Key("command"), &c.line) {
				found = append(found, c)
			}
		}
	}
	return found
}

func (p *Plan) addHooks(doc *jsonedit.Document) error {
	var disabled bool
	if doc.Decode(jsonedit.Path{"disableAllHooks"}, &disabled) && disabled {
		p.warn("%s sets disableAllHooks, so mem's hooks will not run", p.host.hooksFile)
	}
	for _, hook := range p.host.Hooks {
		if err := p.addHook(doc, hook); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) addHook(doc *jsonedit.Document, hook host.Hook) error {
	line := p.program.hookLine(hook.Argument)
	for _, old := range commands(doc, hook.Event) {
		switch {
		case old.line == line:
			return nil
		case p.program.wroteHook(old.line):
			return doc.Set(old.path.Key("command"), line)
		case hookCall().MatchString(old.line):
			return nil // The user calls mem in a way of their own.
		}
	}
	groups := jsonedit.Path{"hooks", hook.Event}
	p.noteEmpty(doc, p.host.hooksFile, groups)
	return doc.Append(groups, group{[]handler{{Name: p.host.HookName, Type: "command", Command: line, Timeout: hook.Timeout}}})
}

func (p *Plan) removeHooks(doc *jsonedit.Document) error {
	for _, event := range doc.Keys(jsonedit.Path{"hooks"}) {
		for _, old := range slices.Backward(commands(doc, event)) {
			if !p.program.wroteHook(old.line) {
				if hookCall().MatchString(old.line) {
					p.warn("%s has a %s hook of your own that calls mem; it was left: %s", p.host.hooksFile, event, old.line)
				}
				continue
			}
			// A group is its handlers and a matcher, so it goes with the last of them.
			if handlers := old.path[:len(old.path)-1]; len(doc.Keys(handlers)) == 1 {
				old.path = handlers[:len(handlers)-1]
			}
			if err := p.prune(doc, p.host.hooksFile, old.path); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteEmpty records the containers on the way to path that are there and empty.
func (p *Plan) noteEmpty(doc *jsonedit.Document, file string, path jsonedit.Path) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if doc.Has(path) && len(doc.Keys(path)) == 0 {
			p.made.add(&p.made.Empty, file+" "+path.String())
		}
	}
}

// prune removes the value at path, and the containers that were made to hold it.
func (p *Plan) prune(doc *jsonedit.Document, file string, path jsonedit.Path) error {
	for ; len(path) > 1; path = path[:len(path)-1] {
		parent := path[:len(path)-1]
		if len(doc.Keys(parent)) > 1 || slices.Contains(p.made.Empty, file+" "+parent.String()) {
			break
		}
	}
	return doc.Remove(path)
}

func (p *Plan) addServer(doc *jsonedit.Document) error {
	path := jsonedit.Path{"mcpServers", "mem"}
	var old server
	switch {
	case !doc.Has(path):
		p.noteEmpty(doc, p.host.serversFile, path)
		return doc.Set(path, p.program.server(p.host.ServerType))
	case !doc.Decode(path, &old) || !p.program.serves(old):
		p.warnServerTaken()
		return nil
	}
	if old.Command != p.program.Command {
		if err := doc.Set(path.Key("command"), p.program.Command); err != nil {
			return err
		}
	}
	if args := p.program.keepArgs(old); !slices.Equal(args, old.Args) {
		return doc.Set(path.Key("args"), args)
	}
	return nil
}

func (p *Plan) removeServer(doc *jsonedit.Document) error {
	path := jsonedit.Path{"mcpServers", "mem"}
	var old server
	if !doc.Decode(path, &old) || !p.program.serves(old) {
		return nil
	}
	return p.prune(doc, p.host.serversFile, path)
}

// inJSON returns an edit that makes a change to a JSON file.
func (p *Plan) inJSON(change func(*jsonedit.Document) error) edit {
	return func(data []byte) ([]byte, error) {
		doc, err := jsonedit.Parse(data, p.host.Comments)
		if err != nil {
			return nil, fmt.Errorf("cannot parse it: %w", err)
		}
		before := doc.Bytes()
		if err := change(doc); err != nil {
			return nil, err
		}
		if slices.Equal(before, doc.Bytes()) {
			return data, nil
		}
		return doc.Bytes(), nil
	}
}
