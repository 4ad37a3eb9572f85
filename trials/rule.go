package trials

// A Progress is a plan with the results recorded against it so far. It is all
// that the state machine knows of a rule.
type Progress interface {
	// Usable says which of a batch's pairs the plan can use, or why it can use no
	// batch of this phase. It changes nothing.
	Usable(Measurement) ([]bool, error)
	// RunsIn reports whether the phase is one that the test runs in.
	RunsIn(Test, Phase) bool
	// Add folds in a batch whose pairs are all usable, and fit.
	Add(Measurement)
	// Owed lists the pairs to run next.
	Owed(Budget) []Owed
	// Finding returns what the results show.
	Finding() Finding
	// Decide applies the rule to the results so far. It takes no longer as they accumulate.
	Decide(Outside) Decision
	// Assess is Decide with all that explains it.
	Assess(Outside) Assessment
}

// A Budget bounds what a plan with no end of its own asks for. The zero Budget
// is the plan's own.
type Budget struct {
	MaxRuns int  // all the runs of the plan, reruns included; 0 is its own budget, with reruns on top
	Width   int  // ask for this many pairs at least, to keep parallel jobs busy
	Resume  bool // go on after NoGain
}

// Why a pair is owed.
const (
	WhyPlanned   = "planned"
	WhyRerun     = "rerun"     // earlier tries showed too little, as when they gave no score
	WhySuspected = "suspected" // to see whether a fall reproduces
)

// An Owed is one pair that the plan still lacks: a run of the case on each arm.
type Owed struct {
	Phase  Phase  `json:"phase"`
	TestID string `json:"case"`
	Repeat int    `json:"repeat"` // counts on through all the case's runs
	Why    string `json:"why"`
}
