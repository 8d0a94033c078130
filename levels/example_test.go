package levels_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

// This is all that `mem update` does.
func ExampleProject() {
	must := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	home, err := os.MkdirTemp("", "mem")
	must(err)
	defer func() { must(os.RemoveAll(home)) }()
	transcript := filepath.Join(home, "chat.json")
	must(os.WriteFile(transcript, []byte(`[{"role": "user", "content": "Never edit the generated client by hand."}]`), 0o600))

	st, err := store.Open(ctx, home, "shop", store.Options{Mode: store.Create})
	must(err)
	defer st.Close()
	project := levels.Project{Store: st}

	_, err = project.Ingest(ctx, transcript)
	must(err)
	_, err = project.Extract(ctx, levels.ExtractOptions{})
	must(err)
	made, err := project.Synthesize(ctx)
	must(err)

	for _, entry := range made.Memory.Entries {
		fmt.Println(entry.Topic, entry.Text, filepath.Base(entry.Evidence[0].Source))
	}
	// Output: 1-rules Never edit the generated client by hand. chat.json
}
