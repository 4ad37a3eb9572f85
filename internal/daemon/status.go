package daemon

import (
	"net/http"
	"strings"

	"github.com/valyala/fasthttp"

	"evolve/contracts/fault"
)

// setStatus gives a reply the HTTP status of a failure, and the header that goes with it.
func setStatus(reply *fasthttp.Response, f *fault.Error) {
	reply.SetStatusCode(statusOf(f))
	if f.Code == busy {
		reply.Header.Set("Retry-After", "1")
	}
}

func statusOf(f *fault.Error) int {
	switch {
	case f.Code == busy:
		return http.StatusServiceUnavailable
	case f.Exit != fault.Refused:
		return http.StatusInternalServerError
	case strings.HasSuffix(f.Code, "-not-found"):
		return http.StatusNotFound
	}
	switch f.Code {
	case "usage", "invalid-json", "duplicate-key", "no-receipts", "body-unreadable", "request-unreadable":
		return http.StatusBadRequest
	case "method-not-allowed":
		return http.StatusMethodNotAllowed
	case "client-too-slow":
		return http.StatusRequestTimeout
	case "duplicate-evidence", "duplicate-candidate", "duplicate-phase", "duplicate-result", "duplicate-trial",
		"run-exists", "plan-final", "found-worse", "old-rules", "decision-final", "trial-resolved", "duplicate-marks", "panel-waiting":
		return http.StatusConflict
	case "input-too-large":
		return http.StatusRequestEntityTooLarge
	case "header-too-large":
		return http.StatusRequestHeaderFieldsTooLarge
	}
	return http.StatusUnprocessableEntity
}

const busy = "busy"

func errBusy(lacking string) *fault.Error {
	return fault.New(fault.System, busy, "the daemon cannot take this now, for want of %s", lacking).
		WithHint("send it again in a second; what is on record already is never added twice")
}

func errTooLarge(limit int64, unit string) *fault.Error {
	return fault.Refuse("input-too-large", "the body is larger than the limit of %d %s", limit, unit).
		WithHint("send it in parts, or give it to the command line as a file")
}

func errTooSlow() *fault.Error {
	return fault.Refuse("client-too-slow", "the request stopped arriving").
		WithHint("send it again; what is on record already is never added twice")
}
