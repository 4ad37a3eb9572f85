package pipeline

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

// run sends 0, 1, ... n-1 through one of the two forms, with work that ends out of order.
type run func(n int, work func(*int), consume func(*int) error) error

func forms(t *testing.T, end error) map[string]run {
	return map[string]run{
		"Queue": func(n int, work func(*int), consume func(*int) error) error {
			q := Queue[*int]{Work: work, Consume: consume}
			for i := range n {
				if err := q.Add(&i); err != nil {
					return err
				}
			}
			return q.Flush()
		},
		"Ordered": func(n int, work func(*int), consume func(*int) error) error {
			sent := 0
			return Ordered(t.Context(), func() (*int, error) {
				if sent == n {
					return nil, end
				}
				sent++
				return new(sent - 1), nil
			}, work, consume)
		},
	}
}

func TestBatchesKeepTheirOrderUntilOneFails(t *testing.T) {
	stop := errors.New("stop")
	for _, name := range []string{"Queue", "Ordered"} {
		for failAt, want := range map[int]error{50: stop, 100: nil} {
			synctest.Test(t, func(t *testing.T) {
				consumed := 0
				err := forms(t, io.EOF)[name](100, func(n *int) {
					time.Sleep(time.Duration(7 - *n%7))
					*n *= 2
				}, func(n *int) error {
					if *n != 2*consumed {
						t.Errorf("%s: batch %d is %d", name, consumed, *n)
					}
					if consumed == failAt {
						return stop
					}
					consumed++
					return nil
				})
				if !errors.Is(err, want) || consumed != failAt {
					t.Errorf("%s: consumed %d, then %v", name, consumed, err)
				}
				time.Sleep(time.Second) // for work that was started and not wanted
			})
		}
	}
}

func TestAFailedReadFollowsTheBatchesBeforeIt(t *testing.T) {
	consumed := 0
	err := forms(t, io.ErrUnexpectedEOF)["Ordered"](10, func(*int) {}, func(*int) error {
		consumed++
		return nil
	})
	if !errors.Is(err, io.ErrUnexpectedEOF) || consumed != 10 {
		t.Errorf("consumed %d, then %v", consumed, err)
	}
}
