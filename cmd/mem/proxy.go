package main

import (
	"cmp"
	"fmt"
	"net"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/proxy"
)

func proxyCommand() *cli.Command {
	return &cli.Command{
		Name:  "proxy",
		Usage: "compact the conversations of any agent that speaks OpenAI's chat completions",
		Description: `Give the agent the address that this prints as its base URL. It goes on sending
its whole history, and the server is sent what fits. The conversations are stored
as the project's sessions. It runs until it is interrupted.

Examples:
  mem proxy --upstream http://127.0.0.1:8080/v1
  mem proxy --upstream https://api.example.com/v1 --window 32000 --brief`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "upstream", Usage: "pass requests on to the server whose base is `URL`"},
			&cli.StringFlag{Name: "listen", Value: "127.0.0.1:8787", Usage: "listen on `HOST:PORT`; port 0 is any free one"},
			&cli.IntFlag{Name: "window", Usage: "the model's context holds `N` tokens", DefaultText: "what the server says"},
			&cli.BoolFlag{Name: "brief", Usage: "add the project's memory to the system message"},
		},
		Action: action(0, 0, runProxy),
	}
}

func runProxy(e *env) (err error) {
	config := proxy.Config{
		Window: e.cli.Int("window"), Brief: e.cli.Bool("brief"), Options: e.ws.Config.Compact.Options(),
		Notify: func(message string) { e.warnf("%s", message) },
	}
	if config.Upstream, err = proxy.ParseUpstream(e.cli.String("upstream")); err != nil {
		return usagef("--upstream %w", err)
	}
	if e.cli.IsSet("window") && config.Window < proxy.LeastWindow {
		return usagef("--window must be at least %d", proxy.LeastWindow)
	}
	host, port, err := net.SplitHostPort(e.cli.String("listen"))
	if err != nil {
		return usagef("--listen must be HOST:PORT, such as 127.0.0.1:8787")
	}
	if config.Options.Prompt, err = e.ws.Config.CompactPrompt(); err != nil {
		return err
	}
	if err := e.ws.Register(); err != nil {
		return err
	}

	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return err
	}
	defer listener.Close()
	if !proxy.IsLoopback(listener.Addr()) {
		e.warnf("anyone who can reach %s can use the upstream, and read and add to the memory of %s", listener.Addr(), e.ws.Project.Name)
	}
	started := struct {
		URL string `json:"url"`
	}{fmt.Sprintf("http://%s/v1", listener.Addr())}
	if err := e.say(started, started.URL+"\n"); err != nil {
		return err
	}
	e.notef("Passing requests on to %s, and storing them in project %s.", config.Upstream, e.ws.Project.Name)
	return proxy.Serve(e.cli.Context, listener, e.ws, config)
}
