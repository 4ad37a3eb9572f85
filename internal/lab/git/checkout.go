package git

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
)

// A Checkout is a folder of files, and how it differs from what git would keep of them.
// The names are from that folder, and sorted.
type Checkout struct {
	Dir       string
	Ignored   []string // files and folders
	Converted []string // files with CRLF here, and LF in a commit, by core.autocrlf or an attribute
}

// Ignores reports whether git would leave out a file or folder.
func (c Checkout) Ignores(name string) bool { return holds(c.Ignored, name) }

// Converts reports whether git would commit a file with LF for its CRLF.
func (c Checkout) Converts(name string) bool { return holds(c.Converted, name) }

func holds(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// Committed returns the content of a file as git would commit it.
func (c Checkout) Committed(name string, content []byte) []byte {
	if !c.Converts(name) {
		return content
	}
	return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
}

// Working returns the working tree's folder of this name.
func (r *Repo) Working(ctx context.Context, dir string) (Checkout, error) {
	ignored, err := r.Run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", literal+dir)
	if err != nil {
		return Checkout{}, err
	}
	converted, err := r.converted(ctx, dir)
	return Checkout{Dir: r.Path(dir), Ignored: Under(dir, splitNames(ignored)), Converted: converted}, err
}

// converted has git stage the files that have CRLF, to see which of them lose it.
func (r *Repo) converted(ctx context.Context, dir string) ([]string, error) {
	listing, err := r.Run(ctx, "ls-files", "-z", "--eol", "--cached", "--others", "--exclude-standard", "--", literal+dir)
	var withCRLF []string
	for name, ends := range described(listing) {
		if hasCRLF(ends) {
			withCRLF = append(withCRLF, name)
		}
	}
	if err != nil || len(withCRLF) == 0 {
		return nil, err
	}
	index, err := r.copyOfIndex(ctx)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	if err := index.add(ctx, withCRLF); err != nil {
		return nil, err
	}
	return index.converted(ctx, dir)
}

// converted returns the files in dir that have LF in the index, and CRLF in the working tree.
func (x *scratchIndex) converted(ctx context.Context, dir string) (names []string, err error) {
	listing, err := x.run(ctx, nil, "ls-files", "-z", "--eol", "--", literal+dir)
	for name, ends := range described(listing) {
		if ends[0] == "i/lf" && hasCRLF(ends) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return Under(dir, names), err
}

// hasCRLF reads what --eol says of a file. One that is marked as no text, as those of Git LFS are, has no lines.
func hasCRLF(ends []string) bool {
	return (ends[1] == "w/crlf" || ends[1] == "w/mixed") && ends[2] != "attr/-text"
}

// Export writes the folder that a commit has under this name, as a checkout would
// write it, somewhere in the empty folder scratch.
func (r *Repo) Export(ctx context.Context, commit, dir, scratch string) (Checkout, error) {
	index, err := r.emptyIndex()
	if err != nil {
		return Checkout{}, err
	}
	defer index.remove()
	// The whole tree, since attributes above the folder say how its lines end.
	if _, err := index.run(ctx, nil, "read-tree", commit); err != nil {
		return Checkout{}, err
	}
	names, err := index.run(ctx, nil, "ls-files", "-z", "--", literal+dir)
	if err != nil {
		return Checkout{}, err
	}
	if _, err := index.run(ctx, splitNames(names), "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(scratch)+"/"); err != nil {
		return Checkout{}, err
	}
	index.env = append(index.env, "GIT_WORK_TREE="+scratch)
	converted, err := index.converted(ctx, dir)
	return Checkout{Dir: filepath.Join(scratch, filepath.FromSlash(dir)), Converted: converted}, err
}
