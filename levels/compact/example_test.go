package compact_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/mem-engine/mem/levels/compact"
)

// An agent keeps all its messages, and compacts between turns to get those that
// it sends to its model. Until a compaction is due, they are the same.
func Example() {
	opts := compact.DefaultOptions() // set opts.Model to have a model write the summaries
	opts.Window, opts.KeepFirst, opts.KeepRecent = 100, 0, 1
	opts.Pins = []string{"The ticket is PAY-212."}

	var (
		history []json.RawMessage
		state   compact.State // save it beside the history, with encoding/json
		result  compact.Result
	)
	say := func(role, content string) {
		message, err := json.Marshal(map[string]string{"role": role, "content": content})
		if err != nil {
			log.Fatal(err)
		}
		history = append(history, message)
	}
	for _, turn := range [][2]string{
		{"Rename the billing module to invoicing. Never edit generated files.", "Renamed it, and the build passes."},
		{"Why do the totals differ by a cent?", "Each line is rounded before the sum."},
		{"Round once, at the end.", "The total is now rounded once."},
		{"Add a test for that.", "Added one."},
	} {
		say("user", turn[0])
		var err error
		result, err = compact.Compact(context.Background(), history, state, opts)
		state = result.State // even after an error
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d of %d messages are sent\n", len(result.Messages), len(history))
		say("assistant", turn[1]) // the model's answer to result.Messages
	}
	fmt.Println(result.Summary)

	// Output:
	// 1 of 1 messages are sent
	// 3 of 3 messages are sent
	// 5 of 5 messages are sent
	// 4 of 7 messages are sent
	// ## Pinned
	// - The ticket is PAY-212.
	//
	// ## The user's instructions
	// - Never edit generated files.
	//
	// ## Earlier requests (done or replaced; their constraints hold)
	// - Rename the billing module to invoicing. Never edit generated files.
	//   Agent: Renamed it, and the build passes.
	// - Why do the totals differ by a cent?
	//   Agent: Each line is rounded before the sum.
}
