package oracles

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"evolve/internal/dev/testenv"
	"evolve/internal/lab/check"
	"evolve/internal/lab/check/loader"
	"evolve/internal/lab/skilldir"
)

// A probe is one generated case. In its paths and contents, ID stands for a
// name that no other case has. Content that starts with "-> " makes a link.
type probe struct {
	label string
	files map[string]string
}

func id(i int) string { return fmt.Sprintf("case%04d", i) }

// writeProbes writes each probe in a folder of root that is called by its id.
func writeProbes(t *testing.T, root string, probes []probe) {
	for i, p := range probes {
		for name, content := range p.files {
			write(t, filepath.Join(root, id(i), strings.ReplaceAll(name, "ID", id(i))), strings.ReplaceAll(content, "ID", id(i)))
		}
	}
}

func write(t *testing.T, name, content string) {
	testenv.Check(t, os.MkdirAll(filepath.Dir(name), 0o777))
	if target, ok := strings.CutPrefix(content, "-> "); ok {
		testenv.Check(t, os.Symlink(target, name))
		return
	}
	testenv.Check(t, os.WriteFile(name, []byte(content), 0o666))
}

func newProject(t *testing.T) string {
	programs(t)
	project := t.TempDir()
	testenv.Check(t, os.Mkdir(filepath.Join(project, ".git"), 0o777))
	return project
}

// verdicts returns check's result for each skill under root, by the name of its folder.
func verdicts(t *testing.T, root string) map[string]*check.Result {
	o := check.Options{MaxIterations: 1, Timeout: check.DefaultTimeout}
	scope, err := check.Discover(t.Context(), []string{root}, o)
	testenv.Check(t, err)
	results, err := check.Run(t.Context(), scope.Targets, o, func() {})
	testenv.Check(t, err)
	byFolder := map[string]*check.Result{}
	for _, r := range results {
		if r.Kind == check.Skill {
			byFolder[r.Name] = r
		}
	}
	return byFolder
}

// A harness is check's model of one program.
type harness struct {
	outcome func(loader.Loads) loader.Status
	listing func(c *skilldir.Content, folder string) loader.Listing
}

var (
	claudeModel = harness{func(l loader.Loads) loader.Status { return l.Claude }, loader.Claude}
	codexModel  = harness{func(l loader.Loads) loader.Status { return l.Codex }, loader.Codex}
)

// compare fails for each probe that check and the listing disagree on: whether
// it is listed and, unless a plugin adds its own words, by what name and description.
func (h harness) compare(t *testing.T, root string, probes []probe, listed map[string]entry, inPlugin bool) {
	results, loaded := verdicts(t, root), 0
	for i, p := range probes {
		r := results[id(i)]
		got, isListed := listed[id(i)]
		outcome := h.outcome(r.Loads)
		if isListed != (outcome == loader.OK || outcome == loader.Degraded) {
			t.Errorf("%s: listed is %v, but check says %s", p.label, isListed, outcome)
			continue
		}
		if !isListed {
			continue
		}
		loaded++
		if inPlugin {
			continue
		}
		want := h.listing(skilldir.ReadIn(r.Path, skilldir.SkillFile), id(i))
		sameDescription := oneLine(html.UnescapeString(got.Description)) == oneLine(want.Description) || want.Description == "" && !strings.Contains(got.Description, "probing")
		if got.Name != want.Name || !sameDescription {
			t.Errorf("%s: listed as %q, %.80q; check expects %q, %.80q", p.label, got.Name, got.Description, want.Name, want.Description)
		}
	}
	t.Logf("%d cases, of which %d load", len(probes), loaded)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func TestClaudeSkills(t *testing.T) {
	project, probes := newProject(t), skillProbes()
	root := filepath.Join(project, ".claude", "skills")
	writeProbes(t, root, probes)
	claudeModel.compare(t, root, probes, claudeLists(t, project), false)
}

func TestCodexSkills(t *testing.T) {
	project, probes := newProject(t), skillProbes()
	root := filepath.Join(project, ".agents", "skills")
	writeProbes(t, root, probes)
	codexModel.compare(t, root, probes, startCodex(t, project).lists(project), false)
}

func TestClaudePlugins(t *testing.T) {
	project, probes := newProject(t), claudePluginProbes()
	root := filepath.Join(project, "plugins")
	writeProbes(t, root, probes)
	claudeModel.compare(t, root, probes, claudeLists(t, project, "--plugin-dir", root), true)
}

func TestCodexPlugins(t *testing.T) {
	project, probes := newProject(t), codexPluginProbes()
	root := filepath.Join(project, "plugins")
	writeProbes(t, root, probes)
	server := startCodex(t, project)
	for i := range probes { // a marketplace each, since Codex reads all of one for every install
		name := pluginName(filepath.Join(root, id(i)))
		market := filepath.Join(project, "markets", id(i), ".agents", "plugins", "marketplace.json")
		testenv.Check(t, os.CopyFS(filepath.Join(project, "markets", id(i), id(i)), os.DirFS(filepath.Join(root, id(i)))))
		write(t, market, fmt.Sprintf(`{"name": %q, "plugins": [{"name": %q, "source": "./%[1]s"}]}`, id(i), name))
		server.call("plugin/install", params{"marketplacePath": market, "pluginName": name}, nil)
	}
	codexModel.compare(t, root, probes, server.lists(project), true)
}

// pluginName returns the name that a marketplace must give the plugin in dir.
func pluginName(dir string) string {
	var manifest struct {
		Name string `json:"name"`
	}
	data, _ := os.ReadFile(filepath.Join(dir, codexManifest))
	if json.Unmarshal(data, &manifest) != nil || strings.TrimSpace(manifest.Name) == "" {
		return filepath.Base(dir)
	}
	return manifest.Name
}

// ROUTE-005 is not raised, because descriptions take no room in Codex's prompt.
func TestCodexShowsTheModelNoDescriptions(t *testing.T) {
	project := newProject(t)
	writeProbes(t, filepath.Join(project, ".agents", "skills"), []probe{{files: map[string]string{"SKILL.md": soundSkill}}})
	prompt, err := command(t, project, "codex", "debug", "prompt-input", "hello").Output()
	testenv.Check(t, err)
	if !strings.Contains(string(prompt), id(0)) || strings.Contains(string(prompt), "probing") {
		t.Error("want the skill's name in the prompt, and not its description")
	}
}
