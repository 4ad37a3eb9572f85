package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"sync"

	"evolve/internal/text/terminal"
)

// stdin is standard input whose reads end when the command is interrupted. A
// read of a terminal or pipe cannot be cancelled, so a goroutine does the waiting.
type stdin struct {
	file   *os.File
	reader func() io.Reader
}

func interruptible(ctx context.Context, file *os.File) stdin {
	return stdin{file, sync.OnceValue(func() io.Reader {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return file
		}
		r, w := io.Pipe()
		context.AfterFunc(ctx, func() { w.CloseWithError(context.Canceled) })
		go func() {
			_, err := io.Copy(w, file)
			w.CloseWithError(err)
		}()
		return bufio.NewReaderSize(r, 64<<10)
	})}
}

func (s stdin) Read(p []byte) (int, error) { return s.reader().Read(p) }

// Interactive reports whether Stdin is a person at a terminal.
func (e *Env) Interactive() bool {
	in, ok := e.Stdin.(stdin)
	return ok && terminal.Is(in.file)
}
