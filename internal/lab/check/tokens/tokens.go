// Package tokens counts text in o200k_base tokens. No public tokenizer is
// Claude's, so for any other model the count is an estimate.
//
// The vocabulary takes some 30 ms to build, and is built on first use.
package tokens

import (
	"sync"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"github.com/tiktoken-go/tokenizer/codec"
)

var encoding = sync.OnceValue(codec.NewO200kBase)

// Words repeat within and across skills, and counting one costs far more than
// looking it up: without known, check takes over twice the time on a large repository.
var known = struct {
	sync.RWMutex
	counts map[uint64]int // by the word's hash, which spares following a pointer to compare it
}{counts: map[uint64]int{}}

// maxKnown bounds the words that are remembered.
const maxKnown = 1 << 18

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
	var unknown []string
	known.RLock()
	for text != "" && most > budget {
		word := text[:wordEnd(text)]
		text = text[len(word):]
		if len(word) == 1 { // and so one token
			continue
		}
		if n, ok := known.counts[xxhash.Sum64String(word)]; ok {
			most -= len(word) - n
		} else {
			unknown = append(unknown, word)
		}
	}
	known.RUnlock()
	for i := 0; i < len(unknown) && most > budget; i++ {
		most -= len(unknown[i]) - learn(unknown[i])
	}
	return most, most > budget
}

// learn counts a word, and remembers it.
func learn(word string) int {
	known.RLock()
	n, ok := known.counts[xxhash.Sum64String(word)]
	known.RUnlock()
	if ok {
		return n
	}
	n, _ = encoding().Count(word) // Count fails only in modes that are not used
	known.Lock()
	defer known.Unlock()
	if len(known.counts) < maxKnown {
		known.counts[xxhash.Sum64String(word)] = n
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
