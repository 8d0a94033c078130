package chat

import "github.com/mem-engine/mem/internal/tokens"

// messageFraming is the tokens that a chat template puts around a message.
const messageFraming = 5

// Tokens estimates the number of tokens in the request's messages.
func (r Request) Tokens() int {
	total := 0
	for _, message := range r.Messages {
		total += messageFraming + tokens.Estimate(message.Content)
		for _, call := range message.Calls {
			total += messageFraming + tokens.Estimate(call.Name) + tokens.Estimate(call.Arguments)
		}
	}
	return total
}

// fewestTokens is a low estimate of the request's tokens: four characters each,
// where a run of one character counts as two at most.
func (r Request) fewestTokens() int {
	chars := 0
	for _, message := range r.Messages {
		var before, prev rune
		for _, c := range message.Content {
			if c != prev || c != before {
				chars++
			}
			before, prev = prev, c
		}
	}
	return chars / 4
}

// padded adds a margin for tokenizers that split more finely than the estimate.
func padded(estimate int) int { return estimate + estimate/5 }

// unpadded is the estimate that [padded] turns into the given count.
func unpadded(count int) int { return count * 5 / 6 }
