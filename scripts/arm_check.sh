#!/usr/bin/env bash
# Runs the Arm kernels under qemu: their unit test, their results against this machine's, and the
# instructions that a hand takes with and without them. A count of instructions is not a time.
# It needs Rust's target aarch64-unknown-linux-gnu, and from Debian qemu-user-static,
# gcc-aarch64-linux-gnu and libc6-dev-arm64-cross.
set -euo pipefail
cd "$(dirname "$0")/.."

target=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=qemu-aarch64-static
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu

cargo test --quiet --locked --target $target -p bigtwo-core --lib cpu::
cargo build --quiet --locked --release --target $target --example fingerprint
cargo build --quiet --locked --release --example fingerprint
here=${CARGO_TARGET_DIR:-target}/release/examples/fingerprint
arm=${CARGO_TARGET_DIR:-target}/$target/release/examples/fingerprint

for work in "random 20000" "observations 2000" "heuristic 2000" "neural 1000" "expert 3" "master 3"; do
    read -r _ expected < <($here $work)
    for path in neon plain; do
        found=$(BIGTWO_CPU=$path qemu-aarch64-static "$arm" $work)
        [[ $found == "$path $expected" ]] || { echo "$work: $found, not $expected"; exit 1; }
    done
done
echo "Both Arm paths give this machine's results."

# qemu logs a line for each instruction.
instructions() { QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 qemu-aarch64-static -d exec,nochain "$arm" "$@" 2>&1 | wc -l; }

for work in "random 200" "observations 20" "neural 4"; do
    read -r name hands <<<"$work"
    for path in neon plain; do
        export BIGTWO_CPU=$path
        count=$(($(instructions "$name" $((2 * hands))) - $(instructions "$name" "$hands")))
        echo "$name, $path: $((count / hands)) instructions a hand"
    done
done
