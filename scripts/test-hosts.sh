#!/usr/bin/env bash
# Tests mem inside the real coding agents, against a mock model.
#
#   scripts/test-hosts.sh [go test flags]      e.g. -run 'TestSessions/codex' -v
#
# It installs the makers' npm packages, and Node from conda-forge if the one on
# PATH is too old. The agents then run in a network namespace that has only
# loopback, each with a new home folder and a made-up key. It needs Linux, Go,
# git, unshare and ip, and exits 77 on a machine that cannot run it.
#
# The programs are kept in MEM_HOSTS_DIR, by default ~/.cache/mem-hosts. To keep each
# test's home folder and the requests to the model, add -artifacts -outputdir DIR.
set -euo pipefail
cd "$(dirname "$0")/.."

node_version=22.22.3
pi_version=1.10.0
dir=${MEM_HOSTS_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/mem-hosts}

say() { echo "test-hosts: $*" >&2; }
cannot() { say "CANNOT RUN HERE: $*"; exit 77; }

# isolated COMMAND... runs a command with no network but loopback.
isolated() {
	unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# link NAME PATH puts a program in the only folder of the tests' PATH that has agents.
link() { ln -sfn "$2" "$dir/bin/$1"; }

install_node() {
	local prefix=$dir/node-$node_version
	if [[ ! -x $prefix/bin/node ]] && command -v micromamba >/dev/null; then
		say "installing Node $node_version"
		micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "nodejs=$node_version" >&2 || true
	fi
	PATH=$prefix/bin:$PATH
	node -e 'const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + Number(b) >= 22019 ? 0 : 1)' 2>/dev/null ||
		cannot "it needs Node 22.19 or later, or micromamba to install it"
	link node "$(node -p process.execPath)"
}

# install_packages FOLDER PACKAGE@VERSION... installs npm packages once, without running their scripts.
install_packages() {
	local prefix=$dir/$1
	shift
	[[ -e $prefix/installed && $(<"$prefix/installed") == "$*" ]] && return
	say "installing $*"
	npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error "$@" >&2 ||
		cannot "npm could not install $*"
	echo "$*" >"$prefix/installed"
}

# install_host NAME PACKAGE@VERSION PROGRAM, the last being the path under node_modules of what starts it.
install_host() {
	install_packages "$1-${2##*@}" "$2"
	link "$1" "$dir/$1-${2##*@}/node_modules/$3"
}

# check_plugins lints mem's plugins, and checks them against their hosts' types.
check_plugins() (
	local plugins=$PWD/internal/host/plugins host
	install_packages checks typescript@7.1.2 oxlint@1.99.0 @types/node@22.20.8 @opencode-ai/plugin@1.19.3
	cd "$dir/checks"
	ln -sfn "$dir/pi-$pi_version/node_modules/@earendil-works" node_modules/
	for host in opencode pi; do
		cat "$plugins/start.ts" "$plugins/$host.ts" >"$host.ts"
	done
	node_modules/.bin/tsc --noEmit --strict --skipLibCheck --module preserve --target es2023 --types node opencode.ts pi.ts
	node_modules/.bin/oxlint --deny-warnings opencode.ts pi.ts
)

isolated true 2>/dev/null || cannot "it needs unshare, ip and the right to make a network namespace"
mkdir -p "$dir/bin"
dir=$(cd "$dir" && pwd)
install_node
platform=linux-$(node -p process.arch)
install_host claude @anthropic-ai/claude-code@2.1.358 "@anthropic-ai/claude-code-$platform/claude"
install_host codex @openai/codex@0.177.3 .bin/codex
install_host gemini @google/gemini-cli@0.72.0 .bin/gemini
install_host copilot @github/copilot@1.0.102 "@github/copilot-$platform/copilot"
install_host opencode opencode-ai@1.19.5 "opencode-$platform/bin/opencode"
install_host pi @earendil-works/pi-coding-agent@$pi_version .bin/pi
check_plugins

# Modules cannot be fetched from inside the namespace.
go mod download
MEM_HOSTS_BIN=$dir/bin isolated go test -count=1 -timeout=30m ./tests/realhosts "$@"
