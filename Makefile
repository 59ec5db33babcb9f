PREFIX ?= $(HOME)/.local
CARGO ?= cargo
CARGO_TARGET_DIR ?= target

# Recipes read paths from the environment, so spaces and quotes in them stay text.
export CARGO_TARGET_DIR
# Not every shell expands the tilde in PREFIX=~/dir.
export INSTALL_DIR = $(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(HOME)$(PREFIX:~%=%),$(PREFIX))

PROGRAMS := $(basename $(notdir $(wildcard src/bin/git-ultragit*.rs)))

.PHONY: build debug demo managers test model-test compat-test crash-test fuzz agent-test mcp-test site-test formatter-test local-model package-test install uninstall bench rivals reading-eval targets-eval search-eval concerns-eval check-eval man

build:
	$(CARGO) build --locked --release --bins

debug:
	$(CARGO) build --locked --bins

demo: debug
	@scripts/demo.sh "$$CARGO_TARGET_DIR/debug"

# Husky, Lefthook, pre-commit, prek and Git LFS. Without them, their tests are skipped.
ULTRAGIT_MANAGERS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/ultragit-ci/managers
export ULTRAGIT_MANAGERS
managers:
	scripts/hook-managers.sh "$$ULTRAGIT_MANAGERS"

# ULTRAGIT_TEST_GIT=/path/to/git picks the git that the tests run.
# The targets are named, or cargo would also link each binary as a test that holds nothing.
test:
	$(CARGO) test --locked --no-fail-fast --lib --test e2e

# Random rewrites, checked against an oracle. TMPDIR=/dev/shm makes it faster.
SEEDS ?= 1000
FIRST_SEED ?= 0
model-test:
	SEEDS=$(SEEDS) FIRST_SEED=$(FIRST_SEED) $(CARGO) test --locked --test e2e record::rewrite_model::random -- --nocapture

# A team that mixes this version with the first release, which it builds from git's history.
compat-test:
	@CARGO="$(CARGO)" scripts/compat-test.sh "$$CARGO_TARGET_DIR/first-release"

# Kills each verb that writes, and fills the disk under it, at every call that changes a file.
crash-test:
	CRASH_POINTS=all $(CARGO) test --locked --test e2e crashes:: -- --nocapture

# libFuzzer on each parser, or on those in FUZZ_TARGETS. It needs a C++ compiler.
FUZZ_SECONDS ?= 60
fuzz:
	@CARGO="$(CARGO)" scripts/fuzz.sh "$$CARGO_TARGET_DIR/fuzz" $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Annotates small commits of REPO with a real model. The first run downloads it and llama.cpp.
REPO ?= .
export REPO
local-model: debug
	@scripts/local-model/run.sh "$$CARGO_TARGET_DIR/debug" "$$REPO"

# Runs five real agent clients against a mock of their model API. The first run downloads them.
# CLIENTS picks among claude, opencode, codex, gemini and copilot.
agent-test: debug
	@scripts/agent-test/run.sh "$$CARGO_TARGET_DIR/debug" $(CLIENTS)

# The VS Code extension, for `code --install-extension`. It needs npm.
.PHONY: vscode editor-test vscode-test
vscode:
	@scripts/package-vscode.sh "$$CARGO_TARGET_DIR/ultragit.vsix"

# The language server in real Neovim, and in real VS Code. The first run downloads the editor.
editor-test: debug
	@scripts/editor-test/run.sh "$$CARGO_TARGET_DIR/debug" neovim

vscode-test: debug vscode
	@scripts/editor-test/run.sh "$$CARGO_TARGET_DIR/debug" vscode "$$CARGO_TARGET_DIR/ultragit.vsix" "$$CARGO_TARGET_DIR/editor.png"

# Has the official client SDK call every tool. The first run downloads it.
# MCP_SCHEMAS names the folder schema/ of the specification's repository.
export MCP_SCHEMAS
mcp-test: debug
	@scripts/mcp-test/run.sh "$$CARGO_TARGET_DIR/debug" "$$MCP_SCHEMAS"

# Drives the site of REPO, and that of a made-up project, in Chromium. It saves screenshots.
site-test: debug
	@scripts/site-test/run.sh "$$CARGO_TARGET_DIR/debug" "$$REPO" "$$CARGO_TARGET_DIR/site-test"

# Reformats real projects with an assumption on every definition. The first run downloads them.
# FORMATTERS picks among ruff, prettier, rustfmt and gofmt.
formatter-test: debug
	@scripts/formatter-test/run.sh "$$CARGO_TARGET_DIR/debug" $(FORMATTERS)

# Installs the committed tree from cargo's archive and from a git URL, and runs the demo on each.
package-test:
	@CARGO="$(CARGO)" scripts/package-test.sh

# An archive for machines like this one, older ones too, in target/dist. See docs/installing.md.
.PHONY: dist dist-test cross-check
dist:
	@CARGO="$(CARGO)" scripts/dist/build.sh "$$CARGO_TARGET_DIR/dist"

# Installs that archive and runs the demo, on Linux also with glibc 2.17. The first run downloads it.
dist-test: dist
	@scripts/dist/test.sh "$$CARGO_TARGET_DIR/dist"

# Clippy on the code for macOS and Windows. The first run downloads their standard libraries.
cross-check:
	@CARGO="$(CARGO)" scripts/cross-check/run.sh $(TARGETS)

install: build
	mkdir -p "$$INSTALL_DIR/bin"
	install -m 755 $(PROGRAMS:%="$$CARGO_TARGET_DIR/release/%") "$$INSTALL_DIR/bin"
	ln -sf git-ultragit "$$INSTALL_DIR/bin/ultragit"
	umask 022 && env -i "$$INSTALL_DIR/bin/git-ultragit" help --install "$$INSTALL_DIR"

# By name, not by pattern: a third party's git-ultragit-<verb> stays.
uninstall:
	@for name in $(PROGRAMS) git-ultragit-help ultragit; do \
		rm -f "$$INSTALL_DIR/bin/$$name" "$$INSTALL_DIR/share/man/man1/$$name.1" || exit; \
	done
	rm -f "$$INSTALL_DIR/share/bash-completion/completions/git-ultragit" \
		"$$INSTALL_DIR/share/bash-completion/completions/ultragit" \
		"$$INSTALL_DIR/share/zsh/site-functions/_git-ultragit" \
		"$$INSTALL_DIR/share/fish/vendor_completions.d/git-ultragit.fish" \
		"$$INSTALL_DIR/share/fish/vendor_completions.d/ultragit.fish"

# ROWS=commit,store picks rows. BENCH_REPO=DIR is a real history, and BENCH_LARGE=DIR a large one.
# The driver only starts programs, and optimizing it would build every dependency again.
bench:
	@prefix=$$(mktemp -d) && trap 'rm -rf "$$prefix"' EXIT && \
	$(MAKE) -s install DESTDIR= PREFIX="$$prefix" >/dev/null && \
	BENCH_PREFIX="$$prefix" $(CARGO) bench --locked -q --profile dev --bench speed -- $(ROWS)

# The same work on git-chronicle and git-ai, which must be on PATH. CHART=FILE draws it.
export CHART
rivals:
	@$(MAKE) -s bench ROWS=rivals

EVALUATE = PYTHONPATH=scripts/eval python3 -B

# MEASURE is lines, trailers or records, and REPOS names the clones. See docs/reading.md.
MEASURE ?= lines
reading-eval: build
	@$(EVALUATE) scripts/reading-eval/evaluate.py "$$CARGO_TARGET_DIR/release" $(MEASURE) $(REPOS)

# REPOS names a clone of each project in labels.tsv. See docs/targets.md.
targets-eval: build
	@$(EVALUATE) scripts/targets-eval/evaluate.py "$$CARGO_TARGET_DIR/release" scripts/targets-eval/labels.tsv $(REPOS)

# REPOS names two or more clones, and after -- any that are only judged.
# It needs no crate, so rustc alone builds it in seconds.
concerns-eval:
	@mkdir -p "$$CARGO_TARGET_DIR"
	@rustc --edition 2024 -O benches/concerns/main.rs -o "$$CARGO_TARGET_DIR/concerns-eval"
	@"$$CARGO_TARGET_DIR/concerns-eval" $(REPOS)

# RIPGREP and FLASK name a clone of each.
export RIPGREP FLASK
search-eval: debug
	@$(EVALUATE) scripts/search-eval/evaluate.py "$$CARGO_TARGET_DIR/debug" "$$RIPGREP" "$$FLASK"

# REPOS holds clones of ripgrep and flask. OTHER_BIN names another build's programs, to compare.
check-eval: debug
	@$(EVALUATE) scripts/check-eval/replay.py "$(REPOS)" "$$CARGO_TARGET_DIR/debug" $(OTHER_BIN)

man: debug
	@prefix=$$(mktemp -d) && trap 'rm -rf "$$prefix"' EXIT && \
	env -i "$$CARGO_TARGET_DIR/debug/git-ultragit" help --install "$$prefix" >/dev/null && \
	mkdir -p man && rm -f man/*.1 && cp "$$prefix"/share/man/man1/*.1 man/
