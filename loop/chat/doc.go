// Package chat drives the loop with a language model.
//
// A [Model] answers a request: [Server] over any OpenAI-compatible endpoint, and
// [Command] through a program. A [Client] turns a Model into a [loop.Client]. It
// writes the prompt, fits the input to the model's window, parses the reply and
// checks each new entry against its evidence.
//
// Nothing here redacts secrets. What a request holds is sent.
package chat
