package evals

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// An Entry is one run as a reader finds it, in the source's own words. It is all
// that a reader hands over, by Sheet.Add.
type Entry struct {
	Subject
	Setting
	Repeat   int32
	Numbered bool  // the source states the repeat
	Order    int64 // puts unnumbered repeats in order; ties keep the order of reading
	Line     int

	Score   scalar.Share  // from 0 to 1
	Raw     scalar.Amount // in place of Score, a number that is read on the Sheet's Scale
	Counted bool          // the score is a number of checks passed
	Verdict Verdict       // the tool's own
	Checks  []Check       // those that the score was made from; Add keeps a copy

	// Class is Trouble.Class, if anything went wrong. Give the tool's number as well:
	// whether it counts is not the reader's to say.
	Class  trials.ErrorClass
	Reply  Reply
	Cached bool
	When   scalar.Moment

	Tokens, Cost, Seconds scalar.Amount
}

// A Subject is a case.
type Subject struct {
	Name  string // "" if the case is known only by its content
	Label string // "" if the name serves
	// Content is of what the agent was given: the prompt and inputs, and not the
	// checks or any name. It is zero if the source does not show them.
	Content Fingerprint
}

// A Setting is all that many runs have in common.
type Setting struct {
	Arm     string // as the source states it
	ArmName string // what to call the arm, if not that
	About   string // helps the user tell the arms apart

	Run, Model, Runtime, Phase, Symptom, Skill string

	CaseDigest string // a plain table's, which may differ between its arms

	RowID   string // the tool's own id for the row, where its repeat has no fixed number
	Source  string // the file or folder, inside the one named, that holds the row
	File    string // if not the sheet's
	Columns string // the values of Given.Columns, with a NUL between them

	anonymous bool        // the source names no run
	content   Fingerprint // where it is not that of the first run with the same name
}

// A Fingerprint stands for text that is not kept.
type Fingerprint [sha256.Size]byte

// FingerprintOf returns the Fingerprint of some texts, in their order.
func FingerprintOf(parts ...string) Fingerprint {
	text := make([]byte, 0, 512)
	for _, part := range parts {
		text = append(binary.AppendUvarint(text, uint64(len(part))), part...)
	}
	return sha256.Sum256(text)
}

// A Reply stands for what the agent answered, so that a replay can be told from
// a repeat. It is 0 if the source does not show the answer.
type Reply uint64

// ReplyOf returns the Reply for an answer, in any one spelling.
func ReplyOf(answer []byte) Reply {
	const longestDigest = 128 // which a table may give in place of a short answer
	if len(answer) == 0 {
		return 0
	}
	reply := Reply(xxhash.Sum64(answer)) &^ longReply
	if len(answer) > longestDigest {
		reply |= longReply
	}
	return reply
}

// longReply marks an answer that two runs would hardly both give, word for word.
const longReply Reply = 1
