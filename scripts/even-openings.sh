#!/bin/sh
# Random openings that `best` scores within 100 cp of even, so that the play decides the games.
# usage: scripts/even-openings.sh [GAME] [PLIES] [OPENINGS-TO-TRY]
set -eu
game=${1:-konane}
sowstone-referee openings --game "$game" --plies "${2:-6}" --count "${3:-1500}" |
  while read -r opening; do
    printf 'position %s\ngo nodes 50000\n' "$opening" | sowstone --game "$game" |
      awk -v opening="$opening" '
        { for (i = 1; i < NF; i++) if ($i == "score") even = $(i + 1) == "cp" && $(i + 2) ^ 2 < 100 ^ 2 }
        END { if (even) print opening }'
  done
