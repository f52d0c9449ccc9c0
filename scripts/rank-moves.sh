#!/bin/sh
# Every legal move with its score, best first.
# usage: rank-moves.sh [GAME [DEPTH [POSITION]]]
game=${1:-oware} depth=${2:-14} position=${3:-startpos}

printf 'ugi\nposition %s\ngo depth %s\n' "$position" "$depth" |
  "${SOWSTONE:-sowstone}" --game "$game" --option MultiPV=500 |
  awk '$3 == "error:" { print > "/dev/stderr"; exit 1 }
    $6 == "multipv" { line[$7] = $18 "\t" $9 " " $10 }
    END { for (rank = 1; rank in line; rank++) print line[rank] }'
