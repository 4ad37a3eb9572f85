package ledger

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"evolve/contracts/fault"
)

// endless stands in for a head that is not known. A scan to it always ends in a
// Damage, which says how far the entries chain.
var endless = Head{Size: math.MaxInt64}

// OpenDamaged is Open for a rescue, and its Reader is only for scans. It reads past
// line ends that were converted to CRLF. If the head file is lost, a scan to its
// Head ends in a Damage whose LastGood is the last entry that chains.
func OpenDamaged(ctx context.Context, dir FS) (*Reader, error) {
	r, err := Open(ctx, dir)
	if damage, ok := errors.AsType[*Damage](err); !ok || damage.Entry != 0 {
		return r, err
	}
	r = &Reader{dir: dir}
	err = r.openLog(os.O_RDONLY, unconvertedHead(dir))
	if errors.Is(err, ErrNoLedger) {
		err = brokenChain(1, 0, "%s is missing too", LogFile)
	}
	if err != nil {
		return nil, err
	}
	r.converted = fault.Is(r.checkLineEnds(), lineEndsChanged)
	return r, nil
}

const lineEndsChanged = "line-ends-changed"

func errConverted(name string) error {
	return Broken(lineEndsChanged, 0, 0, "the line ends of %s were changed to CRLF, as git does under core.autocrlf", name).
		WithHint(WayFromCRLF)
}

// checkLineEnds looks at the first line, which is short.
func (r *Reader) checkLineEnds() error {
	var start [512]byte
	n, err := r.log.ReadAt(start[:], 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	line, _, whole := bytes.Cut(start[:n], []byte("\n"))
	if whole && bytes.HasSuffix(line, []byte("}\r")) {
		return errConverted(LogFile)
	}
	return nil
}

// unconverted reads f as if it had no carriage returns, from an offset counted
// without them. No sound line holds one, since JSON escapes them.
func unconverted(f io.ReaderAt, offset int64) io.Reader {
	returns := runes.Predicate(func(r rune) bool { return r == '\r' })
	text := transform.NewReader(io.NewSectionReader(f, 0, math.MaxInt64), runes.Remove(returns))
	_, _ = io.CopyN(io.Discard, text, offset) // the next read fails in the same way
	return text
}

// unconvertedHead returns endless unless both slots can be read without their
// carriage returns.
func unconvertedHead(dir FS) Head {
	f, err := dir.OpenFile(HeadFile, os.O_RDONLY)
	if err != nil {
		return endless
	}
	defer f.Close()
	slots, _ := io.ReadAll(io.LimitReader(unconverted(f, 0), 2*slotSize)) // a slot that is cut short does not parse
	head, err := readHead(bytes.NewReader(slots))
	if err != nil || head.torn {
		return endless
	}
	return head.Head
}
