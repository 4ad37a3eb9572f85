package transcripts

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"evolve/contracts/fault"
	"evolve/internal/files"
	"evolve/internal/files/stream"
)

// Options say what to look for.
type Options struct {
	Skill string // whose use is to be followed; may be ""

	// Progress, if not nil, is told the bytes there are to read, and returns
	// what to tell of each part. That is called from several goroutines.
	Progress func(total int64) func(bytes int64)
}

// maxReaders bounds the memory that long lines can take.
const maxReaders = 4

// Read reads the transcripts among files and folders, in lexical order. Finding
// none is an error, as is a file named on its own that is not one.
func Read(ctx context.Context, paths []string, opt Options) ([]Transcript, error) {
	files, total, err := find(ctx, paths)
	if err != nil {
		return nil, err
	}
	var progress func(int64)
	if opt.Progress != nil {
		progress = opt.Progress(total)
	}
	found := make([]Transcript, len(files))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxReaders))
	for i, file := range files {
		group.Go(func() (err error) {
			found[i], err = readFile(ctx, file, opt.Skill, progress)
			if err == nil && found[i].Agent == "" && slices.Contains(paths, file.Path) {
				return notTranscript(file.Path, "is not a transcript")
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	found = slices.DeleteFunc(found, func(t Transcript) bool { return t.Agent == "" })
	if len(found) == 0 {
		return nil, notTranscript(strings.Join(paths, ", "), "holds no transcript")
	}
	return found, nil
}

func notTranscript(path, problem string) error {
	return fault.Refuse("no-transcripts", "%s of Claude Code or Codex with a message in it, one JSON value a line", problem).At(path, 0).
		WithHint("Claude Code keeps them in ~/.claude/projects, and Codex in ~/.codex/sessions; eval results go to --results")
}

func find(ctx context.Context, paths []string) (files []stream.File, total int64, err error) {
	for _, path := range paths {
		found := []stream.File{{Path: path}}
		if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
			found, err = stream.Walk(ctx, path, func(name string) bool { return strings.HasSuffix(strings.TrimSuffix(name, ".zst"), ".jsonl") })
		} else if statErr == nil {
			found[0].Size = info.Size()
		}
		if err != nil {
			return nil, 0, err
		}
		files = append(files, found...)
	}
	for _, file := range files {
		total += file.Size
	}
	return files, total, nil
}

// A compressed transcript may unpack to this many times its size, and stream.MaxValue more.
const maxExpansion = 200

var buffers = sync.Pool{New: func() any { return new([256 << 10]byte) }}

func readFile(ctx context.Context, file stream.File, skill string, progress func(int64)) (Transcript, error) {
	f, err := files.Open(file.Path)
	if err != nil {
		return Transcript{}, err
	}
	defer f.Close()
	raw := bufio.NewReaderSize(stream.Watch(ctx, f, progress), 32<<10)
	if magic, _ := raw.Peek(4); string(magic) != stream.ZstdMagic {
		return read(files.NewReader(raw), file.Path, skill)
	}
	z, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(stream.MaxValue))
	if err != nil {
		return Transcript{}, err
	}
	defer z.Close()
	left := file.Size*maxExpansion + stream.MaxValue
	return read(stream.ReaderFunc(func(p []byte) (int, error) {
		n, err := z.Read(p)
		left -= int64(n)
		if left < 0 {
			return 0, fault.Refuse("input-too-large", "unpacks to more than the limit of %d times its size", maxExpansion).At(file.Path, 0)
		}
		if err != nil && !errors.Is(err, io.EOF) && ctx.Err() == nil {
			err = fault.Refuse("invalid-transcript", "cannot be unpacked: %w", err).At(file.Path, 0)
		}
		return n, err
	}), file.Path, skill)
}

// A line is a line of either agent's.
type line struct {
	Type stream.Text `json:"type"`
	Time stream.Text `json:"timestamp"`
	claudeLine
	Payload *codexPayload `json:"payload"`
}

// filling returns r, made to fill each buffer that it is given. A Scanner searches
// its line again after every read, so short reads make a long line quadratic.
func filling(r io.Reader) io.Reader {
	return stream.ReaderFunc(func(p []byte) (n int, err error) {
		for n < len(p) && err == nil {
			var more int
			more, err = r.Read(p[n:])
			n += more
		}
		return n, err
	})
}

const leaveOut = "move this file out of the folder, or name the others"

// giveUpAfter is how many lines without a message show a file to be no transcript.
const giveUpAfter = 1000

// read reads one transcript. Its Agent is "" if text is none. A line that cannot
// be read, as the last often is while the agent runs, is counted and passed over.
func read(text io.Reader, path, skill string) (Transcript, error) {
	r := reader{
		skill: skill, calls: map[stream.Text]call{},
		usage: map[stream.Text]usage{}, settled: map[stream.Text]bool{},
	}
	buffer := buffers.Get().(*[256 << 10]byte)
	defer buffers.Put(buffer)
	lines := bufio.NewScanner(filling(text))
	lines.Buffer(buffer[:], stream.MaxValue)
	var l line
	number := 1
	for ; (r.Agent != "" || number <= giveUpAfter) && lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		r.Lines++
		l, r.raw = line{}, lines.Bytes()
		switch err := stream.Unmarshal(lines.Bytes(), &l); {
		case stream.TooWide(err):
			return Transcript{}, stream.Misshapen(err).At(path, number).WithHint(leaveOut)
		case stream.TooDeep(err):
			return Transcript{}, fault.Refuse("invalid-json", "%s", stream.TooDeepMessage).At(path, number)
		case err != nil:
			r.Unreadable++
		case l.Payload != nil && r.Agent != ClaudeCode:
			r.codex(&l)
		case r.Agent != Codex:
			r.claude(&l)
		}
		r.end = max(r.end, string(l.Time))
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return Transcript{}, stream.TooLarge("line").At(path, number).WithHint(leaveOut)
	}
	for _, c := range r.calls { // cut off before the answer
		note(&r.Skills, c.skill)
	}
	r.File = path
	return r.Transcript, lines.Err()
}
