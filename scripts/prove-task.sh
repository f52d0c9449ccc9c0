#!/bin/sh
# Solves one line of a round's jobs, for prove-parallel.sh and prove-slurm.sh.
# usage: prove-task.sh ROUND-DIR LINE SOLVE-FLAGS...
set -eu
round=$1 job=$2
shift 2
sed -n "${job}p" "$round/jobs.txt" >"$round/$job.txt"
exec "${SOWSTONE:-sowstone}" solve --json --stats "$@" "$round/$job.txt" >"$round/$job.json"
