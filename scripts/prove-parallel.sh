#!/bin/sh
# Finishes a proof with GNU parallel, in rounds of JOBS leaves. Run it again to resume.
# usage: prove-parallel.sh PROOF JOBS DIR SOLVE-FLAGS...
#
# Begin the proof with `sowstone prove --game SPEC --proof PROOF --time-limit 0`. Give `solve` a
# --time-limit, so that a leaf that is too hard is split. Options for parallel itself go in
# $PARALLEL, such as PARALLEL='--sshlogin a,b --workdir .' for machines that share this folder.
set -eu
. "$(dirname "$0")/prove-rounds.sh"

run_jobs() {
  # Whole commands go in as input, since parallel would rewrite a {} in a command of its own.
  for job in $(seq "$count"); do
    quoted "$task" "$round" "$job" "$@"
    printf '\0'
  done | parallel --null
}

prove_in_rounds "$@"
