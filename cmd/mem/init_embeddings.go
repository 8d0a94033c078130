package main

import (
	"fmt"
	"os"

	"github.com/mem-engine/mem/internal/embed"
)

// initEmbeddings downloads the model and sets it, and returns its folder.
func (e *env) initEmbeddings() (folder string, err error) {
	if err := e.find(); err != nil {
		return "", err
	}
	if folder, err = e.ws.DownloadEmbeddings(e.cli.Context); err != nil {
		return "", err
	}
	e.notef("%s is in %s, and its checksums are right.", embed.MiniLM.Name(), folder)
	return folder, nil
}

// offerEmbeddings asks a person at a terminal whether to download the model.
// Anyone else is only told of it, since --yes is not about downloads.
func (e *env) offerEmbeddings() {
	if e.ws.Config.Search.Embeddings != "" {
		return
	}
	offer := fmt.Sprintf("Search can find things by meaning too, with a model of %d MB that runs on this machine.", embed.MiniLM.Size()/1_000_000)
	if isTerminal(os.Stdin) && !e.cli.Bool("yes") && !e.cli.Bool("json") {
		if e.confirm("\n"+offer+"\nDownload it from Hugging Face?", defaultNo, os.Stdin) {
			if _, err := e.initEmbeddings(); err != nil {
				e.warnf("%v; `mem init --embeddings` tries again", err)
			}
			return
		}
		offer = "Not now, then."
	}
	e.notef("%s `mem init --embeddings` sets that up.", offer)
}
