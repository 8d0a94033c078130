#!/usr/bin/env bash
# Prints the path of a Python that has OpenAI's package, which the proxy's tests
# hold a conversation with. It installs that in the user's cache the first time.
set -euo pipefail

version=3.76.1
venv=${XDG_CACHE_HOME:-$HOME/.cache}/mem-ci/openai-$version

if ! "$venv/bin/python" -c 'import openai' 2>/dev/null; then
	python3 -m venv --clear "$venv" >&2
	"$venv/bin/python" -m pip install --quiet "openai==$version" >&2
fi
echo "$venv/bin/python"
