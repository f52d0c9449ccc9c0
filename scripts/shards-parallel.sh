#!/bin/sh
# Plays a match in shards with GNU parallel, then merges them. Run it again to resume.
# usage: shards-parallel.sh SHARDS DIR MATCH-FLAGS...
#
# The flags must include --seed. Options for parallel itself go in $PARALLEL, such as
# PARALLEL='--sshlogin a,b --workdir .' for machines that share this folder.
set -eu
shards=${1:?usage: $0 SHARDS DIR MATCH-FLAGS...} dir=${2:?} referee=${SOWSTONE_REFEREE:-sowstone-referee}
shift 2

. "$(dirname "$0")/quoted.sh"

mkdir -p "$dir"
# Whole commands go in as input, since parallel would rewrite a {} in a command of its own.
for shard in $(seq "$shards"); do
  quoted "$referee" match "$@" --shard "$shard/$shards" --out "$dir/shard-$shard.jsonl" --resume
  printf '\0'
done | parallel --null >/dev/null
"$referee" report "$dir"/shard-*.jsonl
