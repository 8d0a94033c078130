#!/usr/bin/env bash
# Runs the live tests against a real model on loopback.
#
#   scripts/live-test.sh [llama.cpp] [ollama]     (default: both)
#
# It fetches a small instruction-tuned model from Hugging Face, converts it to
# GGUF with Ollama, and serves it. It needs curl, Python and Go, and takes llama-server
# and ollama from PATH, or else from conda-forge with micromamba.
#
#   MEM_LIVE_DIR      where downloads are kept (default ~/.cache/mem-live)
#   MEM_LIVE_REPOS    the models to try, in order
#   MEM_LIVE_PORT     the first of two ports (default 18431)
#   MEM_LIVE_THREADS  llama-server's threads (default: its own choice)
#   MEM_LIVE_RUN      the tests to run (default ^TestLive)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
dir=${MEM_LIVE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/mem-live}
repos=${MEM_LIVE_REPOS:-Qwen/Qwen2.5-0.5B-Instruct Qwen/Qwen3-0.6B HuggingFaceTB/SmolLM2-135M-Instruct}
llama_port=${MEM_LIVE_PORT:-18431}
ollama_port=$((llama_port + 1))
# Small, so that an overflow is quick to provoke.
window=2048

(($#)) || set -- llama.cpp ollama
for server; do
	[[ $server == llama.cpp || $server == ollama ]] || { echo "usage: $0 [llama.cpp] [ollama]" >&2; exit 2; }
done
mkdir -p "$dir/home"
dir=$(cd "$dir" && pwd)

say() { echo "live-test: $*" >&2; }

# program NAME PACKAGE prints the path of a program, and installs it if need be.
program() {
	command -v "$1" && return
	if [[ ! -x $dir/$2/bin/$1 ]]; then
		command -v micromamba >/dev/null || { say "install $1, or micromamba"; return 1; }
		say "installing $2 from conda-forge"
		micromamba create --quiet --yes --prefix "$dir/$2" --channel conda-forge "$2=*=cpu*" >&2 || return
	fi
	echo "$dir/$2/bin/$1"
}

# The servers see none of the user's settings, keys or models.
isolated=(env -i "PATH=$PATH" "HOME=$dir/home" "OLLAMA_HOST=127.0.0.1:$ollama_port" OLLAMA_NO_CLOUD=1 "OLLAMA_CONTEXT_LENGTH=$window")

pid=
stop() {
	if [[ $pid ]]; then
		kill "$pid" 2>/dev/null || true
		wait "$pid" || true
	fi
	pid=
}
trap stop EXIT

# start PORT PATH COMMAND... starts a server, and waits until it answers at PATH.
start() {
	local port=$1 path=$2
	shift 2
	if (: <>"/dev/tcp/127.0.0.1/$port") 2>/dev/null; then
		say "port $port is in use; set MEM_LIVE_PORT"
		exit 1
	fi
	"${isolated[@]}" nice "$@" >"$dir/server-$port.log" 2>&1 &
	pid=$!
	for _ in {1..120}; do
		curl --silent --fail --noproxy '*' --output /dev/null "http://127.0.0.1:$port$path" && return
		kill -0 "$pid" 2>/dev/null || break
		sleep 1
	done
	say "$1 did not start; see $dir/server-$port.log"
	exit 1
}

fetch() {
	local file path
	for file in config.json generation_config.json tokenizer.json tokenizer_config.json model.safetensors; do
		path=$dir/models/$1/$file
		[[ -f $path ]] && continue
		curl --silent --show-error --fail --location --create-dirs --output "$path.part" \
			"https://huggingface.co/$1/resolve/main/$file" || return
		mv "$path.part" "$path"
	done
}

# convert makes a fetched model Ollama's model "live".
convert() {
	echo "FROM $dir/models/$1" >"$dir/Modelfile"
	"${isolated[@]}" "$ollama" create live --file "$dir/Modelfile" >"$dir/convert.log" 2>&1
}

ollama=$(program ollama ollama)
start "$ollama_port" /api/version "$ollama" serve
model=
for repo in $repos; do
	if fetch "$repo" && convert "$repo"; then
		model=$repo
		break
	fi
	say "cannot get or convert $repo"
done
[[ $model ]] || { say "no model is to be had"; exit 1; }
gguf=$("${isolated[@]}" "$ollama" show live --modelfile | sed -n 's/^FROM //p')
stop

MEM_TEST_PYTHON=$("$root/scripts/openai-python.sh") || say "OpenAI's Python package is not to be had, so the proxy's test will skip"
export MEM_TEST_PYTHON

status=0
for server; do
	if [[ $server == ollama ]]; then
		port=$ollama_port
		start "$port" /api/version "$ollama" serve
	else
		port=$llama_port
		llama=$(program llama-server llama.cpp)
		start "$port" /health "$llama" --model "$gguf" --host 127.0.0.1 --port "$port" \
			--ctx-size "$window" --threads "${MEM_LIVE_THREADS:--1}"
	fi
	say "testing $model on $server"
	MEM_LIVE_URL=http://127.0.0.1:$port/v1 MEM_LIVE_MODEL=live \
		go -C "$root" test -count=1 -timeout 60m -v -run "${MEM_LIVE_RUN:-^TestLive}" ./tests || status=1
	stop
done
exit "$status"
