package words

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evolve/contracts/fault"
	"evolve/internal/evals"
	"evolve/internal/files"
	"evolve/internal/files/stream"
)

const (
	largestSuite    = 16 << 20 // bytes
	longestSpelling = 4 << 10  // bytes of a list or an object that may be one check
	deepestSpelling = 10       // a check lies 4 deep in its suite, and may have parts
)

// AddSuite takes all that a JSON file could mean as the name of a case or of a check, so it serves
// suites of any shape: every text, and the words that the lab makes for an object or a list.
func (b Book) AddSuite(path string) error {
	text, err := files.ReadFile(path, largestSuite)
	if err != nil {
		return err
	}
	b.addCheck(Opens)
	b.addCheck(LeavesUnopened)
	tokens := jsontext.NewDecoder(bytes.NewReader(text), stream.Lenient)
	for err == nil {
		_, err = b.addValue(tokens)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	line := 1 + bytes.Count(text[:tokens.InputOffset()], []byte("\n"))
	return fault.Refuse("invalid-json", "is not a suite in JSON").At(path, line).WithHint("give an evals.json, or give results with --results")
}

// addValue takes the next value, and returns it as it is spelled for a judge.
func (b Book) addValue(tokens *jsontext.Decoder) (string, error) {
	token, err := tokens.ReadToken()
	if err != nil {
		return "", err
	}
	switch token.Kind() {
	case '{':
		return b.addObject(tokens)
	case '[':
		return b.addList(tokens)
	case 'n':
		return "", nil
	case '"':
		b.addText(token.String())
	}
	return token.String(), nil
}

func (b Book) addText(text string) {
	b.addCheck(text)
	if id := evals.CaseID(text); evals.IsDigest(id) && b[id] == "" {
		b[id] = text
	}
}

func (b Book) addList(tokens *jsontext.Decoder) (string, error) {
	var items spelling
	for tokens.PeekKind() != ']' {
		item, err := b.addValue(tokens)
		if err != nil {
			return "", err
		}
		items.add(item)
	}
	if _, err := tokens.ReadToken(); err != nil || tokens.StackDepth() > deepestSpelling {
		return "", err
	}
	return b.addSpelling("[", &items, "]"), nil
}

func (b Book) addObject(tokens *jsontext.Decoder) (string, error) {
	var members spelling
	values := fields{}
	for tokens.PeekKind() != '}' {
		key, err := b.addValue(tokens)
		if err != nil {
			return "", err
		}
		value, err := b.addValue(tokens)
		if err != nil {
			return "", err
		}
		members.add(key + ": " + value)
		key = strings.ToLower(key)
		values[key] = cmp.Or(values[key], value)
	}
	if _, err := tokens.ReadToken(); err != nil || tokens.StackDepth() > deepestSpelling {
		return "", err
	}
	if exact, known := ReadExact(values.text); known {
		b.addCheck(exact.Words())
	}
	b.addSpelling("", &members, "") // among checks, an object has no braces
	return b.addSpelling("{", &members, "}"), nil
}

// fields are an object's values, by their keys in lower case.
type fields map[string]string

func (f fields) text(keys ...string) string {
	for _, key := range keys {
		if strings.TrimSpace(f[key]) != "" {
			return f[key]
		}
	}
	return ""
}

// A spelling is the parts of a list or an object, until they are too long for a check.
type spelling struct {
	strings.Builder
	parts int
}

func (s *spelling) tooLong() bool { return s.Len() > longestSpelling }

func (s *spelling) add(part string) {
	if s.tooLong() {
		return
	}
	if s.parts > 0 {
		s.WriteString("; ")
	}
	s.parts++
	s.WriteString(part[:min(len(part), longestSpelling+1)])
}

// addSpelling returns the parts in their brackets, and takes that as a check unless it is cut short.
func (b Book) addSpelling(open string, s *spelling, end string) string {
	text := open + s.String() + end
	if !s.tooLong() {
		b.addCheck(text)
	}
	return text
}
