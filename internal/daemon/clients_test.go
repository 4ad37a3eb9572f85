package daemon

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"evolve/internal/dev/testenv"

	"github.com/go-json-experiment/json/jsontext"
)

// These are the ways in which ordinary HTTP clients differ.

func TestAnyHostWillDo(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	for _, host := range []string{"localhost", "%2Ftmp%2Fevolve.sock", "/tmp/evolve.sock", "2f746d70:0", "unix:socket"} {
		s.dial("GET /v1/health HTTP/1.1\r\nHost: "+host+"\r\n\r\n").answer().want(http.StatusOK, "")
	}
}

func TestHeaderTypedByHandIsToldOfItsLineEnds(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Patience = 2 * time.Second }))
	reply, err := io.ReadAll(s.dial("GET /v1/health HTTP/1.1\nHost: evolve\n\n"))
	testenv.Check(t, err)
	if !bytes.HasPrefix(reply, []byte("HTTP/1.1 4")) || !bytes.Contains(reply, []byte(`each line with \\r\\n`)) {
		t.Errorf("got %q", reply)
	}
}

func TestHTTP10GetsTheLogWithoutChunks(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.post(toReceipts, receiptLines(0, 500)).want(http.StatusOK, "")
	reply, err := io.ReadAll(s.dial("GET /v1/log HTTP/1.0\r\n\r\n"))
	testenv.Check(t, err)
	header, text, _ := strings.Cut(string(reply), "\r\n\r\n")
	if !strings.HasPrefix(header, "HTTP/1.0 200") || !jsontext.Value(text).IsValid() || text != s.get("/v1/log").text {
		t.Errorf("got %.300q", reply)
	}
}

func TestClientThatAsksLeaveToSend(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	ask := func(length int) rawClient {
		return s.dial(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: evolve\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", toReceipts, length))
	}
	ask(2<<30).answer().want(http.StatusRequestEntityTooLarge, "input-too-large")

	body := receiptLines(0, 2)
	client := ask(len(body))
	client.answer().want(http.StatusContinue, "")
	client.say(string(body)).answer().want(http.StatusOK, "").counts(2, 0, 0)
}

// Python's http.client, for one, reads nothing until it has sent everything.
func TestRefusedClientCanFinishSending(t *testing.T) {
	s := serveRun(t, limits(func(l *Limits) { l.Record = 1 << 20 }))
	body := bytes.Repeat([]byte(" "), 1<<20+1)
	client := s.begin("/v1/runs", len(body), nil)
	_, err := client.Write(body)
	testenv.Check(t, err)
	client.answer().want(http.StatusRequestEntityTooLarge, "input-too-large")
}

func TestUnreadBodyIsNoRequest(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	const inner = "GET /v1/runs/run-other/status HTTP/1.1\r\nHost: evolve\r\n\r\n"
	client := s.begin("/v1/nothing", len(inner), []byte(inner)).say("GET /v1/health HTTP/1.1\r\nHost: evolve\r\n\r\n")
	client.answer().want(http.StatusNotFound, "route-not-found")
	client.answer().want(http.StatusOK, "")
}

// The server gives up on a long body only after the reply, which is too late to tell the client.
func TestRefusalOfChunksSaysThatTheConnectionEnds(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	client := s.dial("POST /v1/nothing HTTP/1.1\r\nHost: evolve\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n")
	reply, err := http.ReadResponse(bufio.NewReader(client), nil)
	testenv.Check(t, err)
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusNotFound || !reply.Close {
		t.Errorf("got %s, with the header %v", reply.Status, reply.Header)
	}
}

func TestANameCannotLeadToAnotherRun(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.get("/v1/runs/run-other%2F..%2F"+run+"/status").want(http.StatusNotFound, "run-not-found")
	s.get("/v1/runs/%72"+strings.TrimPrefix(run, "r")+"/status").want(http.StatusOK, "")
}

func TestPathsThatAreNoRoute(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	for _, path := range []string{"/", "/v1", "/v1/health/", "/v1/runs/", "/v1/runs/" + run, "/v1/runs/" + run + "/status/more", "/v2/health"} {
		s.get(path).want(http.StatusNotFound, "route-not-found")
	}
}
