#!/usr/bin/env bash
# Tests, cross-checks and times spinwalk on this machine's GPU, and writes one report. It needs an
# NVIDIA driver, and neither Go nor a network. Usage: run.sh [REPORT [FILTER...]]
# Filters, such as walk, narrow the cross-check and the benchmark to those cases.
set -uo pipefail
report=$(realpath -m "${1:-report.txt}")
filters=("${@:2}")
cd "$(dirname "$0")" || exit
: >"$report" || exit
failed=()

say() { echo "$*" | tee -a "$report"; }

step() {
  local title=$1 began=$SECONDS
  shift
  say "== $title: $*"
  "$@" 2>&1 | tee -a "$report" || failed+=("$title")
  say "-- $((SECONDS - began)) s"
}

step version ./spinwalk --version
step devices ./spinwalk devices
command -v nvidia-smi >/dev/null && step nvidia-smi nvidia-smi
step tests ./gpu.test -test.timeout 10m
step crosscheck ./spinwalk crosscheck --need-gpu "${filters[@]}"
if command -v compute-sanitizer >/dev/null; then
  for tool in memcheck racecheck synccheck; do
    step "$tool" compute-sanitizer --tool "$tool" --error-exitcode 1 ./spinwalk crosscheck --need-gpu --effort 1 "${filters[@]}"
  done
else
  say "== compute-sanitizer is not installed, so it did not run"
fi

baselines=()
if python3 -c 'import torch' 2>/dev/null && make -s -C baselines python PYTHON="$(command -v python3)"; then
  baselines=(--baselines baselines)
else
  say "== PyTorch or make is not installed, so no baseline ran"
fi
step bench ./spinwalk bench --backend gpu "${baselines[@]}" "${filters[@]}"
if [[ ${filters[0]-walk} == walk ]]; then
  step "a million walkers" ./spinwalk bench --backend gpu --seeds 1e6 --repeats 1 walk/swf/n=101 walk/swf/n=1001
fi

if ((${#failed[@]})); then
  say "FAILED: ${failed[*]}"
  exit 1
fi
say PASSED
