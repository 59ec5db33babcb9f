#!/bin/sh
# A tour of Ultragit in a throwaway clone of this repository. It calls no provider and
# writes only to a temporary folder. To extend it, write a scene and add it at the end.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1/git-ultragit" ]; then
    echo "usage: $0 DIR, where DIR holds the built binaries; 'make demo' does both" >&2
    exit 2
fi
bin=$(CDPATH='' cd -- "$1" && pwd)
source=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'cd / && rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

bold='' plain=''
if [ -t 1 ] && [ -z "${NO_COLOR:-}" ]; then
    bold=$(printf '\033[1m') plain=$(printf '\033[0m')
fi

# Runs a command out of reach of the user's keys, config and hooks.
isolated() {
    env -i PATH="$bin:$PATH" HOME="$scratch" TERM="${TERM:-dumb}" NO_COLOR="${NO_COLOR:-}" \
        GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat "$@"
}

say() {
    printf '\n# %s\n' "$*"
}

# Prints a command line, then runs that very text.
run() {
    printf '%s$ %s%s\n' "$bold" "$1" "$plain"
    isolated sh -c "$1"
}

prepare() {
    cd "$scratch"
    isolated git config --global user.name 'Demo Author'
    isolated git config --global user.email demo@example.com
    isolated git config --global init.defaultBranch main
    isolated git config --global advice.detachedHead false
    isolated git config --global safe.directory '*'
    if [ -e "$source/.git" ]; then
        ln -s "$source" ultragit
    else
        # A source archive has no history to clone.
        isolated git init --quiet ultragit
        cp -R "$source/Cargo.toml" "$source/src" ultragit
        isolated git -C ultragit add .
        isolated git -C ultragit commit --quiet -m 'Import the sources' \
            -m 'They come from an archive, so this one commit stands for their whole history.'
    fi
}

scene_ask() {
    say 'Clone a project, here this one, and ask why a function is as it is. Nothing is set up.'
    run 'git clone --quiet --no-hardlinks ultragit demo'
    cd demo
    isolated git remote remove origin
    run 'git ultragit read take_moved --max-tokens 250'
}

scene_init() {
    say 'Those reasons came from commit messages. To keep more of them, set Ultragit up.'
    run 'git ultragit init'
}

scene_commit() {
    cat >src/tls.rs <<'RUST'
pub struct TlsSessionCache {
    max_sessions: usize,
}

impl TlsSessionCache {
    pub fn new() -> Self {
        Self { max_sessions: 4 }
    }
}
RUST
    isolated git add src/tls.rs
    isolated git ultragit commit -qm 'Cache TLS sessions' \
        --reasoning 'A full handshake takes two seconds on the gateway'
    say 'Commit a change together with its reasons.'
    cat >src/pool.rs <<'RUST'
pub struct Pool {
    idle: Vec<Connection>,
}

impl Pool {
    pub fn acquire(&mut self) -> Option<Connection> {
        self.idle.pop()
    }
}
RUST
    run 'git add src/pool.rs'
    run 'git ultragit commit -m "Pool MQTT connections" --task PROJ-442 \
    --reasoning "Bounded pool: an unbounded one ran out of sockets under reconnect storms" \
    --dependencies "Assumes max_sessions in TlsSessionCache is 4"'
}

scene_show() {
    say 'The reasons are now a git note, tied to the definitions that changed.'
    run 'git ultragit show'
    say 'Plain git reads it too.'
    run 'git notes --ref=ultragit show | head -n 20'
}

scene_rebase() {
    say 'Fix it up with a reason of its own, and squash the two in a rebase.'
    printf '\nimpl Drop for Pool {\n    fn drop(&mut self) {\n        self.idle.clear();\n    }\n}\n' >>src/pool.rs
    run 'git ultragit commit -qa --fixup HEAD --reasoning "The broker counts idle connections until they close"'
    run 'GIT_SEQUENCE_EDITOR=: git rebase -qi --autosquash HEAD~2'
    say 'The new commit has both reasons.'
    run 'git ultragit show'
}

scene_read() {
    say 'Later, someone is about to change another file, and asks about it first.'
    run 'git ultragit read src/tls.rs'
    say 'They change the value anyway. The check names what may break.'
    run "sed 's/max_sessions: 4/max_sessions: 16/' src/tls.rs >edited && mv edited src/tls.rs"
    status=0
    run 'git ultragit check' || status=$?
    say "It exits with $status, which fails a hook or a CI job until the change is acknowledged."
    [ "$status" -eq 3 ]
}

prepare
scene_ask
scene_init
scene_commit
scene_show
scene_rebase
scene_read
# The worker must be gone before its repository is.
isolated git ultragit annotate --drain >/dev/null 2>&1
