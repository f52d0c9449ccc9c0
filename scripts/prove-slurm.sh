#!/bin/sh
# Finishes a proof on Slurm, in rounds of JOBS leaves, each a job array. Run it again to resume.
# usage: prove-slurm.sh PROOF JOBS DIR SOLVE-FLAGS...
#
# Begin the proof with `sowstone prove --game SPEC --proof PROOF --time-limit 0`. Give `solve` a
# --time-limit below the partition's, so that a leaf that is too hard is split. DIR and this folder
# must be on a file system that the nodes share. Options for sbatch go in $SLURM_FLAGS, such as
# SLURM_FLAGS='--cpus-per-task=4 --mem=10G'.
set -eu
. "$(dirname "$0")/prove-rounds.sh"

run_jobs() {
  # shellcheck disable=SC2086
  sbatch --wait --quiet --job-name=sowstone --array="1-$count" --output="$round/%a.log" ${SLURM_FLAGS:-} \
    --wrap "$(quoted "$task" "$round") \$SLURM_ARRAY_TASK_ID $(quoted "$@")"
}

prove_in_rounds "$@"
