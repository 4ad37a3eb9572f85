package daemon

import (
	"net/http"
	"testing"
)

func TestHistory(t *testing.T) {
	s := serveRun(t, DefaultLimits())
	s.get("/v1/skills/release-notes/history").has(`"current":null,"versions":[]`)
	s.get("/v1/skills/release-notes/history?format=markdown").has("No accepted version")
	s.get("/v1/skills/another/history").want(http.StatusNotFound, "skill-not-found")
}
