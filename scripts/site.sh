#!/bin/sh
# Builds the board as a static site, in target/site. Any file host can serve that folder.
# It needs Rust's WebAssembly target: rustup target add wasm32-unknown-unknown
# WASM_RUST names the bin folder of a toolchain with that target, if yours lacks it.
set -eu
cd "$(dirname "$0")/.."
target=${CARGO_TARGET_DIR:-target}
site=$target/site

rm -rf "$site" && mkdir -p "$site"
for family in konane connect sowing; do
  # The searches keep positions on the stack, for which the default of 1 MiB is too little.
  RUSTFLAGS="-C target-feature=+simd128 -C link-arg=-zstack-size=8388608" PATH="${WASM_RUST:+$WASM_RUST:}$PATH" \
    cargo build --locked --package sowstone-wasm --lib --features "$family" --target wasm32-unknown-unknown --profile wasm
  # The glue is the same for each family.
  cargo run --locked --package sowstone-wasm --bin bindgen -- "$target/wasm32-unknown-unknown/wasm/sowstone_wasm.wasm" "$site"
  mv "$site/engine_bg.wasm" "$site/$family.wasm"
done
cp crates/board/src/page/* crates/games/src/*/data/*.network "$site"
cp bindings/wasm/site/* "$site"
# A host would take `.gz` for an encoding of its own, and might unpack the file or not.
gzip -9 -n -S .gzip "$site"/*.wasm "$site"/*.network
echo "The site is in $site. To try it: python3 -m http.server --bind 127.0.0.1 --directory $site"
