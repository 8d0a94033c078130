#!/usr/bin/env bash
# Builds a release archive for this machine's system and processor, and prints its path.
#
# usage: scripts/release.sh [VERSION [FOLDER]]
#
# The version defaults to what git describes, and the folder to dist. To build for
# another target, set GOOS, GOARCH and a C cross-compiler in CC.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

version=${1:-$(git -C "$root" describe --tags --always --dirty)}
if [[ ! $version =~ ^[A-Za-z0-9][A-Za-z0-9.+-]*$ ]]; then
	echo "release.sh: the version may hold only letters, digits, '.', '+' and '-'" >&2
	exit 2
fi
mkdir -p "${2:-$root/dist}"
out=$(cd "${2:-$root/dist}" && pwd)
name=mem-$version-$(go env GOOS)-$(go env GOARCH)

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir "$stage/$name"
cd "$root"

CGO_ENABLED=1 go build -trimpath -ldflags "-s -w -X main.release=$version" -o "$stage/$name/mem" ./cmd/mem
cp -R README.md DESIGN.md LICENSE docs example "$stage/$name"

# The binary holds its dependencies, whose licences ask to travel with it.
CGO_ENABLED=1 go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/mem | sort -u |
	while read -r module dir; do
		printf '==> %s\n\n' "$module"
		find "$dir" -maxdepth 1 -iname 'licen[cs]e*' -exec cat {} +
		echo
	done >"$stage/$name/THIRD_PARTY_LICENSES"

tar -C "$stage" -czf "$out/$name.tar.gz" "$name"
(cd "$out" && { sha256sum "$name.tar.gz" 2>/dev/null || shasum -a 256 "$name.tar.gz"; } >"$name.tar.gz.sha256")
echo "$out/$name.tar.gz"
