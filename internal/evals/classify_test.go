package evals

import (
	"testing"

	"evolve/trials"
)

func TestOnlyTheInfrastructureExcusesARun(t *testing.T) {
	for want, messages := range map[trials.ErrorClass][]string{
		trials.RateLimit: {
			"429", "HTTP 429", "rate_limit", "Rate limit exceeded", "rate limited", "429 Too Many Requests", "API Error: 529 {}", "Overloaded",
			"openai.RateLimitError: slow down", "RetryError(<Future at 0x7f state=finished raised RateLimitError>)", "ApiUsageLimitError",
			"API call error: Error: Rate limit reached for gpt-5.", "You've hit your limit · resets 4pm", "Error code: 429 - {}",
			`{"type":"overloaded_error"}`, "Request failed with status code 429", "Claude AI usage limit reached|1760000000",
		},
		trials.Auth: {
			"401 Unauthorized", "Invalid API key · Please run /login", "Not logged in · Please run /login", "auth_failed", "Authentication failed",
			"litellm.AuthenticationError: no", "Error: OPENAI_API_KEY is not set", "Your credit balance is too low to go on",
		},
		trials.Setup: {
			"EnvironmentStartTimeoutError", "AgentSetupTimeoutError", "agent_installation_failed", "scaffold failed (exit 1): no git", "setup failed",
		},
		trials.Timeout: {"AgentTimeoutError", "timed out after 60s", "Timed out waiting for the rate limiter"},
		trials.Crash: {
			"AssertionError: rate limit exceeded", "expected status 429, got 200", "No such file: 'rate_limit.py'", "KeyError: 'rate_limited'",
			"could not write the rate limit middleware", "call of overloaded function is ambiguous", "exit code 429", "429 files differ",
			"UsageLimitExceeded: the next request would pass the limit of 50", "OSError: Disk quota exceeded", "RESOURCE_EXHAUSTED: out of memory",
			"Error code: 429 - Request too large for gpt-5", "Unauthorized tool use: Bash", "gh: not logged in to any host", "line 401: oops",
			"npm installation failed", "python setup failed to import", "the environment built by the agent is empty",
			"Docker compose command failed", "boom\nRateLimitError",
		},
	} {
		for _, message := range messages {
			if got := Classify(message); got != want {
				t.Errorf("%q is %s, want %s", message, got, want)
			}
		}
	}
}
