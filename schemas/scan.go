package schemas

import "bytes"

// Admit appends to dst the canonical form of text, if that is plainly a valid
// record with no secret in it, and sets at to the places in what it appended.
func (sc *Scanner) Admit(dst, text []byte, at *Spans) ([]byte, bool) {
	if sc.root == nil {
		return dst, false
	}
	clear(at[:len(sc.leaves)])
	end := sc.object(sc.root, text, skipSpace(text, 0), at)
	if end < 0 || skipSpace(text, end) != len(text) {
		return dst, false
	}
	out := dst
	for i, f := range sc.leaves {
		value := at[i].Of(text)
		out = append(out, sc.glue[i]...)
		start := len(out)
		switch {
		case len(value) == 0:
		case Secret(value):
			return dst, false
		case f.member == "":
			out = append(out, value...)
		default:
			out = append(append(append(out, f.member...), value...), ',')
		}
		at[i] = Span{int32(start - len(dst)), int32(len(out) - len(dst))}
	}
	return append(out, sc.glue[len(sc.leaves)]...), true
}

// Verify reports whether stored is a valid record in canonical form, and sets at.
func (sc *Scanner) Verify(stored []byte, at *Spans) bool {
	i := 0
	for n, f := range sc.leaves {
		if !startsWith(stored, i, sc.glue[n]) {
			return false
		}
		i += len(sc.glue[n])
		if f.member == "" {
			i = f.value(stored, i, at)
		} else {
			i = f.optional(stored, i, at)
		}
		if i < 0 {
			return false
		}
	}
	return sc.root != nil && string(stored[i:]) == sc.glue[len(sc.leaves)]
}

// optional scans an optional field of a canonical record, if it is there.
func (f *field) optional(stored []byte, i int, at *Spans) int {
	end := i
	if startsWith(stored, i, f.member) {
		end = f.value(stored, i+len(f.member), at)
		if end < 0 || !startsWith(stored, end, ",") {
			return -1
		}
		end++
	}
	at[f.leaf] = Span{int32(i), int32(end)}
	return end
}

// object scans an object that starts at i, in any spacing and key order. Like
// value, it returns the end, or -1.
func (sc *Scanner) object(f *field, text []byte, i int, at *Spans) int {
	var seen uint64
	for before := "{"; startsWith(text, i, before); before = "," {
		i = skipSpace(text, i+1)
		n := f.child(text[i:])
		if n < 0 || seen&(1<<n) != 0 {
			return -1
		}
		seen |= 1 << n
		child := f.children[n]
		if i = skipSpace(text, i+len(child.key)); !startsWith(text, i, ":") {
			return -1
		}
		i = skipSpace(text, i+1)
		if child.children != nil {
			i = sc.object(child, text, i, at)
		} else {
			i = child.value(text, i, at)
		}
		if i < 0 {
			return -1
		}
		i = skipSpace(text, i)
	}
	if seen&f.required != f.required || !startsWith(text, i, "}") {
		return -1
	}
	return i + 1
}

// child returns which of f's keys text starts with, or -1.
func (f *field) child(text []byte) int {
	for n, child := range f.children {
		if size := len(child.key); size <= len(text) && text[size-1] == '"' && string(text[:size]) == child.key {
			return n
		}
	}
	return -1
}

func (f *field) value(text []byte, i int, at *Spans) (end int) {
	if f.most > 0 {
		end = f.list(text, i)
	} else {
		end = f.item(text, i)
	}
	at[f.leaf] = Span{int32(i), int32(end)}
	return end
}

// list scans a list that has no spaces in it.
func (f *field) list(text []byte, i int) int {
	if startsWith(text, i, "[]") {
		return i + 2
	}
	for n, before := 0, "["; n < f.most && startsWith(text, i, before); n, before = n+1, "," {
		if i = f.item(text, i+1); i < 0 {
			return -1
		}
		if startsWith(text, i, "]") {
			return i + 1
		}
	}
	return -1
}

func (f *field) item(text []byte, i int) int {
	end := -1
	for _, option := range f.options {
		if startsWith(text, i, option) {
			end = i + len(option)
			break
		}
	}
	if f.pattern != nil && startsWith(text, i, `"`) {
		if size := bytes.IndexByte(text[i+1:], '"'); size >= 0 && f.pattern.matches(text[i+1:i+1+size]) {
			end = i + size + 2
		}
	}
	return end
}

func startsWith(text []byte, i int, prefix string) bool {
	return len(text)-i >= len(prefix) && string(text[i:i+len(prefix)]) == prefix
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' && (text[i] == ' ' || text[i] == '\n' || text[i] == '\r' || text[i] == '\t') {
		i++
	}
	return i
}
