package blind

// Judges returns the agents that can review a trial, by the names under which they sign
// unless they are given another.
func Judges() Reviewers {
	return Reviewers{{ID: "claude", Lineage: "anthropic"}, {ID: "codex", Lineage: "openai"}}
}
