#!/usr/bin/env bash
# Proves that include/cuda.h agrees with NVIDIA's header. Usage: check-header.sh FOLDER-OF-THE-REAL-cuda.h
set -euo pipefail
real=$1
own=$(dirname "$0")/include
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# One program prints the facts under either header. Declaring a call again fails to compile if its
# signature differs.
{
  cat <<'C'
#include <cuda.h>
#include <stddef.h>
#include <stdio.h>
#define QUOTED(text) #text
#define EXPANDED(text) QUOTED(text)
int main(void) {
#define STRUCT(name, fields) { typedef name S; printf("%s %zu\n", #name, sizeof(S)); fields }
#define FIELD(type, name) \
  printf(" %s %zu %d\n", #name, offsetof(S, name), __builtin_types_compatible_p(type, __typeof__(((S *)0)->name)));
#include "cuda_structs.inc"
#ifdef CUDA_VERSION
#define CALL(name, version, parameters, arguments) { CUresult name parameters; puts(EXPANDED(name)); }
#else
#define CALL(name, version, parameters, arguments) puts(#name version);
#endif
#include "cuda_calls.inc"
C
  grep -oE '\bCU(DA)?_\w+( =| [0-9])' "$own/cuda.h" | sed -E 's/ .*//; s/.*/printf("& %lld\\n", (long long)&);/'
  grep -oE '\bCU\w+;$' "$own/cuda.h" | sed -E 's/;//; s/.*/printf("& %zu\\n", sizeof(&));/'
  echo '}'
} >"$work/facts.c"

cc -w -I"$real" -idirafter "$own" -o "$work/real" "$work/facts.c"
cc -w -I"$own" -o "$work/own" "$work/facts.c"
diff <("$work/real") <("$work/own")
echo "cuda.h: $("$work/own" | wc -l) facts agree"
