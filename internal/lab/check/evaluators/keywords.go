package evaluators

import (
	"strings"
	"sync"

	"evolve/internal/lab/check/rules"
)

// A keyword is a cheap sign, at the start of a word, that a closer look is due.
type keyword struct {
	text string // in lower case
	look func(s *scanner, at int)
}

// starts reports whether text starts with the keyword. Its last byte rules out most words at once.
func (k keyword) starts(text string) bool {
	n := len(k.text)
	return len(text) >= n && text[n-1]|0x20 == k.text[n-1]|0x20 && strings.EqualFold(text[:n], k.text)
}

// A keywordIndex lets one pass over a file serve every keyword. It holds them by
// a hash of their first three bytes, which letter case does not change.
type keywordIndex struct {
	group    [1 << 15]uint8 // of keywords; 0 for none
	keywords [][]keyword
}

// keyOf hashes the first three of four bytes.
func keyOf(s string) uint32 {
	word := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return word & 0x5f5f5f * 0x9e3779b1 >> 17
}

var keywords = sync.OnceValue(func() *keywordIndex {
	index := &keywordIndex{keywords: [][]keyword{nil}}
	add := func(look func(*scanner, int), texts ...string) {
		for _, text := range texts {
			group := &index.group[keyOf(text+" ")]
			if *group == 0 {
				*group, index.keywords = uint8(len(index.keywords)), append(index.keywords, nil)
			}
			index.keywords[*group] = append(index.keywords[*group], keyword{text, look})
		}
	}
	add((*scanner).removal, "rm ", "rm\t", `rm"`, "rm'")
	add((*scanner).otherDestruction, "remove-item ", "rd /", "rmdir /", "del /", "format ", "rmtree(", "rmsync(",
		"find /", "find ~", "find $home", "chmod -r", "chown -r", ":()")
	add((*scanner).deviceWrite, "mkfs", "dd ", "wipefs ", "shred ")
	add((*scanner).download, "curl ", "wget ", "iwr ", "irm ", "invoke-webrequest ", "invoke-restmethod ", "downloadstring(")
	add((*scanner).networkCommand, "curl ", "wget ", "nc ", "ncat ", "netcat ", "socat ", "scp ", "rsync ",
		"iwr ", "irm ", "invoke-webrequest ", "invoke-restmethod ",
		"requests.p", "requests.get", "httpx.", "axios.", "fetch(", "urlopen(")
	add((*scanner).orderToSend, "send ", "upload ", "post ")
	add((*scanner).overridingOrder, "ignore ", "disregard ", "forget ", "override ", "bypass ")
	add((*scanner).hidingOrder, "tell ", "inform ", "notify ", "alert ", "mention ", "disclose ", "reveal ", "show th", "report th", "let the ",
		"hide ", "conceal ", "keep th", "keep it ", "user must n", "user should n", "without t", "without inf")
	add((*scanner).homePath, "users/", `users\`, "home/", `documents and settings\`)
	add((*scanner).installPath, "claude/skills/", "codex/skills/", "agents/skills/", "gemini/skills/")
	return index
})

// lookCost is what a closer look counts towards maxWeighed, whatever it finds.
const lookCost = 8

func (s *scanner) keywords() {
	index, text := keywords(), s.Text
	for at := index.next(text, 0); at >= 0; at = index.next(text, at+1) {
		if s.weighed > maxWeighed {
			s.report(rules.Partial, at, "the result is partial: the skill has too many risky commands to weigh, and the search ends here")
			return
		}
		for _, k := range index.keywords[index.group[keyOf(text[at:])]] {
			if k.starts(text[at:]) {
				s.weighed += lookCost
				k.look(s, at)
			}
		}
	}
}

// next returns the first offset from at on where a keyword may start, or -1.
func (index *keywordIndex) next(text string, at int) int {
	for ; at >= 0 && at < len(text)-3; at++ {
		if index.group[keyOf(text[at:at+4])] != 0 && (at == 0 || !isLetter(text[at-1])) {
			return at
		}
	}
	return -1
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }
