#!/bin/sh
# The score of each Level against the one below it, and of level 1 against random.
# usage: scripts/levels.sh [GAME] [GAMES]
set -eu
below=agent=random
for level in 1 2 3 4 5 6 7 8 9 10; do
  sowstone-referee match --game "${1:-konane}" --games "${2:-400}" --seed 1 --movetime 10 --concurrency 2 \
    --engine name=higher level=$level --engine name=lower $below |
    awk -v level=$level '$2 == "higher" { for (i = 3; i <= NF; i++) if ($i ~ /%$/) { print level, $i; exit } }'
  below=level=$level
done
