#!/usr/bin/env bash
# Compiles the parts of LLVM that irlens links, for wasm. Usage: build-llvm.sh SOURCE BUILD
set -euo pipefail
source=$1 build=$2

# Debian's tablegen stands in for both that a cross build would otherwise compile first.
mkdir -p "$build/native-tools"
for tool in llvm-tblgen llvm-min-tblgen; do
  ln -sf "$(command -v llvm-tblgen-22)" "$build/native-tools/$tool"
done

emcmake cmake -G Ninja -S "$source/llvm" -B "$build" \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" \
  -DLLVM_TARGETS_TO_BUILD= -DLLVM_HOST_TRIPLE=wasm32-unknown-emscripten -DLLVM_DEFAULT_TARGET_TRIPLE= \
  -DLLVM_NATIVE_TOOL_DIR="$build/native-tools" -DLLVM_TABLEGEN="$build/native-tools/llvm-tblgen" \
  -DLLVM_ENABLE_{THREADS,ZLIB,ZSTD,LIBXML2,LIBEDIT,LIBPFM,BACKTRACES,CRASH_OVERRIDES,UNWIND_TABLES,PIC,BINDINGS}=OFF \
  -DLLVM_INCLUDE_{TESTS,EXAMPLES,BENCHMARKS,DOCS,UTILS,TOOLS,RUNTIMES}=OFF

cd "$build"
ninja -j "$(nproc)" LLVMAsmParser LLVMCore LLVMBitReader

# These targets drag in hundreds of files that are never linked, so archive their own objects alone. After the
# slash comes a pattern for the objects that are needed.
for part in 'Analysis/.*' 'TransformUtils/.*' 'InstCombine/.*' ProfileData/ProfileSummaryBuilder \
  'ScalarOpts/ADCE|EarlyCSE|GVN|IndVarSimplify|InstSimplifyPass|LICM|LoopPassManager|LoopRotation|Reassociate|SCCP|SROA|Simpl(eLoopUnswitch|ifyCFGPass)' \
  'Vectorize/LoopVectoriz.*|VPlan(|Analysis|Construction|Predicator|Recipes|Transforms|Unroll|Utils|Verifier)'; do
  library=${part%/*}
  mapfile -t objects < <(ninja -t targets all | cut -d: -f1 | grep -xE "lib/.*/LLVM$library.dir/(${part#*/})\.cpp\.o")
  ninja -j "$(nproc)" "${objects[@]}"
  rm -f "lib/libLLVM$library.a"
  emar rcs "lib/libLLVM$library.a" "${objects[@]}"
done
