#!/bin/sh
# Fuzzes each parser in turn with libFuzzer, after `cargo install --locked cargo-fuzz`.
# What fails is saved in fuzz/artifacts.
# usage: scripts/fuzz.sh [SECONDS [PARSER...]]
set -eu
cd "$(dirname "$0")/../fuzz"
seconds=${1:-300} seeds=../tests/data/fuzz
[ $# -gt 1 ] && shift || set -- "$seeds"/*
for parser; do
  export PARSER="${parser##*/}"
  mkdir -p "corpus/$PARSER"
  [ "$PARSER" != network ] || cp ../tests/data/*.network corpus/network
  # Without a sanitizer it builds on stable Rust. Overflows and debug assertions are still checked.
  cargo fuzz run --sanitizer none parser "corpus/$PARSER" "$seeds/$PARSER" -- \
    -max_total_time="$seconds" -timeout=10 -print_final_stats=1
done
