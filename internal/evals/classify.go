package evals

import (
	"cmp"
	"slices"
	"strings"

	"evolve/internal/evals/scalar"
	"evolve/trials"
)

// classes lists the error classes that a source can give. A record holds an index into it.
var classes = []trials.ErrorClass{
	"", trials.Timeout, trials.Crash, trials.Skipped, trials.Ungraded,
	trials.RateLimit, trials.Auth, trials.Setup, trials.Outage, trials.Cancelled,
}

// Trouble is what a tool reports of a run that went wrong. Give every field that
// the tool has: the structured ones outrank the message.
type Trouble struct {
	Kind    string // the error's type or code, such as "ApiRateLimitError" or "max_output_tokens"
	Status  int    // the HTTP status with which the model's API, or the judge's, answered
	Stop    string // why the model or the agent stopped, such as "refusal" or "prompt_too_long"
	Message string

	Judge      bool // it was the grader that failed, and not the agent
	NotStarted bool // the tool's own record shows that the agent never began
	Cancelled  bool // the tool cancelled or withdrew the run
}

// Class returns the class of the trouble, or "" for none. The run is lost if the
// class is the infrastructure's, and has failed if it is any other.
func (t Trouble) Class() trials.ErrorClass {
	if t.Cancelled {
		return trials.Cancelled
	}
	kind, message := headline(t.Kind), headline(t.Message)
	class := cmp.Or(classOfCode(t.Stop), classOfCode(t.Kind), classOfText(kind), classOfStatus(t.Status, message), classOfText(message))
	switch {
	case class.Infrastructure():
		return class
	case t.Judge: // a reply can be too long or too odd to grade
		return trials.Ungraded
	case t.NotStarted && !blamesSkill().MatchString(message):
		return trials.Setup
	case class == "" && (kind != "" || message != "" || t.Status >= 400):
		return trials.Crash
	}
	return class
}

// Classify returns the class of an error that is known only by its name or message.
func Classify(message string) trials.ErrorClass { return Trouble{Message: message}.Class() }

// codes are the values of Claude Code's, Codex's and the model APIs' own error and
// stop fields. One that could be anybody's fault, such as api_error, is not here.
var codes = map[trials.ErrorClass][]string{
	trials.Crash: {
		"refusal", "content_filter", "cyber_policy", "max_tokens", "max_output_tokens", "max_turns", "error_max_turns",
		"prompt_too_long", "request_too_large", "context_length_exceeded", "context_window_exceeded", "model_context_window_exceeded",
	},
	trials.RateLimit: {"rate_limit", "usage_limit_exceeded", "usage_limit_reached", "server_overloaded"},
	trials.Auth:      {"no_credential", "billing_error", "billing_hard_limit_reached", "permission_error", "unauthorized"},
	trials.Outage: {
		"server_error", "internal_server_error", "model_not_found", "http_connection_failed",
		"response_stream_connection_failed", "response_too_many_failed_attempts",
	},
}

func classOfCode(code string) trials.ErrorClass {
	if code == "" {
		return ""
	}
	code = scalar.Keyword(code)
	for class, known := range codes {
		if slices.Contains(known, code) {
			return class
		}
	}
	return ""
}

// classOfStatus leaves a 400 to its message: it is the answer both to a full
// context and to an empty balance.
func classOfStatus(status int, message string) trials.ErrorClass {
	switch {
	case status < 500 && refusedRequest().MatchString(message): // such as a 429 that no retry can help
		return ""
	case status == 429 || status == 529:
		return trials.RateLimit
	case status == 401 || status == 402 || status == 403:
		return trials.Auth
	case status == 404 || status == 408 || status >= 500:
		return trials.Outage
	}
	return ""
}

// headline returns the one line of a message that says what went wrong. The rest
// may quote the task or a stack trace, which name all manner of things.
func headline(message string) string {
	message = strings.TrimSpace(message)
	switch {
	case strings.HasPrefix(message, "Traceback (most recent call last)"):
		message = message[strings.LastIndex(message, "\n")+1:]
	case strings.HasPrefix(message, "ModelGenerateError"): // Inspect's: the request, an empty line, and the cause
		message = strings.ReplaceAll(message, `\n`, "\n")
		message = strings.TrimSpace(message[max(0, strings.LastIndex(message, "\n\n")):])
	}
	first, _, _ := strings.Cut(message, "\n")
	return scalar.Keyword(first[:min(len(first), 400)])
}
