#!/usr/bin/env bash
# Fetches the public transcripts that the scorer learns from into a folder: scripts/training-data.sh FOLDER
# internal/train/public names each repository, its commit and its sessions. A project that is there already is kept.
# MEM_TRAINING_REMOTE replaces https://github.com, to fetch from a mirror.
set -euo pipefail

folder=${1:?usage: scripts/training-data.sh FOLDER}
remote=${MEM_TRAINING_REMOTE:-https://github.com}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$folder"

for labels in "$(dirname "$0")"/../internal/train/public/*.txt; do
	name=$(basename "$labels" .txt)
	[ -d "$folder/$name" ] && continue
	read -r _ repository commit _ <"$labels"
	echo "$repository" >&2
	git init -q --bare "$scratch/git"
	git -C "$scratch/git" remote add origin "$remote/$repository"
	git -C "$scratch/git" fetch -q --depth 1 --filter=blob:none origin "$commit" # a file comes when it is read
	mkdir "$scratch/$name"
	while read -r session; do
		git -C "$scratch/git" cat-file blob "$commit:$session/full.jsonl" >"$scratch/$name/${session//\//-}.jsonl"
	done < <(sed -n 's/^session //p' "$labels")
	mv "$scratch/$name" "$folder/"
	rm -rf "$scratch/git"
done
