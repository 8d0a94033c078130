package host

import (
	"hash/maphash"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// claudeTree follows the parent links of Claude Code's records, to find the branches
// that the user abandoned by rewinding.
//
// Parallel tool calls and progress records fork too, so a branch counts as
// abandoned only if it starts at a prompt that has a later prompt for a sibling.
// A parent is looked up among the earlier records alone, which rules out cycles.
type claudeTree struct {
	seed    maphash.Seed
	said    map[[2]uint64]bool // by id and message
	nodes   []treeNode
	byID    map[uint64]int
	prompts map[uint64]int // the last prompt under each parent
	rewound bool
}

type treeNode struct {
	parent    int // or -1
	message   int // or -1
	abandoned bool
}

func newClaudeTree() claudeTree {
	return claudeTree{seed: maphash.MakeSeed(), said: map[[2]uint64]bool{}, byID: map[uint64]int{}, prompts: map[uint64]int{}}
}

// repeats reports whether the file has had this very message before. Resuming
// a session can write its history into the same file again.
func (t *claudeTree) repeats(id, message jsonscan.Value) bool {
	if !id.Exists() || !message.Exists() {
		return false
	}
	said := message.First("content", "prompt")
	key := [2]uint64{maphash.Bytes(t.seed, id.Raw()), maphash.Bytes(t.seed, said.Raw())}
	again := t.said[key]
	t.said[key] = true
	return again
}

func (t *claudeTree) add(id, parentID jsonscan.Value, message int, prompt bool) {
	if !id.Exists() {
		return
	}
	key, parentKey := maphash.Bytes(t.seed, id.Raw()), maphash.Bytes(t.seed, parentID.Raw())
	parent, known := t.byID[parentKey]
	if !known {
		parent = -1
	}
	_, again := t.byID[key]
	if again && message < 0 {
		return // links to it mean its first copy
	}
	if prompt && known && !again {
		if sibling, ok := t.prompts[parentKey]; ok {
			t.nodes[sibling].abandoned, t.rewound = true, true
		}
		t.prompts[parentKey] = len(t.nodes)
	}
	t.byID[key] = len(t.nodes)
	t.nodes = append(t.nodes, treeNode{parent: parent, message: message})
}

// abandoned returns the messages on abandoned branches. The branch that holds
// the file's last message is live whatever its siblings: the user went back to it.
func (t *claudeTree) abandoned() []int {
	if !t.rewound {
		return nil
	}
	last := len(t.nodes) - 1
	for t.nodes[last].message < 0 {
		last--
	}
	for i := last; i >= 0; i = t.nodes[i].parent {
		t.nodes[i].abandoned = false
	}
	var messages []int
	for i := range t.nodes {
		node := &t.nodes[i]
		node.abandoned = node.abandoned || node.parent >= 0 && t.nodes[node.parent].abandoned
		if node.abandoned && node.message >= 0 {
			messages = append(messages, node.message)
		}
	}
	return messages
}
