#!/usr/bin/env bash
# Unpacks a bundle, and does a newcomer's first steps with nothing else of roofline's or LLVM's.
set -euo pipefail

examples=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../examples")
toolkit=${2:+$(realpath "$2")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/project"
tar -xzf "${1:?usage: try-bundle.sh ARCHIVE [CUDA_TOOLKIT]}" -C "$work"
cp "$examples"/{saxpy,transpose}.cu "$work/project"
cd "$work/project"
export PATH=$work/roofline/bin:/usr/bin:/bin XDG_CACHE_HOME=$work/cache CUDA_PATH=$work

# expect PATTERN COMMAND...
expect() {
  "${@:2}" >../said 2>&1 || echo "exit status $?" >>../said
  if ! grep -qE -- "$1" ../said; then
    echo "try-bundle.sh: '${*:2}' did not say '$1', but:" >&2
    cat ../said >&2
    exit 1
  fi
}

sed -i '1i #include <cmath>\n#include <cstdio>\n#include <vector>' saxpy.cu
expect 'saxpy +memory +dram +134 MFLOP +805 MB' roofline analyze saxpy.cu
read -ra flags < <(roofline flags 2>/dev/null)
expect "warning: kernel 'saxpy' is memory-bound" \
  clang++-22 "${flags[@]}" --cuda-gpu-arch=sm_90 -fsyntax-only saxpy.cu
cp transpose.cu transpose.hip
expect '\(LLVM\)' roofline analyze transpose.hip
expect 'id="c1-glyph' roofline analyze saxpy.cu --format html
expect baseline roofline check saxpy.cu --update-baseline
sed -i 's/x\[i\]/x[8 * i]/' saxpy.cu
expect 'exit status 1' roofline check saxpy.cu
if [ -n "$toolkit" ]; then
  read -ra flags < <(CUDA_PATH=$toolkit roofline flags)
  clang++-22 "${flags[@]}" --cuda-gpu-arch=sm_90 -w "$examples/smooth.cu" -L"$toolkit"/lib{,64} -lcudart
  expect 'damp .* 200 ' env CUDA_PATH="$toolkit" PATH="$PATH:$toolkit/bin" roofline predict "$examples/smooth.cu" -- 50000000 200
fi
echo "the bundle works"
