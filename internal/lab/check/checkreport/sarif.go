package checkreport

import (
	"io"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"evolve/internal/cli/version"
	"evolve/internal/files"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/rules"
)

// The part of SARIF 2.1.0 that is written.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results    []sarifResult `json:"results"`
		Properties struct {
			Disabled []string `json:"disabled"`
		} `json:"properties"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      rules.ID  `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		Default struct {
			Level string `json:"level"`
		} `json:"defaultConfiguration"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    rules.ID        `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// SARIF writes one SARIF 2.1.0 log with every rule and every finding.
func SARIF(w io.Writer, results []*check.Result) error {
	var run sarifRun
	run.Tool.Driver = sarifDriver{Name: "evolve-lab", Version: version.String()}
	run.Properties.Disabled = turnedOff(results)
	all := rules.All()
	for _, r := range all {
		rule := sarifRule{ID: r.ID, Short: sarifText{r.Title}, Full: sarifText{r.Why}, Help: sarifText{r.Remedy}}
		rule.Default.Level = level(r.Severity)
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	noLinks := strings.NewReplacer("[", `\[`, "]", `\]`) // SARIF reads [text](uri) in a plain message as a link
	for _, f := range rules.Ungroup(distinct(results)) {
		var at sarifLocation
		at.Physical.Artifact.URI, at.Physical.Region.StartLine = uri(fromHere(f.File)), f.Line
		index := slices.IndexFunc(all, func(r rules.Rule) bool { return r.ID == f.RuleID })
		run.Results = append(run.Results, sarifResult{
			RuleID: f.RuleID, RuleIndex: index, Level: level(f.Severity),
			Message: sarifText{noLinks.Replace(f.Message + ". " + f.Remedy)}, Locations: []sarifLocation{at},
		})
	}
	return files.WriteJSON(w, sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}})
}

func uri(name string) string {
	if filepath.IsAbs(name) {
		return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(name, "/")}).String()
	}
	return (&url.URL{Path: name}).String()
}
