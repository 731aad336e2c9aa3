# shellcheck shell=bash
# The build steps that the scripts share. Each installs what it lacks.

# shellcheck source=scripts/lib/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

MUSL=$EMSCRIPTEN_PREFIX/lib/emscripten-$EMSCRIPTEN_VERSION/system/lib/libc/musl
CMAKE_OPTIONS=(-DCMAKE_BUILD_TYPE=Release "-DIRLENS_MUSL=$MUSL" "-DIRLENS_ZLIB=$ZLIB_SOURCE" "-DIRLENS_CADICAL=$CADICAL")
if [[ -n ${IRLENS_BASE_URL:-} ]]; then
  CMAKE_OPTIONS+=("-DIRLENS_BASE_URL=$IRLENS_BASE_URL")
else
  CMAKE_OPTIONS+=(-UIRLENS_BASE_URL)
fi

# Usage: build_native FOLDER TARGET [CMAKE_OPTION]...
build_native() {
  local folder=$ROOT/build/$1 target=$2
  need_native_llvm
  need_emscripten
  need_zlib_source
  need_cadical native
  quietly cmake -G Ninja -S "$ROOT" -B "$folder" "${CMAKE_OPTIONS[@]}" "${@:3}"
  quietly cmake --build "$folder" --target "$target"
}

build_wasm() {
  need_wasm_llvm
  need_zlib_source
  need_cadical wasm
  quietly with_emscripten emcmake cmake -G Ninja -S "$ROOT" -B "$ROOT/build/wasm" "${CMAKE_OPTIONS[@]}" \
    -DIRLENS_LLVM_SOURCE="$LLVM_SOURCE" -DIRLENS_LLVM_WASM="$LLVM_WASM"
  quietly with_emscripten cmake --build "$ROOT/build/wasm"
  need_node
  local module
  for module in api checks option-table; do
    node --no-warnings -e 'fs.writeFileSync(process.argv[2], require("node:module").stripTypeScriptTypes(fs.readFileSync(process.argv[1], "utf8")))' \
      "$ROOT/wasm/$module.ts" "$ROOT/wasm/dist/$module.js"
  done
}

need_web_packages() {
  need_node
  cmp -s "$ROOT/web/package-lock.json" "$ROOT/web/node_modules/.installed" && return
  say "installing the page's packages"
  quietly npm ci --prefix "$ROOT/web" --no-audit --no-fund
  cp "$ROOT/web/package-lock.json" "$ROOT/web/node_modules/.installed"
}

build_site() {
  build_wasm
  need_web_packages
  quietly npm run --prefix "$ROOT/web" build
}

# The tests' packages live with the page's, so that the root package has none.
need_test_packages() {
  need_web_packages
  ln -sfn ../web/node_modules "$ROOT/tests/node_modules"
}

need_c_test_libraries() {
  need_debian_packages libcmocka-dev libmpfr-dev libclang-rt-22-dev valgrind
}

# Only Clang has libFuzzer, and clang-tidy reads this build's commands.
build_sanitized() {
  need_c_test_libraries
  build_native sanitized all -DIRLENS_TESTS=ON -DIRLENS_SANITIZE=ON \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld-22
}
