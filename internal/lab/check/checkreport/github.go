package checkreport

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir"
	"evolve/internal/text/plain"
)

// GitHub writes workflow commands that annotate a pull request. Errors come
// first, since GitHub shows only the first few annotations of a step.
func GitHub(w io.Writer, results []*check.Result, verbose bool) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	commands := map[rules.Severity]string{rules.Error: "error", rules.Warning: "warning", rules.Info: "notice"}
	findings := rules.Ungroup(distinct(results))
	for _, severity := range []rules.Severity{rules.Error, rules.Warning, rules.Info} {
		for _, f := range findings {
			if f.Severity == severity && (severity != rules.Info || verbose) {
				fmt.Fprintf(w, "::%s file=%s,line=%d,title=%s::%s\n", commands[severity], plain.Safe(property.Replace(fromHere(f.File))), f.Line,
					property.Replace(string(f.RuleID)+" "+f.RuleID.Rule().Title), data.Replace(plain.Safe(f.Message)+"\n"+plain.Safe(f.Remedy)))
			}
		}
	}
	fmt.Fprintln(w, summary(results))
	for _, line := range turnedOff(results) {
		fmt.Fprintln(w, "turned off:", strings.ReplaceAll(plain.Safe(line), "##[", "## [")) // the older form of a command, honoured mid-line
	}
}

// fromHere makes a path under the working folder relative, which is how code
// hosts match it to a file of the repository.
func fromHere(name string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
		if rel, inside := skilldir.Within(here, name); inside {
			return rel
		}
	}
	return name
}
