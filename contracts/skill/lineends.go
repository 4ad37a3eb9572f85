package skill

import (
	"bytes"
	"cmp"
	"io/fs"

	"evolve/contracts"
)

// largestText is the size above which a file is not taken for text.
const largestText = 8 << 20

// checkoutDigests returns a folder's [TreeDigest], and those that it would have
// if all its text had LF line ends, and if all had CRLF.
func checkoutDigests(dir string) (exact, lf, crlf contracts.Digest, err error) {
	var exactSums, lfSums, crlfSums []contracts.Digest
	files, err := readTree(dir, func(tree fs.FS, file treeFile) error {
		exact, lf, crlf, err := file.checkoutSums(tree)
		exactSums, lfSums, crlfSums = append(exactSums, exact), append(lfSums, lf), append(crlfSums, crlf)
		return err
	})
	if err != nil {
		return "", "", "", err
	}
	return digestOfTree(files, exactSums), digestOfTree(files, lfSums), digestOfTree(files, crlfSums), nil
}

// checkoutSums converts a file only if git would: it has no NUL, and no CR by itself.
func (f treeFile) checkoutSums(tree fs.FS) (exact, lf, crlf contracts.Digest, err error) {
	if f.link || f.size > largestText {
		exact, err = f.digest(tree)
		return exact, exact, exact, err
	}
	data, err := fs.ReadFile(tree, f.name)
	exact = contracts.Sum(data)
	text := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	if bytes.ContainsAny(text, "\x00\r") {
		return exact, exact, exact, err
	}
	return exact, contracts.Sum(text), contracts.Sum(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))), err
}

// ReadContent is [Read] of any folder, and gives it no name.
func ReadContent(dir string) (id Identity, err error) {
	id.Digest, id.withLF, id.withCRLF, err = checkoutDigests(dir)
	return id, err
}

// WithLF returns the digest that the folder would have if all its text had LF line ends.
func (id Identity) WithLF() contracts.Digest { return cmp.Or(id.withLF, id.Digest) }

// Checkouts returns the digests of all that the folder may be a checkout of: its own,
// and then any that it would have with other line ends.
func (id Identity) Checkouts() []contracts.Digest {
	all := []contracts.Digest{id.Digest}
	for _, other := range []contracts.Digest{id.withLF, id.withCRLF} {
		if other != "" && other != id.Digest {
			all = append(all, other)
		}
	}
	return all
}
