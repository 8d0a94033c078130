package levels_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/mem-engine/mem/levels"
	"github.com/mem-engine/mem/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// This is all that `mem update PATH` does.
func ExampleProject_Update() {
	ctx, home := context.Background(), must(os.MkdirTemp("", "mem"))
	defer func() { _ = os.RemoveAll(home) }()

	st := must(store.Open(ctx, home, "shop", store.Options{Mode: store.Create}))
	defer st.Close()
	project := levels.Project{Store: st}

	updated := must(project.Update(ctx, levels.UpdateOptions{Paths: []string{"testdata/chat.json"}}))
	for _, entry := range updated.Memory.Entries {
		fmt.Println(entry.Topic, entry.Text)
	}
	// Output: 1-rules Never edit the generated client by hand.
}

// An agent adds its conversation after each turn, and updates when it likes.
func ExampleProject_Add() {
	ctx, home := context.Background(), must(os.MkdirTemp("", "mem"))
	defer func() { _ = os.RemoveAll(home) }()
	st := must(store.Open(ctx, home, "shop", store.Options{Mode: store.Create}))
	defer st.Close()
	project := levels.Project{Store: st}

	messages := []json.RawMessage{
		[]byte(`{"role": "user", "content": "Always use pnpm in this repository, never npm."}`),
		[]byte(`{"role": "assistant", "content": "Understood."}`),
	}
	fmt.Println(must(project.Add(ctx, "monday", messages)), "new rows")

	messages = append(messages, []byte(`{"role": "user", "content": "Thanks."}`))
	fmt.Println(must(project.Add(ctx, "monday", messages)), "new row")

	entry := must(project.Update(ctx, levels.UpdateOptions{})).Memory.Entries[0]
	fmt.Println(entry.Text, "Said in session", entry.Evidence[0].Session)
	// Output:
	// 2 new rows
	// 1 new row
	// Always use pnpm in this repository, never npm. Said in session monday
}
