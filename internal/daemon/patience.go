package daemon

import (
	"context"
	"sync"
	"time"
)

// A patience hands out the contexts that bound a call's waits. Waits that begin
// together share one, since a timer for each would take a twentieth of a small request.
type patience struct {
	working context.Context
	length  time.Duration

	mutex   sync.Mutex
	current context.Context
	began   time.Time
}

// begin returns a context that ends with working, or once a wait that begins now has
// lasted for length, to within a hundredth.
func (p *patience) begin() context.Context {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if time.Since(p.began) > p.length/100 {
		ctx, cancel := context.WithCancel(p.working)
		time.AfterFunc(p.length, cancel)
		p.current, p.began = ctx, time.Now()
	}
	return p.current
}
