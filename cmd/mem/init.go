package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mem-engine/mem/cmd/mem/internal/app"
	"github.com/mem-engine/mem/cmd/mem/internal/config"
	"github.com/mem-engine/mem/levels"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:  "init",
		Usage: "write a settings file to start from, or set a model or embeddings",
		Description: `mem needs no settings. In a file that is there already, nothing is changed
but to add these. Setting a model sends nothing yet, and prints what the next
update would spend.

--embeddings downloads all-MiniLM-L6-v2 (91 MB) from Hugging Face, and sets it.
It runs on this machine, and lets search and ask find things by meaning.

Presets: ` + strings.Join(config.PresetNames(), ", ") + `.

Examples:
  mem init
  mem init --embeddings
  mem init --model claude
  mem init --model ollama:qwen3:8b
  mem init --model llama.cpp --base-url http://127.0.0.1:9000/v1`,
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "model", Usage: "use a model: `PRESET`, or PRESET:NAME"},
			&cli.StringFlag{Name: "base-url", Usage: "reach the preset's server at `URL`"},
			&cli.BoolFlag{Name: "embeddings", Usage: "download a small model, to search by meaning"},
		},
		Action: plainAction(0, 0, runInit),
	}
}

// initialized is the outcome of `mem init`.
type initialized struct {
	Config  string `json:"config"`
	Created bool   `json:"created"`
	// Embeddings is the folder of the model that --embeddings set.
	Embeddings string `json:"embeddings,omitempty"`
	// Estimate is for the next update. It is nil with no --model, or nothing to read.
	Estimate *app.Estimate `json:"estimate,omitempty"`
}

func runInit(e *env) (err error) {
	var model config.Model
	if e.cli.IsSet("model") {
		if model, err = config.Preset(e.cli.String("model"), e.cli.String("base-url")); err != nil {
			return usagef("%w", err)
		}
	} else if e.cli.IsSet("base-url") {
		return usagef("--base-url needs --model")
	}
	var out initialized
	out.Config, _ = config.Path(e.cli.String("config"))
	if out.Created, err = config.Create(out.Config); err != nil {
		return err
	}
	if e.cli.Bool("embeddings") {
		if out.Embeddings, err = e.initEmbeddings(); err != nil {
			return err
		}
	}
	if e.cli.IsSet("model") {
		return e.initModel(model, out)
	}
	return e.result(out, func(w io.Writer) {
		switch {
		case out.Embeddings != "":
			fmt.Fprintf(w, "%s now sets search.embeddings. After a project's next update,\n`mem search` and `mem ask` go by meaning too.\n", out.Config)
		case out.Created:
			fmt.Fprintf(w, "Wrote %s.\n", out.Config)
		default:
			fmt.Fprintf(w, "%s is there already, and was left as it is.\n", out.Config)
		}
	})
}

func (e *env) initModel(model config.Model, out initialized) error {
	if err := config.AddModel(out.Config, model); err != nil {
		return err
	}
	if err := e.find(); err != nil {
		return err
	}
	if model.APIKeyEnv != "" && os.Getenv(model.APIKeyEnv) == "" {
		e.warnf("%s is not set; the key is read from it", model.APIKeyEnv)
	}
	e.warnOfOutdatedHosts()
	// The model is set by now, so an estimate that cannot be made is no failure.
	if found, err := e.ws.Transcripts(e.cli.Context); err != nil {
		e.warnf("no estimate: %v", err)
	} else if len(found.Transcripts) > 0 || e.ws.Stored() {
		if estimate, err := e.ws.Estimate(e.cli.Context, levels.EstimateOptions{Paths: found.Paths(), Synthesize: true}); err != nil {
			e.warnf("no estimate: %v", err)
		} else {
			out.Estimate = &estimate
		}
	}
	return e.result(out, func(w io.Writer) {
		fmt.Fprintf(w, "%s now sets the model %s. From the next `mem update`, it is sent\nparts of your transcripts, with secrets redacted.\n\n",
			out.Config, app.ModelName(&model))
		if out.Estimate != nil {
			printEstimate(w, *out.Estimate)
		} else {
			fmt.Fprintf(w, "Estimate for project %s: 0 calls and 0 tokens, since no transcripts were found.\n`mem update --dry-run PATH` estimates others.\n",
				e.ws.Project.Name)
		}
		fmt.Fprintln(w, "\n`mem doctor` tries the model with one small turn.")
		if !e.ws.Config.Model.Background {
			fmt.Fprintln(w, "Hooks leave its memories as they are, unless you set model.background.")
		}
	})
}
