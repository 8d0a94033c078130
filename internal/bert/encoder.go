package bert

import (
	"iter"
	"math"
)

// batch is the tokens of several texts, end to end, with no padding.
type batch struct {
	// first is the index of its first text among all that are being embedded.
	first  int
	tokens []int
	// textOf gives for each token the stretch of tokens that is its text.
	textOf []stretch
}

// stretch is the tokens from start up to, but not including, end.
type stretch struct{ start, end int }

func (b *batch) add(tokens []int) {
	text := stretch{len(b.tokens), len(b.tokens) + len(tokens)}
	b.tokens = append(b.tokens, tokens...)
	for range tokens {
		b.textOf = append(b.textOf, text)
	}
}

// encoder is the working memory of one core.
type encoder struct {
	*Model
	// These have a panel for each [lanes] tokens of the batch.
	states, keys, values []panel
	// These serve one panel at a time.
	queries, context, inner, scores, shares panel
}

// encode returns the vector of each text of a batch.
func (e *encoder) encode(b batch) [][]float32 {
	panels := (len(b.tokens) + lanes - 1) / lanes
	e.reserve(panels)
	// textsIn returns the text of each token of a panel.
	textsIn := func(p int) []stretch { return b.textOf[p*lanes : min((p+1)*lanes, len(b.textOf))] }

	for i, token := range b.tokens {
		state := e.states[i/lanes]
		word, position := e.words[token*e.Hidden:], e.positions[(i-b.textOf[i].start)*e.Hidden:]
		for f := range e.Hidden {
			state[f*lanes+i%lanes] = word[f] + position[f] + e.segments[f]
		}
	}
	for p := range panels {
		e.inputNorm.apply(e.states[p])
	}
	for _, l := range e.layers {
		for p := range panels {
			l.key.set(e.keys[p], e.states[p], len(textsIn(p)))
			l.value.set(e.values[p], e.states[p], len(textsIn(p)))
		}
		for p, state := range e.states[:panels] {
			used := len(textsIn(p))
			l.query.set(e.queries, state, used)
			e.attend(textsIn(p))
			l.attended.add(state, e.context, used)
			l.attentionNorm.apply(state)

			l.expand.set(e.inner, state, used)
			gelu(e.inner)
			l.contract.add(state, e.inner, used)
			l.outputNorm.apply(state)
		}
	}

	var vectors [][]float32
	for i := 0; i < len(b.tokens); i = b.textOf[i].end {
		vectors = append(vectors, e.mean(b.textOf[i]))
	}
	return vectors
}

func (e *encoder) reserve(panels int) {
	if e.queries == nil {
		e.queries, e.context, e.inner = newPanel(e.Hidden), newPanel(e.Hidden), newPanel(e.Inner)
		// A panel's first and last texts may reach this far out of it.
		const reach = lanes + 2*maxTokens
		e.scores, e.shares = newPanel(reach), newPanel(reach)
	}
	for len(e.states) < panels {
		e.states = append(e.states, newPanel(e.Hidden))
		e.keys = append(e.keys, newPanel(e.Hidden))
		e.values = append(e.values, newPanel(e.Hidden))
	}
}

// attend sets the context of each token of a panel from its query, and from the
// keys and values of its text. The scores and shares have a row for each token
// of any of the panel's texts.
func (e *encoder) attend(texts []stretch) {
	size, used := e.Hidden/e.Heads, len(texts)
	scale := float32(1 / math.Sqrt(float64(size)))
	start := texts[0].start / tallestTile * tallestTile
	end := (texts[used-1].end + tallestTile - 1) / tallestTile * tallestTile

	clear(e.context)
	clear(e.shares.rows(0, end-start))
	for head := 0; head < e.Hidden; head += size {
		clear(e.scores.rows(0, end-start))
		for from, to := range byPanel(start, end) {
			keys := matrix{e.keys[from/lanes][head*lanes+from%lanes:], 1, lanes}
			multiplyAdd(e.scores.rows(from-start, to-start), keys, e.queries.rows(head, head+size), used)
		}
		for lane, text := range texts {
			from, to := text.start-start, text.end-start
			softmax(e.shares.rows(from, to), e.scores.rows(from, to), lane, scale)
		}
		for from, to := range byPanel(start, texts[used-1].end) {
			values := matrix{e.values[from/lanes][head*lanes+from%lanes:], lanes, 1}
			multiplyAdd(e.context.rows(head, head+size), values, e.shares.rows(from-start, to-start), used)
		}
	}
}

// byPanel cuts a stretch of tokens where one panel ends and the next begins.
func byPanel(start, end int) iter.Seq2[int, int] {
	return func(yield func(from, to int) bool) {
		for start < end {
			to := min(start/lanes*lanes+lanes, end)
			if !yield(start, to) {
				return
			}
			start = to
		}
	}
}

func (e *encoder) mean(text stretch) []float32 {
	vector, share := make([]float32, e.Hidden), 1/float32(text.end-text.start)
	for i := text.start; i < text.end; i++ {
		state := e.states[i/lanes][i%lanes:]
		for f := range vector {
			vector[f] += share * state[f*lanes]
		}
	}
	return vector
}
