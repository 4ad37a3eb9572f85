package evals

import (
	"encoding/hex"
	"slices"
	"strings"

	"evolve/contracts"
	"evolve/internal/evals/scalar"
	"evolve/internal/text/lazy"
	"evolve/schemas"
)

// A ledger cannot forget. So a name from a user's file or flag is stored only if
// it is plainly an identifier or a model's id, and any other as a digest.

// CaseID returns the name under which a case is stored: its own if that may be
// stored, and otherwise a digest. It is idempotent.
func CaseID(name string) string {
	name = scalar.Tidy(name)
	if IsDigest(name) || plainWords(name) && !hostOrFile(name) {
		return name
	}
	return digested("case", name)
}

// Slug is CaseID for the names that are kept in lower case, such as a model's,
// runtime's, symptom's or arm's. The ids of models and runtimes have punctuation
// of their own: "openai:gpt-4o" is stored as "openai-gpt-4o".
func Slug(kind, name string) string {
	name = scalar.Keyword(name)
	if name == "" || IsDigest(name) {
		return name
	}
	slug := name
	if kind == "model" || kind == "runtime" {
		slug = joinModelID(name)
	}
	if len(slug) < 2 || !plainWords(slug) || !onlyModelDots(slug) {
		return digested(kind, name)
	}
	return slug
}

const digestDigits = 24

func digested(kind, name string) string {
	return kind + "-" + string(contracts.Sum([]byte("evolve/" + kind + "/v1\n" + name))[:digestDigits])
}

// IsDigest reports whether a stored name is a digest, in place of the words.
func IsDigest(name string) bool {
	kind, digits, _ := strings.Cut(name, "-")
	return len(digits) == digestDigits && strings.Trim(digits, "0123456789abcdef") == "" &&
		strings.Trim(kind, "abcdefghijklmnopqrstuvwxyz_") == "" && schemas.Plain(name)
}

// privateNumber matches an IP address, however its parts are joined, and an account's number.
var privateNumber = lazy.Regexp(`(^|\D)\d{1,3}((\.\d{1,3}){3}|(-\d{1,3}){3}|(_\d{1,3}){3})($|\D)|\d{12}`)

func plainWords(name string) bool {
	if !schemas.Plain(name) {
		return false
	}
	digits, joints := 0, 0
	for i := range len(name) {
		if isDigit(name[i]) {
			digits++
		} else if i > 0 && isDigit(name[i-1]) {
			joints++
		}
	}
	return digits < 12 && joints < 3 || !privateNumber().MatchString(name) // most names need no search
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// domains give a host's name away whatever follows them, as in acme.com-chat.
var domains = strings.Fields(`com net org edu gov corp lan intranet localdomain svc`)

// endings are what else hosts' and files' names commonly end in, beside any two letters.
var endings = strings.Fields(`
	mil int info biz app dev cloud tech site online xyz link host run pro aws azure goog
	local localhost internal intra home private cluster consul arpa onion example test invalid
	pdf doc docx xls xlsx ppt pptx odt rtf txt csv tsv json jsonl yaml yml toml xml html htm ini cfg conf env log sql
	png jpg jpeg gif svg mp3 mp4 wav mov zip tar tgz bin exe key pem crt eml msg bak ipynb tsx jsx java cpp gguf parquet sqlite`)

// lastLabel matches the end of a host's name, with or without a port.
var lastLabel = lazy.Regexp(`^([A-Z]?[a-z]+|[A-Z]+)([-_]\d{2,5})?$`)

// hostOrFile tells llm.acme.com and contract.pdf from a test's name with dots in
// it, such as evals.test_dates or org.acme.DatesTest.parses.
func hostOrFile(name string) bool {
	if !strings.Contains(name, ".") {
		return false
	}
	labels := strings.Split(strings.TrimRight(name, "."), ".")
	for _, label := range labels[1:] {
		label = strings.ToLower(label)
		word := label[:strings.IndexAny(label+"-", "-_")]
		country := len(word) == 2 && !strings.ContainsAny(word, "0123456789")
		portAtMost := strings.Trim(label[len(word):], "-_0123456789") == "" && word != "test" || label == word
		if slices.Contains(domains, word) || portAtMost && (country || slices.Contains(endings, word)) {
			return true
		}
	}
	oneCase := name == strings.ToLower(name) || name == strings.ToUpper(name)
	return len(labels) > 2 && oneCase && !strings.Contains(name, "_") && lastLabel().MatchString(labels[len(labels)-1])
}

// CaseID returns the id of a case that has no name, and is known by this.
func (f Fingerprint) CaseID() string { return "case-" + hex.EncodeToString(f[:digestDigits/2]) }
