package daemon

import (
	"bytes"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"evolve/internal/daemon/load"
	"evolve/internal/dev/testenv"
)

var toReceipts = load.ReceiptsPath(run)

func limits(change func(*Limits)) Limits {
	l := DefaultLimits()
	change(&l)
	return l
}

func (s *served) awaitConnections(n int64) {
	s.t.Helper()
	s.client.CloseIdleConnections()
	eventually(s.t, "the connections are as expected", func() bool { return s.listener.open.Load() == n })
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// Clients stall at every stage, with far more sent and promised than the daemon
// may hold. Its patience outlasts the test, so timeouts play no part.
func TestStalledClientsDelayNobody(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Memory, l.Patience = 4<<20, time.Hour }))
	s.post(toReceipts, receiptLines(0, 3000)).want(http.StatusOK, "")
	unfinished := append([]byte(`{"a":"`), bytes.Repeat([]byte("x"), 900<<10)...)
	before := liveHeap()
	s.dial("GET /v1/log HTTP/1.1\r\nHost: evolve\r\n\r\n") // and never reads
	var sending sync.WaitGroup
	for range 50 {
		s.dial("")
		s.dial("POST /v1/runs HTTP/1.1\r\nHost: evo")
		s.begin("/v1/runs", 8<<20, []byte("{"))
		s.begin(toReceipts, 1<<30, []byte("{"))
		for _, c := range []rawClient{s.begin("/v1/runs", 8<<20, nil), s.begin(toReceipts, 1<<30, nil)} {
			sending.Go(func() { _, _ = c.Write(unfinished) }) // most are turned away
		}
		s.begin(toReceipts, 1<<30, bytes.Repeat([]byte("x\n"), 1000))
	}
	sending.Wait()
	if grown := liveHeap() - before; grown > 48<<20 {
		t.Errorf("clients that sent 90 MB are costing %d MB", grown>>20)
	}
	s.post(toReceipts, receiptLines(3000, 3001)).want(http.StatusOK, "")
	s.post(toReceipts, receiptLines(3001, 3500)).want(http.StatusOK, "").counts(499, 0, 0)
	s.get("/v1/validate").want(http.StatusOK, "")
	s.get("/v1/status").want(http.StatusOK, "")
	s.command() // nor do they hold the lock
}

func TestSlowClientsAreDropped(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.post(toReceipts, receiptLines(0, 3000)).want(http.StatusOK, "")
	s.stop()
	opts := options(s.root, "")
	opts.Limits.Patience = time.Second
	s = serve(t, opts)
	s.dial("")
	s.dial("GET /v1/heal")
	s.dial("GET /v1/log HTTP/1.1\r\nHost: evolve\r\n\r\n")
	s.dial("GET /v1/health HTTP/1.1\r\nHost: evolve\r\n\r\n").answer().want(http.StatusOK, "") // and then idles
	stream := s.begin(toReceipts, 1<<20, receiptLines(3000, 3002))
	trickle := s.begin("/v1/runs", 1000, nil)
	go func() {
		for _, err := trickle.Write([]byte(" ")); err == nil; _, err = trickle.Write([]byte(" ")) {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	trickle.answer().want(http.StatusRequestTimeout, "client-too-slow")
	stream.answer().want(http.StatusRequestTimeout, "client-too-slow").counts(2, 0, 0)
	s.awaitConnections(0)
}

func TestSteadyStreamOutlastsThePatience(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Patience = 2 * time.Second }))
	const n = 12
	stream := s.begin(toReceipts, len(receiptLines(0, n)), nil)
	for i := range n {
		time.Sleep(2 * batchTime)
		if i == n-1 {
			eventually(t, "receipts are stored before the body ends", func() bool { return s.stored() > 0 })
		}
		stream.say(string(receiptLines(i, i+1)))
	}
	stream.answer().want(http.StatusOK, "").counts(n, 0, 0)
}

func TestOversizedRequests(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Record, l.Stream = 2<<20, 3<<20 }))
	const tooLarge, code = http.StatusRequestEntityTooLarge, "input-too-large"
	s.begin("/v1/runs", 2<<20+1, nil).answer().want(tooLarge, code)
	s.begin(toReceipts, 3<<20+1, nil).answer().want(tooLarge, code)
	for _, path := range []string{"/v1/runs", toReceipts} {
		undeclared := "POST " + path + " HTTP/1.1\r\nHost: evolve\r\nTransfer-Encoding: chunked\r\n\r\n400000\r\n"
		s.dial(undeclared+strings.Repeat(" ", 4<<20)).answer().want(tooLarge, code)
	}
	s.post("/v1/runs", []byte("["+strings.Repeat("0,", mostValues)+"0]")).want(tooLarge, code)
	s.dial("GET /v1/health HTTP/1.1\r\nHost: evolve\r\nX: "+strings.Repeat("x", 2*mostHeader)+"\r\n\r\n").answer().want(http.StatusRequestHeaderFieldsTooLarge, "header-too-large")
	s.post(toReceipts, append([]byte(`{"a":"`+strings.Repeat("x", 1<<20)+"\"}\n"), receiptLines(0, 1)...)).want(tooLarge, code).counts(1, 0, 1)
}

func TestMalformedRequests(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.dial("\x16\x03\x01 hello\r\n\r\n").answer().want(http.StatusBadRequest, "request-unreadable")
	s.begin(toReceipts, -1, nil).answer().want(http.StatusBadRequest, "request-unreadable")
	s.dial("POST "+toReceipts+" HTTP/1.1\r\nHost: evolve\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n").answer().want(http.StatusBadRequest, "body-unreadable")
	for _, body := range []string{"{", "\x00\xff", strings.Repeat(`{"a":`, 10_000)} {
		s.post("/v1/runs", []byte(body)).want(http.StatusBadRequest, "invalid-json")
		s.post(toReceipts, []byte(body)).want(http.StatusBadRequest, "invalid-json")
	}
	if a := s.post(toReceipts, bytes.Repeat([]byte("x\n"), 50_000)).counts(0, 0, 50_000); len(a.text) > 1<<20 {
		t.Errorf("the reply has %d bytes", len(a.text))
	}
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusOK, "")
}

func TestVanishingClients(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.awaitConnections(0)
	goroutines := runtime.NumGoroutine()
	const clients = 50
	for n := 0; n < 3*clients; n += 3 {
		whole, two := receiptLines(n, n+1), receiptLines(n+1, n+3)
		s.begin(toReceipts, len(whole), whole).Close()
		s.begin(toReceipts, 1<<20, two[:len(two)-100]).Close()
		s.begin("/v1/runs", 1000, []byte("{")).Close()
		s.dial("GET /v1/log HTTP/1.1\r\nHost: evolve\r\n\r\n").Close()
	}
	s.get("/v1/health").want(http.StatusOK, "") // so all before it have been let in
	s.awaitConnections(0)
	if got := s.stored(); got != 2*clients {
		t.Errorf("%d receipts are stored, and %d arrived whole", got, 2*clients)
	}
	eventually(t, "their goroutines end", func() bool { return runtime.NumGoroutine() <= goroutines })
	if text := s.log(); strings.Contains(text, "level=ERROR") {
		t.Errorf("a client's leaving was logged as the daemon's failure:\n%s", text)
	}
}

func TestTooManyConnections(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Connections = 2 }))
	s.awaitConnections(0)
	first, second := s.dial(""), s.dial("")
	third := s.dial("")
	if text, _ := io.ReadAll(third); !bytes.Contains(text, []byte("Retry-After: 1\r\n")) || !bytes.HasPrefix(text, []byte("HTTP/1.1 503")) {
		t.Errorf("the third got %q", text)
	}
	first.say("GET /v1/health HTTP/1.1\r\nHost: evolve\r\n\r\n").answer().want(http.StatusOK, "")
	second.Close()
	s.awaitConnections(1)
	s.get("/v1/health").want(http.StatusOK, "")
}

func TestLargeBodiesWaitForMemory(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	padded := append(bytes.Repeat([]byte(" "), 2*allowance), load.Contract("run-padded")...)
	testenv.Check(t, s.memory.Acquire(t.Context(), s.opts.Limits.Memory))
	a := s.post("/v1/runs", padded)
	s.memory.Release(s.opts.Limits.Memory)
	a.want(http.StatusServiceUnavailable, busy)
	if a.header.Get("Retry-After") == "" {
		t.Errorf("no hint in %v", a.header)
	}
	s.post("/v1/runs", padded).want(http.StatusOK, "")
}

// Wide records take their turn at being parsed. Here that turn never comes, as if
// those before them took for ever.
func TestWideRecordsDelayNoSmallRequest(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	wide := []byte(`{"candidate_id":"candidate-a","catalog":{"schema_version":1,"tests":[` + strings.Repeat("{},", 45_000) + `{}]}}`)
	testenv.Check(t, s.checking.Acquire(t.Context(), mostChecking))
	var waiting []rawClient
	for range 16 {
		waiting = append(waiting, s.begin("/v1/runs/"+run+"/plans", len(wide), wide))
	}
	s.post(toReceipts, receiptLines(0, 1)).want(http.StatusOK, "")
	s.post("/v1/runs", load.Contract("run-other")).want(http.StatusOK, "")
	s.get("/v1/status").want(http.StatusOK, "")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	s.checking.Release(mostChecking)
	for _, c := range waiting {
		c.answer().want(http.StatusUnprocessableEntity, "schema-value")
	}
	runtime.ReadMemStats(&after)
	if times := (after.TotalAlloc - before.TotalAlloc) / uint64(16*len(wide)); times > 100 {
		t.Errorf("refusing them allocated %d times their size", times)
	}
}
