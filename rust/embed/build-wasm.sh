#!/bin/sh
# Builds the WebAssembly module, with no path of this machine in it: build-wasm.sh OUTPUT
set -eu
target=wasm32-unknown-unknown
has_target() { [ -d "$(rustc --print sysroot)/lib/rustlib/$target" ]; }

command -v wasm-opt >/dev/null || {
    echo "wasm-opt is missing: install the package binaryen" >&2
    exit 1
}
toolchain=$PWD/target/wasm-toolchain
if ! has_target && [ ! -d "$toolchain" ] && ! rustup target add $target 2>/dev/null; then
    command -v micromamba >/dev/null || {
        echo "Rust has no $target target here: add it with rustup, or install micromamba" >&2
        exit 1
    }
    micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.96 rust-std-$target=1.96
fi
has_target || PATH=$toolchain/bin:$PATH

cargo fetch --locked --quiet
# The last prefix that matches is the one that counts. Flags are parted by the unit separator.
flags=$(printf -- '--remap-path-prefix=%s\037' "$PWD=." "$(rustc --print sysroot)=rust")
for crates in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*; do
    flags=$flags$(printf -- '--remap-path-prefix=%s\037' "$crates=crates")
done
# Without vector instructions, each operation on a set of cells would be spelled out row by row.
# The linker pads every address to five bytes unless it is told not to.
CARGO_ENCODED_RUSTFLAGS=$flags-Ctarget-feature=+simd128 cargo rustc --locked -p pawdoku-embed --crate-type cdylib \
    --profile wasm --target $target --target-dir target/wasm-build -- -Clink-arg=--compress-relocations
wasm-opt -Oz --enable-simd --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int \
    --enable-mutable-globals target/wasm-build/$target/wasm/pawdoku.wasm -o "$1"
