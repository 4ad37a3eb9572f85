package cli

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/text/plain"
)

// Usage returns the refusal for a command line that makes no sense.
func Usage(format string, args ...any) *fault.Error { return fault.Refuse("usage", format, args...) }

// plainUsage rewords cobra's complaints about groups of flags.
func plainUsage(message string) string {
	flags := func(list, last string) string {
		names := strings.Fields(list)
		return "--" + strings.Join(names[:len(names)-1], ", --") + " " + last + " --" + names[len(names)-1]
	}
	if m := regexp.MustCompile(`^at least one of the flags in the group \[(\S+ .+)\] is required$`).FindStringSubmatch(message); m != nil {
		return flags(m[1], "or") + " is needed"
	}
	if m := regexp.MustCompile(`^if any flags in the group .*; \[(\S+ .+)\] were all set$`).FindStringSubmatch(message); m != nil {
		return flags(m[1], "and") + " cannot be used together"
	}
	return message
}

// Shown returns f as it may be shown, without the words that look like credentials.
func Shown(f *fault.Error) fault.Wire {
	w := f.Wire()
	w.Message, w.Hint, w.File = plain.Redact(w.Message), plain.Redact(w.Hint), plain.Redact(w.File)
	return w
}

// PrintError writes f to Stderr, as JSON under --json.
func (e *Env) PrintError(program string, f *fault.Error) {
	w := Shown(f)
	if e.JSON {
		_ = files.WriteJSON(e.Stderr, struct { // there is nowhere left to report a failure
			fault.Wire
			Notes []string `json:"notes,omitempty"`
		}{w, e.held.take()})
		return
	}
	fmt.Fprintf(e.Stderr, "%s: %s [%s]\n", program, plain.SafeLines(w.Message), w.Code)
	if w.Hint != "" {
		fmt.Fprintf(e.Stderr, "%s: hint: %s\n", program, plain.SafeLines(w.Hint))
	}
}

// Notef writes one line of diagnostics to Stderr. Under --json it waits for the
// command to end, so that after a failure Stderr holds one JSON value and no more.
func (e *Env) Notef(format string, args ...any) {
	note := plain.Redact(fmt.Sprintf(format, args...))
	if e.JSON && e.held != nil {
		e.held.add(note)
	} else {
		e.printNotes(note)
	}
}

func (e *Env) printNotes(notes ...string) {
	for _, note := range notes {
		fmt.Fprintf(e.Stderr, "note: %s\n", plain.Safe(note))
	}
}

type heldNotes struct {
	mu    sync.Mutex
	notes []string
}

func (h *heldNotes) add(note string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.notes = append(h.notes, note)
}

func (h *heldNotes) take() (notes []string) {
	if h == nil {
		return nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	notes, h.notes = h.notes, nil
	return notes
}
