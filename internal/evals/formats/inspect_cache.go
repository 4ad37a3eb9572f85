package formats

import (
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/files/stream"
)

// An inspectCache is what a full sample's events show of Inspect's cache.
type inspectCache struct {
	on bool // some call of a model read it or wrote to it
	// replayed says that the last call before scoring read it. That call's input holds
	// the whole conversation, so all of the run is one that was made before.
	replayed bool
}

// UnmarshalJSONFrom keeps nothing of an event, so a sample may have any number.
func (c *inspectCache) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return d.SkipValue()
	}
	j, scoring := &stream.JSON{Decoder: d}, false
	return j.Elements(func() error {
		var event, kind, cache stream.Text
		err := j.Members(func(name string) error {
			switch name {
			case "event":
				return event.UnmarshalJSONFrom(d)
			case "type":
				return kind.UnmarshalJSONFrom(d)
			case "cache":
				return cache.UnmarshalJSONFrom(d)
			}
			return d.SkipValue()
		})
		scoring = scoring || kind == "scorer" // a span, or in older logs a step
		if event == "model" && !scoring {
			c.on, c.replayed = c.on || cache != "", cache == "read"
		}
		return err
	})
}
