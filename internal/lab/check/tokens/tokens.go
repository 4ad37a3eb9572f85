// Package tokens counts text in o200k_base tokens. No public tokenizer is
// Claude's, so for any other model the count is an estimate.
//
// The vocabulary takes some 30 ms to build, and is built on first use.
package tokens

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/tiktoken-go/tokenizer/codec"
)

var encoding = sync.OnceValue(codec.NewO200kBase)

// Words repeat within and across skills, and counting one costs far more than
// looking it up. Each slot holds 56 bits of a word's hash, then its count. A
// word has the choice of one row, which is one cache line.
var known [1 << 15][8]atomic.Uint64

// hashOf hashes the first n bytes of text. Most words fit a machine word, and
// are mixed without a branch on their length.
func hashOf(text string, n int) uint64 {
	if n >= 8 || len(text) < 8 {
		return xxhash.Sum64String(text[:n])
	}
	packed := binary.LittleEndian.Uint64([]byte(text[:8]))<<(64-8*n) | uint64(n)
	high, low := bits.Mul64(packed^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}

// slotOf returns the slot that holds a word's hash or else should, and its count or 0.
func slotOf(hash uint64) (slot *atomic.Uint64, tag uint64, n int) {
	row, tag := &known[hash>>49], hash<<8
	for i := range row {
		if v := row[i].Load(); v == 0 || v&^0xff == tag {
			return &row[i], tag, int(v & 0xff)
		}
	}
	return &row[hash%8], tag, 0
}

// Count returns the number of tokens in text.
func Count(text string) int {
	n, _ := Over(text, -1)
	return n
}

// Over returns the number of tokens in text if that is more than budget. A
// token is at least a byte, so it stops, perhaps before it starts, as soon as
// the bytes still uncounted could not pass the budget.
func Over(text string, budget int) (n int, over bool) {
	most := len(text)
	var unknown []word
	for text != "" && most > budget {
		end := wordEnd(text)
		hash := hashOf(text, end)
		if _, _, n := slotOf(hash); n > 0 {
			most -= end - n
		} else {
			unknown = append(unknown, word{text[:end], hash})
		}
		text = text[end:]
	}
	for i := 0; i < len(unknown) && most > budget; i++ {
		most -= len(unknown[i].text) - unknown[i].learn()
	}
	return most, most > budget
}

type word struct {
	text string
	hash uint64
}

func (w word) learn() int {
	slot, tag, n := slotOf(w.hash)
	if n == 0 {
		if n, _ = encoding().Count(w.text); n <= 0xff { // Count fails only in modes that are not used
			slot.Store(tag | uint64(n))
		}
	}
	return n
}

// wordEnd returns the first place where the encoding always starts a new
// token, whatever follows. The parts can therefore be counted separately with
// no change to the sum; and the shorter they are, the more often they repeat.
func wordEnd(text string) int {
	for i := 1; i < len(text); i++ {
		if endsBefore[text[i-1]]&classOf[text[i]] != 0 || i >= maxWord && (utf8.RuneStart(text[i]) || i > maxWord+utf8.UTFMax) {
			return i
		}
	}
	return len(text)
}

// maxWord is where a word is cut regardless, at the cost of about one token.
// The encoding's time grows with the square of a word's length.
const maxWord = 512

// The classes of ASCII character. Any other byte has none, and is never cut at.
const (
	lower = 1 << iota
	upper
	digit
	apostrophe // may go on with a word, as in it's
	slash      // may go on with a line break
	sign       // any other visible character
	space
	lineBreak

	visible = lower | upper | digit | apostrophe | slash | sign
)

// classOf gives a byte's class, and endsBefore the classes that start a new token after it.
var classOf, endsBefore = func() (class, ends [256]uint8) {
	for c := '!'; c <= '~'; c++ {
		switch {
		case 'a' <= c && c <= 'z':
			class[c], ends[c] = lower, digit|slash|sign|space|lineBreak
		case 'A' <= c && c <= 'Z':
			class[c], ends[c] = upper, digit|slash|sign|space|lineBreak
		case '0' <= c && c <= '9':
			class[c], ends[c] = digit, visible&^digit|space|lineBreak
		default:
			class[c], ends[c] = sign, digit|space
		}
	}
	class['\''], class['/'], class[' '], class['\r'], class['\n'] = apostrophe, slash, space, lineBreak, lineBreak
	ends['\n'] = visible &^ slash
	return class, ends
}()
