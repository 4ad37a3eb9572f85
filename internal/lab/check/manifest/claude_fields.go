package manifest

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"evolve/internal/lab/check/rules"
	"evolve/internal/lab/skilldir/node"
)

// What Claude Code demands of plugin.json, as `make oracles` observes it.
var (
	// describing fields may have any flaw: Claude Code drops the field and loads the plugin.
	describing = fields{
		"displayName": anyText, "description": anyText, "homepage": anyText, "repository": anyText, "license": anyText,
		"keywords": texts, "author": record(fields{"name": anyText, "email": anyText, "url": anyText}),
	}
	// claudeFields and claudeComponents stop the plugin loading.
	claudeFields = fields{
		"name": textThat("not be empty, or hold a space, a slash or an @", func(s string) bool {
			return s != "" && !strings.ContainsAny(s, `/\@`) && !strings.ContainsFunc(s, unicode.IsSpace)
		}),
		"version":        anyText,
		"defaultEnabled": is(boolean),
		"settings":       is(object),
		"userConfig":     userConfig,
		"channels":       listOf(closedRecord(fields{"server": someText, "displayName": anyText, "userConfig": userConfig}, "server")),
		"dependencies":   listOf(byKind(map[string]shape{text: dependency, object: record(fields{"name": dependency, "marketplace": dependency}, "name")})),
		"themes":         paths(pathTo()),
		"monitors":       monitors,
		"experimental": func(v node.Value) *flaw {
			if !v.IsMap() {
				return nil
			}
			return record(fields{"themes": paths(pathTo()), "monitors": monitors})(v)
		},
	}
	claudeComponents = fields{
		"skills":       paths(skillsPath),
		"agents":       paths(pathTo(".md")),
		"workflows":    paths(pathTo()),
		"outputStyles": paths(pathTo()),
		"commands":     byKind(map[string]shape{text: pathTo(), list: listOf(pathTo()), object: mapOf(command)}),
		"hooks":        filesOrInline(guardHooks, ".json"),
		"mcpServers":   filesOrInline(mapOf(mcpServer), append([]string{".json"}, bundles...)...),
		"lspServers":   filesOrInline(mapOf(lspServer), ".json"),
	}
)

var (
	dependency = textThat("be a plugin's name", func(s string) bool { return s != "" && !strings.Contains(s, " ") })

	command = all(
		record(fields{"source": pathTo(), "content": someText, "description": anyText, "argumentHint": anyText, "model": anyText, "allowedTools": texts}),
		holds("have either `source` or `content`", func(v node.Value) bool { return v.Get("source").Exists() != v.Get("content").Exists() }),
	)

	localServer  = record(fields{"command": someText, "args": texts, "env": mapOf(anyText), "timeout": atLeast(1)}, "command")
	remoteServer = record(fields{"url": anyText, "headers": mapOf(anyText), "headersHelper": anyText, "oauth": is(object)}, "url")
	mcpServer    = tagged(map[string]shape{
		"": localServer, "stdio": localServer, "http": remoteServer, "streamable-http": remoteServer, "sse": remoteServer, "ws": remoteServer,
	})

	lspServer = closedRecord(fields{
		"command": textThat("be one program, with its arguments in `args`", func(s string) bool {
			return s != "" && (!strings.Contains(s, " ") || s[0] == '/')
		}),
		"extensionToLanguage": all(
			mapOf(someText),
			keysThat("must start with a dot", func(key string) bool { return strings.HasPrefix(key, ".") }),
			holds("not be empty", func(v node.Value) bool { return len(v.Pairs()) > 0 }),
		),
		"args": texts, "env": mapOf(anyText), "transport": among("stdio", "socket"), "workspaceFolder": anyText,
		"initializationOptions": anything, "settings": anything, "startupTimeout": atLeast(1), "shutdownTimeout": atLeast(1),
		"restartOnCrash": is(boolean), "maxRestarts": atLeast(0), "diagnostics": is(boolean),
	}, "command", "extensionToLanguage")

	userConfig = all(mapOf(userOption), keysThat("must be letters, digits and underscores, with no digit first", func(key string) bool {
		return key != "" && !unicode.IsDigit(rune(key[0])) && madeOf(key, "_")
	}))
	userOption = all(closedRecord(fields{
		"type": among("string", "number", "boolean", "directory", "file"), "title": anyText, "description": anyText,
		"required": is(boolean), "multiple": is(boolean), "sensitive": is(boolean), "min": is(number), "max": is(number), "options": texts,
		"default": byKind(map[string]shape{text: anything, number: anything, boolean: anything, list: texts}),
	}, "type", "title", "description"), holds("be required, or have a default among its options", hasAChoice))

	monitors = byKind(map[string]shape{text: pathTo(".json"), list: listOf(closedRecord(fields{
		"name": someText, "command": someText, "description": someText,
		"when": textThat("be always or on-skill-invoke:NAME", func(s string) bool {
			skill, ok := strings.CutPrefix(s, "on-skill-invoke:")
			return s == "always" || ok && skill != ""
		}),
	}, "name", "command", "description"))})
)

func hasAChoice(option node.Value) bool {
	options := option.Get("options")
	required, _ := option.Get("required").Bool()
	isDefault := func(v node.Value) bool { return v.Text() == option.Get("default").Text() }
	return !options.Exists() || required && len(options.Items()) > 0 || slices.ContainsFunc(options.Items(), isDefault)
}

// madeOf reports whether s holds only ASCII letters, digits and the given signs.
func madeOf(s, signs string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
}

// bundles are the extensions of packed MCP servers, which may also be given by URL.
var bundles = []string{".mcpb", ".dxt"}

// pathTo accepts a path from the plugin's root, with one of the extensions if any are given.
func pathTo(extensions ...string) shape {
	return all(anyText, func(v node.Value) (f *flaw) {
		name, extension := v.Text(), path.Ext(v.Text())
		switch {
		case strings.Contains(name, "://") && slices.Contains(bundles, extension) && slices.Contains(extensions, extension):
			return nil
		case !strings.HasPrefix(name, "./"):
			f = wrong(v, "has the path %q, which must start with ./", name)
		case extensions != nil && !slices.Contains(extensions, extension):
			f = wrong(v, "has the path %q, which must name a %s file", name, strings.Join(extensions, " or "))
		default:
			return nil
		}
		f.id = rules.BadPath
		return f
	})
}

func skillsPath(v node.Value) *flaw {
	if v.Text() == "." {
		return nil
	}
	return pathTo()(v)
}

func paths(one shape) shape { return byKind(map[string]shape{text: one, list: listOf(one)}) }

// filesOrInline accepts a file's path, a definition written in place, or a list of those.
func filesOrInline(inline shape, extensions ...string) shape {
	one := byKind(map[string]shape{text: pathTo(extensions...), object: inline})
	return byKind(map[string]shape{text: one, object: one, list: listOf(one)})
}
