#!/bin/sh
# One shard of a match, as a task of a Slurm job array. A task that is requeued or resubmitted
# resumes. When all are done, merge them with: sowstone-referee report DIR/shard-*.jsonl
# usage: sbatch --array=1-SHARDS shards-slurm.sh SHARDS DIR MATCH-FLAGS...
#
# The flags must include --seed, and DIR must be on a file system that the nodes share.
#SBATCH --job-name=sowstone
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -eu
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array} shards=${1:?} dir=${2:?}
shift 2

mkdir -p "$dir"
exec "${SOWSTONE_REFEREE:-sowstone-referee}" match "$@" \
  --shard "$shard/$shards" --out "$dir/shard-$shard.jsonl" --resume
