package ledger

import (
	"slices"
	"time"

	"github.com/mem-engine/mem/internal/lists"
	"github.com/mem-engine/mem/internal/prose"
)

const (
	// HabitSessions is how many sessions must make a request for it to be a habit.
	HabitSessions = 3
	// sitting is the time within which sessions may all be about one piece of work.
	sitting = 12 * time.Hour
	// youngHistory is the most messages in a young history.
	youngHistory = 150
	// goodWording is the chance of being wanted from which a wording needs no better.
	goodWording = 0.6
	// wordingWeight is what that chance counts for beside being typical.
	wordingWeight = 0.4
)

// Asked counts the sessions in which a person asked for most of what the statement asks. The
// other repeats share only a part of it, so the rest is one occasion's own.
func (c Chosen) Asked() int { return c.wordedAs(c.Statement).Sessions(true) }

// wordedAs returns the habit in one of its wordings, with only the repeats that have most of that one's words.
func (c Chosen) wordedAs(wording *Statement) Chosen {
	words := wording.Parsed().Terms() // without their parts, or "dry-run" alone would be most of a short request
	c.Statement, c.Repeats = wording, lists.Filter(c.wordings(), func(s *Statement) bool {
		return s != wording && s.Typed() && 5*s.terms.Shared(words) >= 3*len(words)
	})
	return c
}

func (c Chosen) wordings() []*Statement { return append([]*Statement{c.Statement}, c.Repeats...) }

// IsYoung reports whether the history is too short for a habit to have shown on several days.
func (l *Ledger) IsYoung() bool { return l.Messages <= youngHistory }

// ProvingSessions counts the sessions that bear a statement out. It is one if the others prove nothing.
func (l *Ledger) ProvingSessions(c Chosen) int {
	if c.Typed() && !c.Answers() {
		c = c.wordedAs(c.Statement)
	}
	sessions, young := c.Sessions(c.Typed()), l.IsYoung()
	secondTry := sessions == 2 && c.Instructs() && !c.Binds() && (young || c.Parsed().SpeaksOfShipping())
	if secondTry || !young && c.inOneSitting() || l.isAnsweredOtherwise(c) {
		return 1
	}
	return sessions
}

// IsAskedInAnyWords reports whether enough sessions for a habit make a request like this one, however they word it.
func (l *Ledger) IsAskedInAnyWords(c Chosen) bool {
	return !l.IsYoung() && c.Sessions(true) >= HabitSessions && !c.inOneSitting()
}

// inOneSitting reports whether a statement and its repeats were all said within hours of each other.
// That cannot be told of rows whose times only stand for their order.
func (c Chosen) inOneSitting() bool {
	return c.Time.Year() > 1 && !slices.ContainsFunc(c.Repeats, func(s *Statement) bool { return s.Time.Sub(c.Time).Abs() > sitting })
}

// isAnsweredOtherwise reports whether a statement is an answer to a question that has had another too.
func (l *Ledger) isAnsweredOtherwise(c Chosen) bool {
	return c.Answers() && slices.ContainsFunc(c.Peers, func(peer Peer) bool {
		other := l.Statements[peer.At]
		return other.Answers() && peer.Likeness >= same && !prose.AnswersAlike(c.Text, other.Text)
	})
}

// Clearest returns a habit as the request that has most of what its sessions
// share, and least of one occasion's own.
func (c Chosen) Clearest() Chosen {
	sessions := c.Sessions(true)
	if c.Sure || !c.Typed() || c.Answers() || sessions < HabitSessions || c.Wanted() >= goodWording && c.Asked() >= HabitSessions {
		return c
	}
	wordings := c.wordings()
	said := map[prose.Term][]SessionID{}
	shared := 0
	for _, s := range wordings {
		for _, term := range s.terms {
			if s.Typed() && !slices.Contains(said[term], s.Session) {
				shared += min(1, len(said[term]))
				said[term] = append(said[term], s.Session)
			}
		}
	}
	clarity := func(s *Statement) float32 {
		typical := 0
		for _, term := range s.terms {
			typical += len(said[term]) - 1
		}
		isHabit := float32(ofBool(c.wordedAs(s).Sessions(true) >= HabitSessions))
		return isHabit + float32(2*typical)/float32(len(s.terms)*(sessions-1)+shared) + float32(wordingWeight*s.Wanted())
	}
	best, most := 0, float32(-1)
	for i, s := range wordings {
		fit := s.Typed() && !s.Answers() && !s.Unfit && !s.NamesOneCase() && s.Class == c.Class && len(s.terms) >= prose.FewestTerms
		if !fit {
			continue
		}
		if score := clarity(s); score > most && s.Parsed().Instructs() {
			best, most = i, score
		}
	}
	c.Statement = wordings[best]
	c.Repeats = slices.Delete(wordings, best, best+1)
	return c
}
