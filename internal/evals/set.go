package evals

// Given is what the user has said of a source's rows.
type Given struct {
	Model, Runtime string   // for rows that name none
	Columns        []string // the source's own columns whose values Setting.Columns holds
}

// A Set is the rows of some files and folders, all of one format.
type Set struct {
	Name     string // of the source, for messages
	Format   string
	Warnings []string
	Skills   []string // that the source says that it tested

	sheets []*Sheet
	given  Given
}

// NewSet joins one or more finished sheets, which are the repeats of one another.
func NewSet(name string, sheets []*Sheet, given Given) (*Set, error) {
	given.Model, given.Runtime = Slug("model", given.Model), Slug("runtime", given.Runtime)
	set := &Set{Name: name, Format: sheets[0].Format, sheets: sheets, given: given}
	if err := set.dropCopies(); err != nil {
		return nil, err
	}
	return set, set.checkGrown()
}
