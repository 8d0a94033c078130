package chat_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/chat"
	"github.com/mem-engine/mem/memory"
)

// standIn takes the place of a [chat.Server] or a [chat.Command].
type standIn struct{}

func (standIn) Complete(context.Context, chat.Request) (chat.Response, error) {
	return chat.Response{Text: `<check>yes</check>
<update>
add [1]: The API listens on port 4000
add [1]: The API is served from api/main.go
</update>
<next>continue</next>`}, nil
}

// An entry that states what its evidence lacks is dropped.
func ExampleClient() {
	row := memory.Row{Role: memory.RoleUser, Text: "move the API to port 4000"}
	row.SHA = row.Sum()
	spec := loop.Spec{Level: memory.L1, Question: memory.Question{ID: "api", Text: "How is the API run?"}}

	client := chat.NewClient(standIn{}, chat.Options{})
	result, err := loop.RunLoop(context.Background(), spec, loop.Inputs(loop.Input{Rows: []memory.Row{row}}), client, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Memory.Entries[0].Text)
	fmt.Println(result.Dropped, "dropped")
	// Output:
	// The API listens on port 4000
	// 1 dropped
}
