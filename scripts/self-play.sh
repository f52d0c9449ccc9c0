#!/bin/sh
# One game of an agent against itself, with a new engine process for each move.
# usage: self-play.sh [GAME [DEPTH [AGENT]]]
game=${1:-connect4} depth=${2:-10} agent=${3:-best} moves=

ask() {
  printf 'position startpos moves %s\n%s\n' "$moves" "$1" |
    "${SOWSTONE:-sowstone}" --game "$game" --option Agent="$agent"
}

while move=$(ask "go depth $depth" | sed -n 's/^bestmove //p'); [ "${move:-0000}" != 0000 ]; do
  moves="$moves $move"
done
echo "moves$moves"
ask d
