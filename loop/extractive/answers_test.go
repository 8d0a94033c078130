package extractive_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/mem-engine/mem/loop"
	"github.com/mem-engine/mem/loop/extractive"
	"github.com/mem-engine/mem/memory"
)

func TestAUsersOwnQuery(t *testing.T) {
	h := history{
		on(1, user("How should authentication work?"), agent("Authentication uses signed cookies. The logo is blue."),
			ran("cat log", "authentication failed for the deploy user"), user("The dev server port is 3000.")),
		on(2, user("We ruled out OAuth for authenticating staff."), user("the port is now 4000"), user("缓存使用内存数据库。"),
			agent("`maxRetryCount` defaults to five."), agent("The staging server is slow on Mondays.")),
	}
	for _, c := range []struct {
		question string
		reads    []memory.Kind
		want     []string
	}{
		{"How does authentication work, and what was ruled out?", nil,
			[]string{"Authentication uses signed cookies.", "We ruled out OAuth for authenticating staff."}},
		{"How does authentication work?", []memory.Kind{memory.KindUser}, []string{"We ruled out OAuth for authenticating staff."}},
		{"authentication", []memory.Kind{memory.KindResult}, []string{"authentication failed for the deploy user"}},
		{"Which port does the dev server use?", nil, []string{"the port is now 4000"}},
		{"What is the retry count?", nil, []string{"`maxRetryCount` defaults to five."}},
		{"缓存是什么？", nil, []string{"缓存使用内存数据库。"}},
		{"Which payment provider do we use?", nil, nil},
		{"What is it?", nil, nil},
	} {
		spec := loop.Spec{Question: memory.Question{ID: "own", Text: c.question, Reads: c.reads}}
		assert.ElementsMatch(t, c.want, texts(h.run(t, extractive.New(), spec).Memory.Entries), c.question)
	}
}

func TestTheExitGateFiresOnAGoodAnswer(t *testing.T) {
	h := history{
		on(1, agent("The staging server is slow.")), on(2, user("The staging database lives in Frankfurt.")), on(3, user("The database is large.")),
	}
	spec := loop.Spec{Question: memory.Question{ID: "own", Text: "Where is the staging database?"}, ExitGate: true}
	result := h.run(t, extractive.New(), spec)
	assert.Equal(t, 2, result.ExitTurn)
	assert.Equal(t, "The staging database lives in Frankfurt.", result.Memory.Entries[0].Text)
}
