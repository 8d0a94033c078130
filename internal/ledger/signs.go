package ledger

import (
	"math"

	"github.com/mem-engine/mem/internal/prose"
)

// Signs are what the forest sees of a statement, each on a scale of one byte.
type Signs [SignCount]uint8

// The first signs are the scorer's heads.
const (
	signRule    = int(prose.Rule)
	signPitfall = int(prose.Pitfall)
	signLasts   = int(prose.Lasts)
	signWanted  = int(prose.Wanted)
	signVital   = int(prose.Vital)
)

// The signs that a statement has from its own session.
const (
	signVoice  = iota + int(prose.Confirms)
	signAnswer // it is the answer to a question that the agent asked with a tool
	signPasted
	signBreaksIn // it was typed to stop a call, or while the agent worked
	signInsists  // it has a word that binds
	signInstructs
	signChore // it only moves the session along, or ships its work
	signNoted // the agent wrote to its instructions in that turn
	signLength
	signTerms
	signNames
	signJoined // it is joined to the sentence before
	signMoment // it is tied to when it was said, by its grammar or by naming [oneCase]
	signOffset
	signMessageLength
	signBefore      // the score of the sentence before
	signAfter       // and of the one after
	signMessageBest // the best of its message's other sentences
	signMessageMean
	signPrompted // what the user's last message promised
	signPrevious // the best score in the message before
	signTurn
	signFailures  // the calls that failed before it in its turn
	signEdits     // and the edits
	signConfirmed // how far the reply bears it out
	signReplyBest // the best score in the reply
	signEdited    // how many of its names were edited soon after
	signDone      // how much of it a later report of work covers
	signUndone    // and a later report of a change
	ownSigns
)

// The signs that it has from the other statements, which [Ledger.compare] sets.
const (
	signEditsLater = iota + ownSigns
	signTurnsLater
	signAge
	signHistory   // how many sessions there are
	signSpan      // the time from it to the furthest that is close to it
	signLoose     // the other sessions that say something loosely like it
	signClose     // closely
	signSame      // or much the same
	signEcho      // how alike and how lasting what they say is
	signEchoBest  // the greatest likeness among them
	signLaterEcho // the echo from later sessions only
	signUserEcho  // and from what the user typed
	signUserLoose
	signUserClose
	signNear // the echo from its own session
	signNearBest
	signNearLater
	signNearOther // from the other speaker there
	signPeers     // the mean scores of the statements like it
	signPeersWanted
	signPeersVital
	signPeersRule
	signPeersPitfall
	signLead   // its score less the best of theirs
	signRarity // how rare its words are in the project
	signHeat   // how lasting the other statements with those words are
	signSpread // how many sessions have them

	// SignCount is the number of signs.
	SignCount
)

// oneCase is the signMoment of a statement about a thing that only its conversation knows.
const oneCase = 2

// leastOdds is the log odds of a sign of zero.
const leastOdds = -10

// ofOdds puts log odds from -10 to 6 on a byte.
func ofOdds(odds float32) uint8 { return clamp((odds - leastOdds) * 16) }

func oddsOf(sign uint8) float32 { return float32(float32(sign)/16) + leastOdds }

// ofAmount puts an amount on a byte by its root, so that small ones stay apart. The most is 64.
func ofAmount(amount float32) uint8 { return clamp(float32(math.Sqrt(float64(amount))) * 32) }

func ofCount(n int) uint8 { return uint8(max(0, min(n, math.MaxUint8))) }

func ofBool(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

func clamp(x float32) uint8 { return uint8(max(0, min(x, math.MaxUint8))) }
