package formats

import (
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evolve/internal/evals"
	"evolve/internal/evals/scalar"
	"evolve/internal/files/stream"
	"evolve/trials"
)

// An inspectSample is a full sample or its summary.
type inspectSample struct {
	ID     stream.Text             `json:"id"`
	Epoch  scalar.Amount           `json:"epoch"`
	Input  inspectInput            `json:"input"`
	Target jsontext.Value          `json:"target"`
	Scores map[string]inspectScore `json:"scores"`
	Score  *inspectScore           `json:"score"` // in the first version of the format
	Output struct {
		Reply replyText `json:"completion"`
	} `json:"output"`
	Cache inspectCache `json:"events"`
	Usage map[string]struct {
		Tokens scalar.Amount `json:"total_tokens"`
		Cost   scalar.Amount `json:"total_cost"`
	} `json:"model_usage"`
	Started     scalar.Moment  `json:"started_at"`
	Seconds     scalar.Amount  `json:"total_time"`
	Error       *statedError   `json:"error"`
	Limit       statedError    `json:"limit"`
	Invalidated stream.Present `json:"invalidation"`
}

type inspectScore struct {
	Value jsontext.Value `json:"value"`
}

// A statedError is a string, as in Inspect's summaries, or an object with a message or a type, as in its full samples.
type statedError struct {
	Message stream.Text   `json:"message"`
	Type    stream.Text   `json:"type"`
	Status  scalar.Amount `json:"status"`
}

func (t *statedError) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return t.Message.UnmarshalJSONFrom(d)
	}
	type fields statedError
	err := json.UnmarshalDecode(d, (*fields)(t))
	t.Message = stream.Text(firstOf(t.Message, t.Type, "unknown"))
	return err
}

func (t *statedError) class() trials.ErrorClass {
	return evals.Trouble{Kind: string(t.Type), Status: int(t.Status.Value), Message: string(t.Message)}.Class()
}

func (s *inspectSample) class() trials.ErrorClass {
	switch limit := s.Limit.Message; {
	case bool(s.Invalidated), limit == "operator":
		return evals.Trouble{Cancelled: true}.Class()
	case s.Error != nil && s.Error.Message != "":
		return s.Error.class()
	case limit == "time", limit == "working":
		return trials.Timeout
	}
	return ""
}

// eachScore yields a scorer's value, or each part of one that is an object or a list as NAME.KEY.
func (s *inspectSample) eachScore(yield func(name, value string)) error {
	if s.Score != nil {
		s.Scores = map[string]inspectScore{"score": *s.Score}
	}
	for name, score := range s.Scores {
		var parts map[string]stream.Text
		var list []stream.Text
		var single stream.Text
		var err error
		switch score.Value.Kind() {
		case '{':
			err = stream.Unmarshal(score.Value, &parts)
		case '[':
			err = stream.Unmarshal(score.Value, &list)
		default:
			_ = stream.Unmarshal(score.Value, &single) // there may be no value
			yield(name, string(single))
		}
		if err != nil {
			return err
		}
		for i, part := range list {
			yield(name+"."+strconv.Itoa(i), string(part))
		}
		for key, part := range parts {
			yield(name+"."+key, string(part))
		}
	}
	return nil
}

// An inspectValue is a score: a grade such as C, or a number on the log's own scale.
type inspectValue struct {
	scalar.Amount
	isGrade bool
}

// inspectValueOf converts as Inspect does, except that what it cannot convert is missing and not 0.
func inspectValueOf(text string) (v inspectValue) {
	switch lower := strings.ToLower(text); {
	case text == "C" || lower == "yes" || lower == "true":
		return inspectValue{scalar.AmountOf(1), true}
	case text == "P":
		return inspectValue{scalar.AmountOf(0.5), true}
	case text == "I" || text == "N" || lower == "no" || lower == "false":
		return inspectValue{scalar.AmountOf(0), true}
	}
	v.Value, v.Known = scalar.ParseNumber(text)
	return v
}
