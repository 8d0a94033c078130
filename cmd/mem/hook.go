package main

import "github.com/urfave/cli/v2"

// hookCommand has only the help, since main hands a hook to its own package.
func hookCommand() *cli.Command {
	return &cli.Command{
		Name: "hook", ArgsUsage: "EVENT",
		Usage: "what a host runs as a session starts, compacts and ends",
		Description: `"mem install" sets these up. The host's JSON comes on standard input.

  session-start  gives the brief, and starts an update in the background
  before-prompt  gives a brief that is owed, or with hooks.recall what bears on the prompt
  after-tool     says what worked when a command last failed this way
  pre-compact    saves the session's summary and contract for the next brief
  session-end    starts an update in the background

A hook always exits 0, and "mem status" shows what went wrong. MEM_DISABLE=1, or
a folder in the setting hooks.disable, turns them off.

Example:
  echo '{"source":"startup"}' | mem hook session-start`,
	}
}
