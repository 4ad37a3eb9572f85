package proc

import (
	"errors"
	"runtime"
	"strconv"
	"time"
)

// ParseTimeout reads a time limit: a number of seconds, or a duration such as 2m.
func ParseTimeout(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 || d > 24*time.Hour {
		return 0, errors.New("must be seconds or a duration such as 90s or 2m, above zero and at most 24h")
	}
	return d, nil
}

// Shell returns the arguments that have the system's shell run a line of the user's.
func Shell(line string) []string {
	if runtime.GOOS == "windows" {
		return []string{"cmd", "/C", line}
	}
	return []string{"sh", "-c", line}
}
