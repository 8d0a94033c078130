package memory

// Turn is what one step of the loop did.
type Turn struct {
	// Number counts from 1 within a run.
	Number int
	// Input identifies what the turn consumed.
	Input SHA
	// Update and Exit are the two gates as the client set them. Exit is
	// recorded even where the run ignores it.
	Update, Exit bool
	// Memory is the memory after the turn, and Changed says that it is a new node.
	Memory  Memory
	Changed bool
	// Dropped counts the entries that the client refused for lack of evidence.
	Dropped int
	// SetAside says that the input was passed over unread.
	SetAside bool
	Usage    Usage
}

// Usage is what calls to a model cost.
type Usage struct {
	Calls        int `json:"calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
}

// Add returns the sum of two usages.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Calls + v.Calls, u.InputTokens + v.InputTokens, u.OutputTokens + v.OutputTokens}
}

// InputID returns the id of the input that holds the given nodes: the sha of a
// lone node, else a digest of them all.
func InputID(nodes []SHA) SHA {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return DigestOf(nodes)
}
