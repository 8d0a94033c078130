// Package host holds all that mem knows of each coding agent: where it keeps its
// sessions, how they are read, what it writes in the user's name, and how mem is
// set up in it.
//
// A host has NAME.go for its folders and its text, NAME_reader.go for its
// records, NAME_setup.go for how it runs mem and how mem runs it, and its line in
// [All]. The hosts share most words for tools, so those are in tools.go and results.go.
package host

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/transcript"
)

// All lists the hosts. Their transcripts are looked for in this order.
var All = []*Host{
	&claude,
	&gemini,
	&codex,
	&pi,
	&opencode,
	&copilot,
	&cursor,
	&cline,
	&aider,
}

// Host is one coding agent.
type Host struct {
	// Title is its name for people.
	Title string
	transcript.Format
	Discovery
	Setup
	// Model is nil for a host that cannot serve as one.
	Model *ModelCommand
	// ReadNote is for a host whose agent keeps notes of its own. It reads what an edit
	// puts into a file, and gives the zero note for any other file.
	ReadNote func(file, content string) Note
}

// Note is what an agent wrote down for its later sessions.
type Note struct {
	// Name is the end of its path, from the folder of its project.
	Name string
	// Summary and Body are set if the edit writes a whole note, on how the user wants work done.
	Summary, Body string
}

// Formats returns what reads the transcripts of every host.
func Formats() transcript.Formats {
	hosts := lists.Map(All, func(h *Host) *transcript.Format { return &h.Format })
	return transcript.Formats{Hosts: append(hosts, &wrappers), Vocabulary: vocabulary}
}

// Named returns the host that rows and commands know by this name, or nil.
func Named(name string) *Host {
	for _, h := range All {
		if h.Name == name {
			return h
		}
	}
	return nil
}

// Title returns the name for people of the host that a row names.
func Title(name string) string {
	if h := Named(name); h != nil {
		return h.Title
	}
	if name == transcript.FormatMessages {
		return "an agent"
	}
	return name
}

// User is whose hosts are meant. The zero Getenv stands for no variables at all.
type User struct {
	Home   string
	Getenv func(name string) string
}

// CurrentUser returns the user that this process runs for.
func CurrentUser() (User, error) {
	home, err := os.UserHomeDir()
	return User{home, os.Getenv}, err
}

// folder returns the folder that a variable names, or else the given one under the user's home.
func (u User) folder(variable, underHome string) string {
	return cmp.Or(u.variable(variable), filepath.Join(u.Home, underHome))
}

func (u User) variable(name string) string {
	if u.Getenv == nil {
		return ""
	}
	return u.Getenv(name)
}
