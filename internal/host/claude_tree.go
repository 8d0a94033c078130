package host

import (
	"hash/maphash"

	"github.com/mem-engine/mem/internal/jsonscan"
	"github.com/mem-engine/mem/internal/transcript"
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
	tip     int            // the node that the conversation ends at, or -1
	// replayed says that some of the history has been written again.
	replayed bool
}

type treeNode struct {
	parent   int // or -1
	from, to int // the numbers of its messages
	// spoke says that it is part of the dialogue, and prompt that a person typed it.
	spoke, prompt bool
	// caveat marks the notice that comes before the user's local commands.
	caveat bool
	// follows is the last record of the dialogue on the way to it, or its session
	// if there is none. It is 0 if the way is broken.
	follows   uint64
	abandoned bool
}

func newClaudeTree() claudeTree {
	return claudeTree{seed: maphash.MakeSeed(), said: map[[2]uint64]bool{}, byID: map[uint64]int{}, prompts: map[uint64]int{}, tip: -1}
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
	t.said[key], t.replayed = true, t.replayed || again
	return again
}

func (t *claudeTree) add(rec jsonscan.Value, node treeNode) {
	id, parentID := rec.Get("uuid"), rec.First("parentUuid", "logicalParentUuid")
	key, parentKey := maphash.Bytes(t.seed, id.Raw()), maphash.Bytes(t.seed, parentID.Raw())
	_, again := t.byID[key]
	if !id.Exists() || again && node.from == node.to {
		return // links to it mean its first copy
	}
	// A compaction that writes the history again links to the copy, which only looks like a rewind.
	node.spoke = node.spoke || t.replayed && rec.Get("isCompactSummary").Bool()
	parent, known := t.byID[parentKey]
	switch node.parent, t.linked = -1, t.linked || known; {
	case known && t.nodes[parent].caveat && parent < t.tip:
		node.parent = t.tip // older versions link every such command to the session's first notice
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
	if node.from < node.to {
		t.tip = len(t.nodes)
	}
	t.byID[key] = len(t.nodes)
	t.nodes = append(t.nodes, node)
}

// rewind abandons the prompts that come after a record, or all of them if it is null.
// Newer versions say so at once, and no prompt need follow.
func (t *claudeTree) rewind(id jsonscan.Value) {
	leaf, known := t.byID[maphash.Bytes(t.seed, id.Raw())]
	if id.Kind() == jsonscan.Null {
		leaf = -1
	} else if !known {
		return
	}
	for i := t.tip; i > leaf; i = t.nodes[i].parent {
		t.nodes[i].abandoned = t.nodes[i].abandoned || t.nodes[i].prompt
	}
	t.tip = leaf
}

// voidAbandoned takes back the messages on abandoned branches. The branch that the
// conversation ends on is live whatever its siblings: the user went back to it.
func (t *claudeTree) voidAbandoned(b *transcript.Builder) {
	if !t.linked {
		return
	}
	for i := t.tip; i >= 0; i = t.nodes[i].parent {
		t.nodes[i].abandoned = false
	}
	for i := range t.nodes {
		node := &t.nodes[i]
		node.abandoned = node.abandoned || node.parent >= 0 && t.nodes[node.parent].abandoned
		if node.abandoned {
			b.Void(node.from, node.to)
		}
	}
}
