#!/bin/sh
# The textbook's three counters by depth, with and without pruning, as CSV.
# usage: counters.sh [GAME [DEEPEST [POSITION]]]
game=${1:-konane} deepest=${2:-7} position=${3:-startpos}

echo agent,depth,evals,cutoffs,branching
for agent in minimax alphabeta; do
  { echo "position $position"; seq -f 'go depth %g' "$deepest"; } |
    "${SOWSTONE:-sowstone}" --game "$game" --option Agent=$agent |
    awk -v agent=$agent '$3 == "error:" { print > "/dev/stderr"; exit 1 }
      $3 == "stats" { print agent "," ++depth "," $5 "," $7 "," $9 }'
done
