package agents

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// A Call is one use of a tool by the agent. What the tool answered is not kept:
// it may be long, and may quote the skill.
type Call struct {
	Tool   string `json:"tool"`
	Input  string `json:"input"`
	Failed bool   `json:"failed"`               // it ended in an error, or was denied
	Opens  bool   `json:"opens_skill,omitzero"` // it does nothing but open the skill
}

// shellTool is the Tool of a shell command, in either harness.
const shellTool = "shell"

func (t Task) shellCall(command string) Call {
	doesMore := strings.ContainsAny(command, ";&|>`\n") || strings.Contains(command, "$(")
	return Call{Tool: shellTool, Input: command, Opens: t.readsSkill(command) && !doesMore}
}

// spellInput writes a tool's input as text. An object takes a line for each member,
// the shortest first, so that a cut loses the end of a file's content and not its path.
func spellInput(input jsontext.Value) string {
	var members map[string]jsontext.Value
	if json.Unmarshal(input, &members, stream.Lenient) != nil {
		return spellValue(input)
	}
	var lines []string
	for name, value := range members {
		lines = append(lines, name+": "+spellValue(value))
	}
	slices.SortFunc(lines, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	return strings.Join(lines, "\n")
}

// spellValue leaves no string escaped, since a credential must stand as it is to be blanked.
func spellValue(value jsontext.Value) string {
	var words []string
	decoder := jsontext.NewDecoder(bytes.NewReader(value), stream.Lenient)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return strings.Join(words, " ")
		}
		word := token.String()
		if within, read := decoder.StackIndex(decoder.StackDepth()); within == '{' && read%2 == 1 {
			word += ":"
		}
		words = append(words, word)
	}
}

// tidyCalls blanks credentials, and shortens the paths of the run's own folders.
func (h *Harness) tidyCalls(calls []Call, f Folder) {
	short := strings.NewReplacer(f.Work, ".", f.Home, "~", f.Tmp, "$TMPDIR")
	for i, call := range calls {
		calls[i].Tool, calls[i].Input = h.Blank(call.Tool), h.Blank(short.Replace(call.Input))
	}
}

// A callLog gathers the calls in a stream of events, which tell of each more than once.
type callLog struct {
	calls []Call
	byID  map[string]int
}

// newCallLog starts with an empty list. Nil would mean that the harness does not say.
func newCallLog() *callLog { return &callLog{calls: []Call{}, byID: map[string]int{}} }

// put adds a call, or replaces what was known of it.
func (l *callLog) put(id string, call Call) {
	if at, known := l.byID[id]; known {
		l.calls[at] = call
		return
	}
	l.byID[id] = len(l.calls)
	l.calls = append(l.calls, call)
}

func (l *callLog) fail(id string) {
	if at, known := l.byID[id]; known {
		l.calls[at].Failed = true
	}
}
