package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/mcp"
	"github.com/mem-engine/mem/internal/host"
)

func mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "serve the memory to an agent, by the Model Context Protocol on stdin and stdout",
		Description: `Its tools are show, search, why, ask, resume and note. "mem install" sets it up.
It ends when standard input does.

Example, in a host's settings:
  {"mcpServers": {"mem": {"command": "mem", "args": ["mcp"]}}}`,
		Action: plainAction(0, 0, runMCP),
	}
}

func runMCP(e *env) error {
	request := e.request()
	// A host may start a server in another folder than the project's.
	request.Dir = host.ProjectDir()
	return mcp.Serve(e.cli.Context, request, version(), os.Stdin, os.Stdout)
}
