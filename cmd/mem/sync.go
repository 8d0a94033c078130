package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/replica"
	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/text"
	"github.com/mem-engine/mem/store"
)

func syncCommand() *cli.Command {
	return &cli.Command{
		Name:      "sync",
		Usage:     "share the project with your other machines, through a folder",
		ArgsUsage: "[FOLDER]",
		Description: `Sends and takes rows, pins, retractions, reviews and what is forgotten, and makes
the memory again from them, with no model. FOLDER is any that something else carries
between your machines, such as Syncthing, Dropbox, a network share or rclone. With
sync.folder set it may be left out, and the hooks sync by themselves.

Examples:
  mem sync ~/Dropbox/mem
  mem sync --all
  mem sync --new-key ~/.config/mem/sync.key
  mem sync --key ~/.config/mem/sync.key ~/Dropbox/mem`,
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "sync every project, but for the folders in hooks.disable"},
			&cli.StringFlag{Name: "key", Usage: "encrypt the folder with the key in `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "new-key", Usage: "write a new key to `FILE`, and do nothing else", TakesFile: true},
		},
		Action: action(0, 1, runSync),
	}
}

func runSync(e *env) error {
	link := replica.Link{Folder: cmp.Or(e.cli.Args().First(), e.ws.Config.Sync.Folder), KeyFile: e.cli.String("key")}
	switch {
	case e.cli.IsSet("new-key"):
		return newSyncKey(e)
	case link.Folder == "" || e.cli.NArg() > 0 && e.cli.Args().First() == "":
		return usagef("name a folder, or set sync.folder in %s", e.ws.Config.Path)
	case e.cli.IsSet("key") && link.KeyFile == "":
		return usagef("--key is empty")
	case e.cli.Bool("all") && e.cli.IsSet("project"):
		return usagef("give --all or --project, not both")
	}
	synced, err := e.ws.Sync(e.cli.Context, app.SyncOptions{Link: link, All: e.cli.Bool("all"), Announce: e.announceSync})
	if synced.Folder == "" {
		return err
	}
	e.warnPassedOver(synced)
	return errors.Join(err, e.result(synced, func(w io.Writer) {
		for _, p := range synced.Projects {
			if line := describeSync(p); line != "" || p.Project != store.Global && p.Error == "" {
				fmt.Fprintf(w, "%s: %s.\n", strings.Replace(p.Project, store.Global, "global pins", 1), cmp.Or(line, "up to date"))
			}
		}
		if !slices.ContainsFunc(synced.Projects, func(p app.ProjectSync) bool { return p.Project != store.Global }) {
			fmt.Fprintf(w, "Nothing is stored for %s, here or in %s.\n", e.ws.Project.Name, synced.Folder)
		}
		if len(synced.Elsewhere) > 0 {
			fmt.Fprintf(w, "Not known on this machine: %s. Run `mem sync` in a checkout of each.\n", strings.Join(synced.Elsewhere, ", "))
		}
	}))
}

func newSyncKey(e *env) error {
	path := e.cli.String("new-key")
	if path == "" || e.cli.NArg() > 0 || e.cli.IsSet("key") || e.cli.IsSet("all") {
		return usagef("--new-key takes a file, and nothing else")
	}
	if err := replica.NewKey(path); err != nil {
		return err
	}
	return e.say(map[string]string{"key_file": path}, fmt.Sprintf("Wrote a key to %s. Copy it to your other machines, but not through the synced folder.\n"+
		"Give it with --key, or as sync.key_file in the settings.\n", path))
}

func (e *env) announceSync(folder string, encrypted bool) {
	if encrypted {
		e.notef("%s will hold your transcripts, redacted and encrypted. Without the key they cannot be read, by you either.", folder)
	} else {
		e.notef("%s will hold your transcripts, with the secrets that mem recognises redacted.\n"+
			"Whoever can read the folder can read them. To encrypt it, see `mem sync --help`.", folder)
	}
}

// warnPassedOver names the files that a sync could not use, and reports whether there are any.
func (e *env) warnPassedOver(synced app.Synced) bool {
	const named = 20
	skipped := slices.Concat(synced.Skipped, lists.FlatMap(synced.Projects, func(p app.ProjectSync) []replica.Skipped { return p.Skipped }))
	for _, s := range skipped[:min(len(skipped), named)] {
		e.warnf("passed over %s: %s", s.File, s.Reason)
	}
	if more := len(skipped) - named; more > 0 {
		e.warnf("and %d more; `mem sync --json` names them all", more)
	}
	return len(skipped) > 0
}

// describeSync returns what a sync did, or "" if that was nothing.
func describeSync(p app.ProjectSync) string {
	var parts []string
	for verb, counts := range [...]replica.Counts{p.Received, p.Sent} {
		var things []string
		if counts.Rows > 0 {
			things = append(things, text.Count(counts.Rows, "row"))
		}
		if counts.Corrections > 0 {
			things = append(things, text.Count(counts.Corrections, "correction"))
		}
		if counts.Forgotten > 0 {
			things = append(things, "what to forget")
		}
		if things != nil {
			parts = append(parts, [...]string{"received ", "sent "}[verb]+strings.Join(things, ", "))
		}
	}
	if p.Erased > 0 {
		parts = append(parts, fmt.Sprintf("erased %s that another machine forgot", text.Count(p.Erased, "item")))
	}
	if p.Deleted > 0 {
		parts = append(parts, fmt.Sprintf("replaced %s that held something forgotten", text.Count(p.Deleted, "file")))
	}
	return strings.Join(parts, "; ")
}
