package chat

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mem-engine/mem/internal/marker"
	"github.com/mem-engine/mem/internal/tokens"
	"github.com/mem-engine/mem/memory"
)

// CommandConfig describes a program that reads a prompt on standard input and
// writes the reply on standard output.
type CommandConfig struct {
	// Args are the program and its arguments. No shell reads them.
	Args []string
	// Dir is the working folder. An agent's CLI obeys the settings that it finds
	// there, so it should be empty.
	Dir string
	// Env is added to the environment, as KEY=value.
	Env []string
	// Window is the model's context size in tokens, or zero if not known.
	Window int
	// Timeout limits each call. Zero is [DefaultTimeout].
	Timeout time.Duration
}

// Command is a [Model] that runs a program for each request. Of a request it
// honours only the messages, and its token counts are estimates. It is safe for
// concurrent use.
//
// The program may be a coding agent with mem's hooks installed. So it runs with
// MEM_DISABLE=1, and its prompt has a mark that keeps its transcript from being read.
type Command struct{ config CommandConfig }

// NewCommand returns a command model. The program is looked for when it is first needed.
func NewCommand(config CommandConfig) (*Command, error) {
	if len(config.Args) == 0 || config.Args[0] == "" {
		return nil, errors.New("the model's command is empty")
	}
	config.Args = slices.Clone(config.Args)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	return &Command{config}, nil
}

// Window returns the configured window.
func (c *Command) Window(context.Context) int { return c.config.Window }

// Complete runs the program once. When it ends, or times out, so do the
// processes that it started.
func (c *Command) Complete(ctx context.Context, req Request) (Response, error) {
	prompt := flatten(req.Messages)
	output, started, err := c.run(ctx, prompt)
	var response Response
	if started {
		response.Usage = memory.Usage{Calls: 1, InputTokens: tokens.Estimate(prompt), OutputTokens: tokens.Estimate(output)}
	}
	if err == nil {
		response.Text, _, err = answerOf(strings.ReplaceAll(strings.ToValidUTF8(output, "\uFFFD"), `\@`, "@"))
	}
	if err != nil {
		return response, fmt.Errorf("model command %s: %w", c.config.Args[0], err)
	}
	return response, nil
}

func (c *Command) run(ctx context.Context, prompt string) (output string, started bool, err error) {
	program, err := exec.LookPath(c.config.Args[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return "", false, err
	}
	running, stop := context.WithTimeoutCause(ctx, c.config.Timeout,
		fmt.Errorf("no answer within %v: %w", c.config.Timeout, context.DeadlineExceeded))
	defer stop()

	stdout, stderr := &boundedBuffer{full: stop}, &boundedBuffer{full: stop}
	cmd := exec.CommandContext(running, program, c.config.Args[1:]...)
	cmd.Dir = c.config.Dir
	cmd.Env = slices.Concat(cmd.Environ(), c.config.Env, []string{"MEM_DISABLE=1"})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), stdout, stderr
	// A child that the program leaves behind may hold the pipes open.
	cmd.WaitDelay = time.Second
	inOwnGroup(cmd)
	if err := cmd.Start(); err != nil {
		return "", false, err
	}
	err = cmd.Wait()
	_ = cmd.Cancel() // Usually nothing is left to end.

	switch {
	case stdout.overran || stderr.overran:
		return "", true, fmt.Errorf("it wrote more than %d MB", maxReplyBytes>>20)
	case err == nil, errors.Is(err, exec.ErrWaitDelay):
		return stdout.data.String(), true, nil
	case running.Err() != nil:
		return "", true, context.Cause(running)
	}
	// Some programs echo the prompt, whose text must not be taken for the reason.
	reason := lastLines(cmp.Or(strings.TrimSpace(stderr.data.String()), stdout.data.String()), prompt)
	if kind := (&failure{class: classify(0, reason, false)}).Unwrap(); kind != nil {
		return "", true, fmt.Errorf("%w (%w: %s)", kind, err, excerpt(reason))
	}
	return "", true, fmt.Errorf("%w: %s", err, excerpt(reason))
}

// lastLines returns the end of a program's output, without the lines of its prompt.
func lastLines(output, prompt string) string {
	var last []string
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		if line = strings.TrimSpace(line); !strings.Contains(prompt, line+"\n") {
			if last = slices.Insert(last, 0, line); len(last) == 3 {
				break
			}
		}
	}
	return strings.Join(last, "\n")
}

// flatten writes a conversation as one prompt.
func flatten(messages []Message) string {
	var b strings.Builder
	b.WriteString(marker.ModelCall + "\n")
	for _, message := range messages {
		fmt.Fprintf(&b, "\n=== %s ===\n%s\n", message.Role, message.Content)
		for _, call := range message.Calls {
			fmt.Fprintf(&b, "(called %s with %s)\n", call.Name, call.Arguments)
		}
	}
	// Agents' CLIs put the file that follows an unescaped @ into the prompt, even with
	// their tools off. Some do so in the middle of a word too.
	return strings.ReplaceAll(defuseTokens(b.String()), "@", `\@`)
}

// boundedBuffer holds up to maxReplyBytes, and calls full when given more.
type boundedBuffer struct {
	data    bytes.Buffer
	full    func()
	overran bool
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.overran = b.overran || b.data.Len()+len(p) > maxReplyBytes; b.overran {
		b.full()
		return len(p), nil
	}
	return b.data.Write(p)
}
