GO      ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
BUILD    = -trimpath -ldflags '-s -w -X evolve/internal/cli/version.version=$(VERSION)'
PROGRAMS = ./cmd/evolve ./cmd/evolve-lab
TARGETS  = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
SOURCE_DATE_EPOCH ?= $(shell git log -1 --format=%ct 2>/dev/null || date +%s)
FUZZTIME ?= 1m
HARNESSES ?= @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4
HARNESS_DIR ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/evolve-harnesses

.PHONY: build test oracles agents race soak fuzz lint install cross calibrate bench dist

build: ## both programs, in bin/
	CGO_ENABLED=0 $(GO) build $(BUILD) -o bin/ $(PROGRAMS)

test: ## every test; those that need the real samples or a browser say so if they skip
	$(GO) test ./...
	@test -n "$$EVOLVE_SHARED" || echo 'skipped: the tests on real samples; set EVOLVE_SHARED to their folder'
	@test -n "$$EVOLVE_BROWSER$$(command -v chromium || command -v chromium-browser || command -v google-chrome)" || echo 'skipped: the browser tests; install chromium or set EVOLVE_BROWSER'

oracles: ## check's load verdicts against the real Claude Code and Codex, run with no network (needs Linux and npm)
	npm install --no-audit --no-fund --prefix "$(HARNESS_DIR)" $(HARNESSES)
	EVOLVE_ORACLES="$(HARNESS_DIR)/node_modules/.bin" $(GO) test -count=1 -v ./internal/dev/oracles

agents: ## try against the real Claude Code, Codex and promptfoo, with a stand-in for the model (needs Linux and npm)
	npm install --no-audit --no-fund --prefix "$(HARNESS_DIR)" $(HARNESSES) promptfoo@0.121.20
	EVOLVE_AGENTS="$(HARNESS_DIR)/node_modules/.bin" $(GO) test -count=1 -run '^TestReal' ./internal/lab/run ./cmd/evolve-lab

race: ## the concurrent parts and a short soak, under the race detector (needs a C compiler)
	$(GO) test -race ./ledger ./internal/daemon/... ./internal/store ./internal/store/ingest ./internal/dev/soak ./internal/lab/run/proc ./internal/lab/run/scenarios ./internal/lab/run/try ./internal/lab/ledgerbranch

soak: ## 500 rounds of killing the daemon and commands as they write
	$(GO) test ./internal/dev/soak -v -timeout 0 -rounds 500 -seed 0

fuzz: ## every fuzz target, for FUZZTIME each
	@git grep -o '^func Fuzz[A-Za-z0-9]*' -- '*_test.go' | while IFS=': ' read -r file _ target; do echo $$file $$target; \
		$(GO) test ./$${file%/*} -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) || exit 1; done

lint: ## gofmt, go vet and golangci-lint, tests included
	@test -z "$$(gofmt -l . | tee /dev/stderr)"
	$(GO) vet ./...
	golangci-lint run ./...
	cd bench && $(GO) vet ./... && golangci-lint run ./...

install: ## both programs, in GOBIN (by default ~/go/bin)
	CGO_ENABLED=0 $(GO) install $(BUILD) $(PROGRAMS)

cross: ## check that every supported system builds
	@for target in $(TARGETS); do echo $$target; \
		CGO_ENABLED=0 GOOS=$${target%/*} GOARCH=$${target#*/} $(GO) build -trimpath $(PROGRAMS) || exit 1; done

calibrate: ## how often the decision rule accepts, in simulated and real worlds
	$(GO) run ./internal/dev/calibrate/cmd

bench: build ## evolve beside its peers (SQLite needs a C compiler); for the choices, ARGS=-help
	cd bench && $(GO) build -trimpath -o ../bin/ . ./peers
	bin/bench $(ARGS)

dist: ## an archive for each system, and checksums.txt, in dist/; the same commit and Go give the same bytes
	rm -rf dist
	EVOLVE_MANUAL_DIR="$(CURDIR)/dist/stage" SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) TZ=UTC $(GO) test -trimpath -count=1 -run '^TestManual$$' $(PROGRAMS)
	@for target in $(TARGETS); do echo $$target; os=$${target%/*} arch=$${target#*/}; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO) build $(BUILD) -o dist/stage/bin/$${os}_$$arch/ $(PROGRAMS) || exit 1; done
	$(GO) run -trimpath ./internal/dev/release -version $(VERSION) -time $(SOURCE_DATE_EPOCH) -out dist \
		dist/stage/bin dist/stage/man dist/stage/completions LICENSE *.md docs contrib skills
	rm -rf dist/stage
