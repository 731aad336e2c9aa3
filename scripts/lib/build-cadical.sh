#!/usr/bin/env bash
# Compiles CaDiCaL into one object file.
# Usage: build-cadical.sh SOURCE OBJECT COMPILER [FLAG]...
set -euo pipefail
source=$1 object=$2
shift 2
parts=$(mktemp -d)
trap 'rm -rf "$parts"' EXIT
cd "$parts"
# Contraction would let native and wasm search differently. The first three files are programs or another API.
find "$source/src" -name '*.cpp' ! -name cadical.cpp ! -name mobical.cpp ! -name ipasir.cpp -print0 |
  xargs -0 -n 4 -P "$(getconf _NPROCESSORS_ONLN)" "$@" -c -w -O2 -std=c++17 -ffp-contract=off -fno-exceptions \
    -ffunction-sections -fdata-sections -DNDEBUG -DQUIET -DNBUILD -DNUNLOCKED -DNTRACING
"$1" -r -nostdlib -o "$object" ./*.o
