package terminal

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"evolve/internal/text/plain"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// quietFor is how long work may take before it is worth a progress bar.
const quietFor = 400 * time.Millisecond

// Progress is a bar. It appears only on a terminal, and only once the
// work has proved slow. Its methods are safe for concurrent use.
type Progress struct {
	done  atomic.Int64
	stop  chan struct{}
	drawn sync.WaitGroup
}

// StartProgress starts a bar on w for total units of work; 0 means unknown. Call Stop.
func StartProgress(w io.Writer, label string, total int64) *Progress {
	p := &Progress{stop: make(chan struct{})}
	if Is(w) {
		p.drawn.Go(func() { p.draw(w, plain.Safe(label), total) })
	}
	return p
}

func (p *Progress) draw(w io.Writer, label string, total int64) {
	select {
	case <-p.stop:
		return
	case <-time.After(quietFor):
	}
	screen := mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
	defer screen.Wait()
	var style mpb.BarFillerBuilder = mpb.BarStyle()
	amount := decor.Percentage()
	if total == 0 {
		style, amount = mpb.SpinnerStyle().PositionLeft(), decor.Elapsed(decor.ET_STYLE_GO)
	}
	bar := screen.New(total, style, mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name(label+" ")), mpb.AppendDecorators(amount))
	defer bar.Abort(true)
	for tick := time.Tick(100 * time.Millisecond); ; {
		bar.SetCurrent(p.done.Load())
		select {
		case <-p.stop:
			return
		case <-tick:
		}
	}
}

// Add notes n more units of work done.
func (p *Progress) Add(n int64) { p.done.Add(n) }

// Write counts bytes as work, so that a Progress can be teed into.
func (p *Progress) Write(b []byte) (int, error) {
	p.Add(int64(len(b)))
	return len(b), nil
}

// Stop removes the bar. Call it once.
func (p *Progress) Stop() {
	close(p.stop)
	p.drawn.Wait()
}
