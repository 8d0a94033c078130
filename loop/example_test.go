package loop_test

import (
	"context"
	"fmt"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
)

func ExampleRunLoop() {
	row := memory.Row{Role: memory.RoleUser, Origin: "1", Text: "Always run the linter before you commit."}
	row.SHA = row.Sum()

	spec := loop.Spec{
		Level:    memory.L1,
		Question: memory.Question{ID: memory.QueryRules, Text: "What does the user want done always or never?"},
		Budget:   4000,
	}
	result, err := loop.RunLoop(context.Background(), spec, loop.Inputs(loop.Input{Rows: []memory.Row{row}}), extractive.New(), nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, entry := range result.Memory.Entries {
		fmt.Println(entry.Text, entry.Evidence[0] == row.SHA)
	}
	// Output: Always run the linter before you commit. true
}
