#!/bin/sh
# Builds programs in crates of their own, which see only the public API of this checkout:
#  - the two in tests/release, which were written against the first release, and
#  - examples/library.rs without Cargo features, which is also checked for WebAssembly.
# WASM_RUST names the bin folder of a toolchain for wasm32-unknown-unknown, if yours lacks that target.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
outside=$root/target/outside
export CARGO_TARGET_DIR="$outside/target" XDG_CACHE_HOME="$outside/cache"

# usage: enter NAME DEFAULT_FEATURES [DEPENDENCY...]
enter() {
  rm -rf "${outside:?}/$1" && mkdir -p "$outside/$1/src" && cd "$outside/$1"
  cp "$root/Cargo.lock" .
  cat >Cargo.toml <<END
[workspace]

[package]
name = "$1"
edition = "2024"

[profile.dev]
debug = false

[dependencies]
sowstone = { path = '$root', default-features = $2 }
END
  shift 2
  for dependency; do echo "$dependency = \"1\"" >>Cargo.toml; done
}

enter clobber true
cp "$root"/tests/release/clobber/*.rs src
cargo test --quiet
cargo run --quiet -- match --games 2 --depth 2 --engine name=best --engine agent=random

enter api true serde serde_json
cp "$root/tests/release/api.rs" src/main.rs
cargo run --quiet

enter library false
cp "$root/examples/library.rs" src/main.rs
cargo run --quiet
PATH="${WASM_RUST:+$WASM_RUST:}$PATH" cargo check --quiet --target wasm32-unknown-unknown
