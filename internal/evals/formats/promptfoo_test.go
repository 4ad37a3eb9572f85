package formats

import (
	"fmt"
	"slices"
	"testing"

	"evolve/internal/dev/testenv"
)

func TestTheMembersOfASetShareItsWeight(t *testing.T) {
	result := func(value string, weight int) string {
		return fmt.Sprintf(`{"pass":true,"score":1,"assertion":{"type":"contains","value":%q,"weight":%d}}`, value, weight)
	}
	members := result("a", 1) + "," + result("b", 3)
	set := `{"pass":true,"score":1,"componentResults":[` + members + `]},` + members
	row := `{"success":true,"score":1,"promptIdx":0,"testCase":{"assert":[{"type":"assert-set","weight":2},{"type":"contains"}]},` +
		`"gradingResult":{"componentResults":[` + set + "," + result("c", 5) + `]}}`
	var weights []float64
	for row := range testenv.Must(load(t, Options{}, row)).All() {
		for _, check := range row.Checks {
			weights = append(weights, check.Weight)
		}
	}
	if !slices.Equal(weights, []float64{0.5, 1.5, 5}) {
		t.Error(weights)
	}
}
