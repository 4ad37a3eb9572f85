package files

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// AddLines appends the wanted lines that one of git's files lacks, unless all that
// it holds is the line catchAll, which does the work of them all.
func AddLines(path string, wanted []string, catchAll string) error {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() { // git follows no link here
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	present := strings.Split(text, "\n")
	missing := slices.DeleteFunc(wanted, func(line string) bool { return slices.Contains(present, line) })
	if len(missing) == 0 || strings.TrimSpace(text) == catchAll {
		return nil
	}
	if present[len(present)-1] != "" { // the last line has no end
		missing = slices.Insert(missing, 0, "")
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(missing, "\n") + "\n")
	return errors.Join(err, file.Close())
}
