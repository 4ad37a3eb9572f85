package evals

import (
	"bytes"
	"encoding/csv"
	"os"
	"testing"

	"evolve/internal/dev/testenv"
	"evolve/trials"
)

func TestOnlyTheInfrastructureExcusesARun(t *testing.T) {
	for want, messages := range map[trials.ErrorClass][]string{
		trials.RateLimit: {
			"429", "HTTP 429", "rate_limit", "Rate limit exceeded", "rate limited", "429 Too Many Requests", "API Error: 529 {}", "Overloaded",
			"openai.RateLimitError: slow down", "RetryError(<Future at 0x7f state=finished raised RateLimitError>)", "ApiUsageLimitError",
			"API call error: Error: Rate limit reached for gpt-5.", "You've hit your limit · resets 4pm", "Error code: 429 - {}",
			`{"type":"overloaded_error"}`, "Request failed with status code 429", "Claude AI usage limit reached|1760000000",
			"API Error: 429, expected to reset at 4pm", "5-hour limit reached", "API Error: 400 Your workspace has reached its monthly spend limit",
			"Error: 429 Too Many Requests", "exceeded retry limit, last status: 429 Too Many Requests", "API Error: Request rejected (429)", "API Error: 400 You have reached your specified API usage limits.",
		},
		trials.Auth: {
			"401 Unauthorized", "Invalid API key · Please run /login", "Not logged in · Please run /login", "auth_failed", "Authentication failed",
			"script failed: Invalid API key · Fix external API key", "run.py failed: ANTHROPIC_API_KEY is not set",
			"litellm.AuthenticationError: no", "Error: OPENAI_API_KEY is not set", "Your credit balance is too low to go on",
			`400 {"error":{"code":"billing_hard_limit_reached"}}`, "unexpected status 401 Unauthorized: no",
		},
		trials.Setup: {
			"EnvironmentStartTimeoutError", "AgentSetupTimeoutError", "agent_installation_failed", "scaffold failed (exit 1): no git", "setup failed",
		},
		trials.Outage: {
			"API call error: TypeError: fetch failed", "Error: read ECONNRESET", "Error code: 404 - no such model",
			"ApiConnectionClosedError", "NetworkConnectionError", "exit 1: API Error: 502 Bad gateway", "Connection error.", "503", "openai.APITimeoutError: Request timed out.",
			"API Error: Unable to connect to API (ENOTFOUND)", "Reconnecting... 2/5 (stream disconnected before completion)", "Error: 503 Service Unavailable",
			"Traceback (most recent call last):\n  File \"x.py\", line 1\nanthropic.InternalServerError: oops", `ModelGenerateError('\nRequest:\n{}\n\nAPIConnectionError()')`,
		},
		trials.Cancelled: {"CancelledError('by a sibling')", "canceled", "asyncio.exceptions.CancelledError"},
		trials.Timeout:   {"AgentTimeoutError", "timed out after 60s", "Timed out waiting for the rate limiter"},
		trials.Crash: {
			"scripts/deploy.py failed: Invalid API key", "Script exited with 1: Invalid API key", "weather service says: Invalid API key",
			"tool call failed: Invalid API key", "MCP error -32000: Invalid API key", "tool error: rate limit exceeded",
			"AssertionError: rate limit exceeded", "expected status 429, got 200", "No such file: 'rate_limit.py'", "KeyError: 'rate_limited'",
			"could not write the rate limit middleware", "call of overloaded function is ambiguous", "exit code 429", "429 files differ",
			"UsageLimitExceeded: the next request would pass the limit of 50", "OSError: Disk quota exceeded", "RESOURCE_EXHAUSTED: out of memory",
			"Error code: 429 - Request too large for gpt-5", "Unauthorized tool use: Bash", "gh: not logged in to any host", "line 401: oops",
			"npm installation failed", "python setup failed to import", "the environment built by the agent is empty",
			"Docker compose command failed", "boom\nRateLimitError",
			"404", "HTTP 404", "npm ERR! 429 Too Many Requests", "AssertionError: API Error: 429", "the order was cancelled",
			"wrong answer: status 401 came back", "deploy: authentication required", "curl: (22) The requested URL returned error: 401", "fetch.py: HTTP 429 Too Many Requests",
			"fatal: Authentication failed for the remote", "the page gave HTTP 500", "psql: connection error", "Agent setup failed: SKILL.md has no name",
			"stream disconnected before completion: Incomplete response returned, reason: content_filter", "API Error: 400 prompt is too long",
			`ModelGenerateError('\nRequest:\n{"content": "Too many requests"}\n\nBadRequestError()')`,
		},
	} {
		for _, message := range messages {
			if got := Classify(message); got != want {
				t.Errorf("%q is %s, want %s", message, got, want)
			}
		}
	}
}

func TestStructuredFieldsOutrankTheMessage(t *testing.T) {
	for want, troubles := range map[trials.ErrorClass][]Trouble{
		"": {{}, {Stop: "end_turn"}, {Status: 200}},
		trials.Crash: {
			{Kind: "max_output_tokens", Stop: "api_error", Message: "API Error: 500"}, {Stop: "refusal", Message: "API Error: rate limited"},
			{Stop: "prompt_too_long", Status: 400}, {Status: 400}, {Status: 429, Message: "Request too large"},
			{Kind: "AssertionError", Message: "HTTP 429"}, {NotStarted: true, Message: "invalid SKILL.md"},
		},
		trials.RateLimit: {{Status: 429, Message: "expected a slower client"}, {Kind: "usage_limit_exceeded"}, {Judge: true, Message: "API Error: 429"}},
		trials.Auth:      {{Status: 400, Message: "Credit balance is too low"}, {Kind: "no_credential"}, {Kind: "RuntimeError", Status: 401}},
		trials.Outage:    {{Status: 404}, {Kind: "api_error", Status: 503}},
		trials.Setup:     {{NotStarted: true, Kind: "RuntimeError"}},
		trials.Cancelled: {{Cancelled: true, Message: "timed out"}},
		trials.Ungraded:  {{Judge: true, Message: "could not parse the verdict"}},
	} {
		for _, trouble := range troubles {
			if got := trouble.Class(); got != want {
				t.Errorf("%+v is %q, want %q", trouble, got, want)
			}
		}
	}
}

func TestMessagesOfKnownFault(t *testing.T) {
	text, err := os.ReadFile(testenv.Shared(t, "faults/results/messages/messages.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows[1:] {
		if class := Classify(row[2]); class.Infrastructure() != (row[3] == "infrastructure") {
			t.Errorf("%q is %s, but the fault is the %s's", row[2], class, row[3])
		}
	}
}
