package outputs

import (
	"context"
	"strings"

	"evolve/contracts"
	"evolve/internal/lab/git"
	"evolve/internal/state"
)

// A ProjectID keeps one project's entries apart from another's, in a ledger that they share.
type ProjectID string

// ID is a digest of the project's name or, if it has none, of where it lives.
func (p Project) ID(ctx context.Context) ProjectID {
	identity := p.Name
	if identity == "" {
		identity = git.Identify(ctx, p.Dir)
	}
	return ProjectID(contracts.Sum([]byte("evolve/output-project/v1\n" + identity))[:projectIDLength])
}

const (
	projectMark     = ".project-"
	projectIDLength = 12
)

// file returns the name under which the ledger has this project's skill, such as
// triage.project-0f3a9c41d2b7. The first release filed skills under their names alone.
func (id ProjectID) file(skill string) string { return skill + projectMark + string(id) }

// unfile undoes file. A skill that was filed under its name alone has no project.
func unfile(filed string) (skill string, id ProjectID) {
	at := strings.LastIndex(filed, projectMark)
	if at < 0 || len(filed) != at+len(projectMark)+projectIDLength {
		return filed, ""
	}
	return filed[:at], ProjectID(filed[at+len(projectMark):])
}

// baseline returns the skill's baseline in this project, else the one that belongs to
// no project, else the zero record.
func (id ProjectID) baseline(st *state.State, skill string) state.OutputRecord {
	if own, ok := st.OutputBaseline(id.file(skill)); ok {
		return own
	}
	shared, _ := st.OutputBaseline(skill)
	return shared
}

// filings returns all the names under which the ledger has each skill.
func filings(st *state.State) map[string][]string {
	bySkill := map[string][]string{}
	for _, filed := range st.OutputSkills() {
		skill, _ := unfile(filed)
		bySkill[skill] = append(bySkill[skill], filed)
	}
	return bySkill
}
