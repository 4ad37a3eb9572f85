package transcripts

import (
	"bytes"
	"slices"

	"evolve/internal/text/lazy"

	"github.com/go-json-experiment/json/jsontext"
)

// Codex has no tool for skills: the agent reads <dir>/SKILL.md. To search for
// such files, or to patch one, is not to use it.
var (
	skillFile = lazy.Regexp(`([A-Za-z0-9][\w.-]*)[/\\]+SKILL\.md`)
	readsFile = lazy.Regexp(`(\\n|\b)(cat|sed|head|tail|less|nl|bat|awk|Get-Content|file_path)\b`)
	exitCode  = lazy.Regexp(`(?:Process exited with code|Exit code:|exit_code\\?":) *(-?\d+)`)
)

// longestCommand is how much of a command is searched for skills.
const longestCommand = 64 << 10

// A skillRead is the skills whose SKILL.md a call's arguments read.
type skillRead []string

func (s *skillRead) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if !bytes.Contains(value, []byte("SKILL.md")) || bytes.Contains(value, []byte("*** Begin Patch")) {
		return err
	}
	command := value[:min(len(value), longestCommand)]
	if readsFile().Match(command) {
		for _, match := range skillFile().FindAllSubmatch(command, mostNames) {
			note((*[]string)(s), bare(string(match[1])))
		}
	}
	return err
}

// A toolOutput is how a call ended, as far as the text of its output says.
type toolOutput struct{ known, failed, running bool }

// failures are how the output of a call starts that did not get as far as an exit code.
var failures = []string{`"apply_patch verification failed`, `"exec_command failed`, `"Script failed`}

func (o *toolOutput) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	// The code stands in a header, or in metadata at the end. What lies between is the command's own.
	frame, rest, _ := bytes.Cut(value[:min(len(value), 400)], []byte("Output:"))
	if bytes.Contains(frame, []byte("Script completed")) && bytes.HasPrefix(rest, []byte(`\nChunk ID`)) { // a command that a script ran
		frame, _, _ = bytes.Cut(rest, []byte("Output:"))
	}
	if bytes.HasPrefix(value, []byte(`"{`)) {
		_, frame, _ = bytes.Cut(value[max(0, len(value)-200):], []byte(`metadata\"`))
	}
	if code := exitCode().FindSubmatch(frame); code != nil {
		o.known, o.failed = true, string(code[1]) != "0"
	} else if slices.ContainsFunc(failures, func(sign string) bool { return bytes.Contains(frame, []byte(sign)) }) {
		o.known, o.failed = true, true
	}
	o.running = bytes.Contains(frame, []byte("Process running"))
	return err
}
