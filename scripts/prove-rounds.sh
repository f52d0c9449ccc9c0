# The loop of prove-parallel.sh and prove-slurm.sh. Each defines `run_jobs`, which is given the flags
# for `solve`, and runs $task on the $count jobs in the folder $round.
. "$(dirname "$0")/quoted.sh"
task=$(cd "$(dirname "$0")" && pwd)/prove-task.sh sowstone=${SOWSTONE:-sowstone}

# A worker that was killed leaves no result, and its job is listed again.
take_results() {
  [ -n "$(find "$round" -name '*.json' -size +0)" ] || return 1
  "$sowstone" prove --proof "$proof" --results "$round"/*.json >&2 || exit
}

prove_in_rounds() {
  proof=${1:?usage: $0 PROOF JOBS DIR SOLVE-FLAGS...} most=${2:?} round=${3:?}/round idle=0
  shift 3
  mkdir -p "$round"
  take_results || true
  while :; do
    rm -f "$round"/*.json "$round"/*.txt
    "$sowstone" prove --proof "$proof" --jobs "$most" >"$round/jobs.txt"
    count=$(($(wc -l <"$round/jobs.txt")))
    [ "$count" -gt 0 ] || break
    run_jobs --game "$(awk '{ print $4; exit }' "$proof")" "$@" || true
    if take_results; then idle=0; else idle=$((idle + 1)); fi
    [ "$idle" -lt 3 ] || { echo "error: three rounds in a row gave no result" >&2 && exit 1; }
  done
  "$sowstone" prove --proof "$proof"
}
