#!/usr/bin/env bash
# Builds and runs the hardware check, in a folder that pack.py made. See docs/hardware-check.md.
set -euo pipefail

readonly SCENARIOS=(plain names graph streams threads cooperative config driver reset exit status)
readonly BUILDS=(nvcc per-thread rdc clang)
readonly OVERHEAD_ROUNDS=7
# Leaves time, within eight minutes, to write the archive.
readonly DEADLINE_SECONDS=450
readonly MOST_BYTES=16000000

die() {
  echo "run.sh: $1" >&2
  exit 2
}

skip() {
  echo "$2" >"$results/$1.skipped"
  echo "$1: not run: $2"
}

# step NAME SECONDS COMMAND...: keeps the command's output and status, and never fails.
step() {
  local name=$1 limit=$2 left=$((DEADLINE_SECONDS - SECONDS)) status=0
  if ((left < limit)); then
    skip "$name" "too little time was left"
    return
  fi
  timeout --kill-after=5 "$limit" "${@:3}" >"$results/$name.out" 2>"$results/$name.err" ||
    status=$?
  echo "$status" >"$results/$name.status"
  echo "$name: status $status"
}

succeeded() { [[ -f $results/$1.status && $(<"$results/$1.status") == 0 ]]; }

# needs STEP PART...: skips the step unless the parts were built.
needs() {
  local part
  for part in "${@:2}"; do
    if [[ ! -f $work/$part ]]; then
      skip "$1" "$part was not built"
      return 1
    fi
  done
}

# traced NAME BUILD SCENARIO
traced() {
  needs "$1" shim "$2" || return 0
  mkdir "$results/$1"
  cp parameters.txt "$results/$1"
  step "$1" 20 env CUDA_INJECTION64_PATH="$work/shim" ROOFLINE_TRACE="$results/$1" "$work/$2" "$3"
}

build_shim() {
  local toolkit folder flags=()
  # nvcc on the path may be a script that calls the real one.
  toolkit=$("$nvcc" --dryrun -c samples/device.cu 2>&1 | sed -n 's/^#\$ TOP=//p' | tail -n 1)
  for folder in "$toolkit" "$toolkit/extras/CUPTI" ${CUPTI_PATH:+"$CUPTI_PATH"}; do
    flags+=(-isystem "$folder/include" "-L$folder/lib64" "-L$folder/lib")
    flags+=("-Wl,-rpath,$folder/lib64" "-Wl,-rpath,$folder/lib")
  done
  step build-shim 150 "${CXX:-g++}" -std=c++20 -O2 -shared -fPIC -I. runtime/{record,shim}/*.cpp \
    "${flags[@]}" -lcupti -pthread -Wl,-z,nodelete -Wl,-z,defs -o "$work/shim"
}

compile() {
  step "build-$1" 150 "$nvcc" -std=c++17 -O2 "-arch=$arch" "${@:2}" -o "$work/$1"
}

build() {
  case $1 in
  shim) build_shim ;;
  nvcc) compile nvcc samples/samples.cu -ldl -lpthread ;;
  per-thread) compile per-thread --default-stream per-thread samples/samples.cu -ldl -lpthread ;;
  rdc) compile rdc -rdc=true samples/samples.cu -ldl -lpthread ;;
  # A copy of the folder may have lost its modes.
  clang) step build-clang 10 install -m 755 samples-clang "$work/clang" ;;
  counters) compile counters samples/counters.cu ;;
  measure) compile measure -I. runtime/measure/*.cu runtime/measure/*.cpp ;;
  esac
}

build_all() {
  local part
  for part in "$@"; do
    while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
    build "$part" &
  done
  wait
}

build_only() {
  local parts=("$@") part failed=0
  ((${#parts[@]})) || parts=("${PARTS[@]}")
  for part in "${parts[@]}"; do
    [[ " ${PARTS[*]} " == *" $part "* ]] || die "'$part' is not one of: ${PARTS[*]}"
  done
  arch=sm_75
  build_all "${parts[@]}"
  for part in "${parts[@]}"; do
    if [[ ! -f $results/build-$part.skipped ]] && ! succeeded "build-$part"; then
      cat "$results/build-$part.err" >&2
      failed=1
    fi
  done
  return "$failed"
}

find_gpu() {
  "$nvcc" samples/device.cu -o "$work/device" || die "nvcc cannot build a program"
  step device 60 "$work/device" >/dev/null
  succeeded device || die "there is no usable GPU ($(<"$results/device.err"))"
  cat "$results/device.out"
  arch=$(grep -o 'sm_[0-9]*' "$results/device.out")
}

measure_overhead() {
  local round shape name
  for ((round = 1; round <= OVERHEAD_ROUNDS; ++round)); do
    for shape in few-blocks many-blocks; do
      name=overhead-$shape-$round
      # The order alternates, so that a drifting clock favours neither.
      ((round % 2)) || traced "$name-traced" nvcc "$shape"
      if needs "$name-bare" nvcc; then step "$name-bare" 20 "$work/nvcc" "$shape"; fi
      ((round % 2 == 0)) || traced "$name-traced" nvcc "$shape"
    done
  done
}

collect_counters() {
  local ncu metrics=(
    smsp__sass_thread_inst_executed_op_{fadd,fmul,ffma}_pred_on.sum
    dram__bytes.sum lts__t_bytes.sum smsp__inst_executed.sum
    l1tex__t_{sectors,requests}_pipe_lsu_mem_global_op_{ld,st}.sum
    l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{ld,st}.sum
  )
  if [[ $arch == sm_10? ]]; then
    metrics+=(smsp__sass_thread_inst_executed_op_{fadd2,fmul2,ffma2}_pred_on.sum)
  fi
  if ! ncu=$(command -v ncu || command -v "$(dirname "$nvcc")/ncu"); then
    skip counters "ncu is not installed"
  elif needs counters counters; then
    step counters 90 "$ncu" --clock-control none --csv --page raw --print-units base \
      --metrics "$(IFS=, && echo "${metrics[*]}")" "$work/counters"
  fi
}

archive() {
  tar -czf "$destination/results.tar.gz" -C "$results" .
  if (($(wc -c <"$destination/results.tar.gz") > MOST_BYTES)); then
    echo "run.sh: the results are too large, so each file is cut short" >&2
    find "$results" -type f -size +32k -exec truncate --size=32K {} +
    tar -czf "$destination/results.tar.gz" -C "$results" .
  fi
  echo "wrote $destination/results.tar.gz in $SECONDS s"
}

check() {
  local build scenario
  mkdir -p "$1" || die "cannot create '$1'"
  find_gpu
  # Scoring reads the sources that ran, whatever has changed since.
  cp -r samples examples "$results"
  step versions 20 "$nvcc" --version
  build_all "${PARTS[@]}"
  for build in "${BUILDS[@]}"; do
    for scenario in "${SCENARIOS[@]}"; do traced "$build-$scenario" "$build" "$scenario"; done
  done
  measure_overhead
  if needs ceilings measure; then step ceilings 90 "$work/measure"; fi
  collect_counters
  archive
}

readonly PARTS=(shim "${BUILDS[@]}" counters measure)
[[ ${1:-} == --build-only || ($# == 1 && $1 != -*) ]] ||
  die "usage: run.sh RESULTS_DIR, or run.sh --build-only [PART...]"
destination=$(realpath -m -- "$1")
cd "$(dirname "$0")"
[[ -f parameters.txt ]] || die "run the copy of this script in the folder that pack.py makes"
nvcc=$(command -v nvcc || command -v "${CUDA_PATH:-/usr/local/cuda}/bin/nvcc") ||
  die "there is no nvcc; put it on the path, or set CUDA_PATH"
export LC_ALL=C
unset CUDA_INJECTION64_PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
results=$work/results
mkdir "$results"

if [[ $1 == --build-only ]]; then build_only "${@:2}"; else check "$destination"; fi
