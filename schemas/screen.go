package schemas

// A shape is how one kind of credential starts: a prefix, in any letter case,
// then at least tail characters of key.
type shape struct {
	prefix string
	tail   int
	solid  bool // the tail is letters and digits only, without - _ .
}

var shapes = []shape{
	{"sk-proj-", 1, false}, {"sk-ant-", 1, false}, {"sk-svcacct-", 1, false}, {"sk-admin-", 16, false},
	{"sk-or-v1-", 1, false}, {"sk-", 20, true},
	{"sk_live_", 8, true}, {"sk_test_", 8, true}, {"rk_live_", 8, true}, {"whsec_", 16, true},
	{"ghp_", 12, true}, {"gho_", 12, true}, {"ghu_", 12, true}, {"ghs_", 12, true}, {"ghr_", 12, true},
	{"github_pat_", 16, false}, {"glpat-", 12, false},
	{"xoxa-", 8, false}, {"xoxb-", 8, false}, {"xoxp-", 8, false}, {"xoxr-", 8, false}, {"xoxs-", 8, false},
	{"xapp-1-", 8, false}, {"xai-", 32, true}, {"gsk_", 20, true}, {"pplx-", 32, true},
	{"akia", 16, true}, {"asia", 16, true}, {"aiza", 30, false}, {"ya29.", 16, false},
	{"hf_", 30, true}, {"npm_", 30, true}, {"pypi-ag", 16, false}, {"dop_v1_", 16, true}, {"shpat_", 16, true},
	{"dckr_pat_", 16, false}, {"age-secret-key-1", 8, true}, {"eyj", 14, true},
}

// opens[a] has bit b set if some shape starts with the letter a and then a
// character whose low five bits are b. Almost every token fails this test.
var opens = func() (table [32]uint32) {
	for _, s := range shapes {
		table[s.prefix[0]&31] |= 1 << (s.prefix[1] & 31)
	}
	return table
}()

// Secret reports whether text holds something shaped like a credential. Shapes
// match only at the start of a token, so "task-proj-x" is not "sk-proj-x".
//
// Only new records are screened, and a replay is not: a tighter screen never
// fails an old ledger.
func Secret[T string | []byte](text T) bool {
	for i := 0; i+1 < len(text); i++ {
		if opens[text[i]&31]&(1<<(text[i+1]&31)) != 0 && startsSecret(text[i:]) {
			return true
		}
		for i < len(text) && alphanumeric[text[i]] {
			i++
		}
	}
	return false
}

func startsSecret[T string | []byte](text T) bool {
next:
	for _, s := range shapes {
		if len(text) < len(s.prefix)+s.tail {
			continue
		}
		for i := range len(s.prefix) {
			if lower(text[i]) != s.prefix[i] {
				continue next
			}
		}
		for i := range s.tail {
			c := text[len(s.prefix)+i]
			if !alphanumeric[c] && (s.solid || c != '-' && c != '_' && c != '.') {
				continue next
			}
		}
		return true
	}
	return false
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

var alphanumeric = func() (table [256]bool) {
	for c := range table {
		table[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
	}
	return table
}()

// Plain reports whether name may be stored or echoed as it is: 1 to 64 letters,
// digits and . _ -, starting with a letter or digit, and not shaped like a secret.
func Plain(name string) bool {
	for i := range len(name) {
		if c := name[i]; !alphanumeric[c] && (i == 0 || c != '.' && c != '_' && c != '-') {
			return false
		}
	}
	return name != "" && len(name) <= 64 && !Secret(name)
}
