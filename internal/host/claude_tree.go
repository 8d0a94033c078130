package host

import (
	"hash/maphash"

	"github.com/mem-engine/mem/internal/jsonscan"
)

// claudeTree follows the parent links of Claude Code's records, to find the branches
// that the user abandoned by rewinding.
//
// Parallel tool calls and progress records fork too, so a branch counts as
// abandoned only if it starts at a prompt, and a later prompt follows the same message.
// A parent is looked up among the earlier records alone, which rules out cycles.
type claudeTree struct {
	seed    maphash.Seed
	said    map[[2]uint64]bool // by id and message
	nodes   []treeNode
	byID    map[uint64]int
	prompts map[uint64]int // the last prompt that follows each message
	linked  bool           // some record's parent is known
}

type treeNode struct {
	parent   int // or -1
	from, to int // the numbers of its messages
	// spoke says that it is part of the dialogue, and prompt that a person typed it.
	spoke, prompt bool
	// follows is the last record of the dialogue on the way to it, or its session
	// if there is none. It is 0 if the way is broken.
	follows   uint64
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

func (t *claudeTree) add(rec jsonscan.Value, node treeNode) {
	id, parentID := rec.Get("uuid"), rec.First("parentUuid", "logicalParentUuid")
	key, parentKey := maphash.Bytes(t.seed, id.Raw()), maphash.Bytes(t.seed, parentID.Raw())
	_, again := t.byID[key]
	if !id.Exists() || again && node.from == node.to {
		return // links to it mean its first copy
	}
	parent, known := t.byID[parentKey]
	switch node.parent, t.linked = -1, t.linked || known; {
	case known && t.nodes[parent].spoke:
		node.parent, node.follows = parent, parentKey
	case known:
		node.parent, node.follows = parent, t.nodes[parent].follows
	case rec.Get("parentUuid").Kind() == jsonscan.Null && !parentID.Exists() && !rec.Get("isSidechain").Bool() && rec.Get("type").Str() != "system":
		node.follows = maphash.Bytes(t.seed, rec.Get("sessionId").Raw())
	}
	if node.prompt && node.follows != 0 && !again {
		if sibling, ok := t.prompts[node.follows]; ok {
			t.nodes[sibling].abandoned = true
		}
		t.prompts[node.follows] = len(t.nodes)
	}
	t.byID[key] = len(t.nodes)
	t.nodes = append(t.nodes, node)
}

// abandoned returns the messages on abandoned branches. The branch that holds
// the file's last message is live whatever its siblings: the user went back to it.
func (t *claudeTree) abandoned() (messages []int) {
	if !t.linked {
		return nil
	}
	last := len(t.nodes) - 1
	for last >= 0 && t.nodes[last].from == t.nodes[last].to {
		last--
	}
	for i := last; i >= 0; i = t.nodes[i].parent {
		t.nodes[i].abandoned = false
	}
	for i := range t.nodes {
		node := &t.nodes[i]
		node.abandoned = node.abandoned || node.parent >= 0 && t.nodes[node.parent].abandoned
		for message := node.from; node.abandoned && message < node.to; message++ {
			messages = append(messages, message)
		}
	}
	return messages
}
