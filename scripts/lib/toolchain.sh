# shellcheck shell=bash
# Installs the pinned toolchain into a cache outside the checkout.
# Each need_* function returns at once when its part is already there.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
CACHE=${IRLENS_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/irlens}

LLVM_VERSION=22.1.8
EMSCRIPTEN_VERSION=4.0.9
BINARYEN_VERSION=121
ZLIB_VERSION=1.2.13
CADICAL_VERSION=1.5.3

EMSCRIPTEN_PREFIX=$CACHE/emscripten-$EMSCRIPTEN_VERSION
BINARYEN_PREFIX=$CACHE/binaryen-$BINARYEN_VERSION
LLVM_SOURCE=$CACHE/llvm-$LLVM_VERSION-source
LLVM_WASM=$CACHE/llvm-$LLVM_VERSION-wasm
ZLIB_SOURCE=$CACHE/zlib-$ZLIB_VERSION-source
CADICAL=$CACHE/cadical-$CADICAL_VERSION

say() { printf 'irlens: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

# Runs a command and shows its output only when it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    die "this step failed: $*"
  }
}

need_debian_packages() {
  command -v apt-get >/dev/null || die "apt-get is missing: these scripts need Debian 12"
  local missing=() as_root=() package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "sudo is missing; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  quietly "${as_root[@]}" apt-get update
  quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y --no-install-recommends "${missing[@]}"
}

need_conda_package() {
  local prefix=$1 package=$2
  [[ -e $prefix/.complete ]] && return
  command -v micromamba >/dev/null ||
    die "micromamba is missing; see https://mamba.readthedocs.io for how to install it"
  say "installing $package"
  rm -rf "$prefix"
  quietly micromamba create -y -r "$CACHE/mamba" -p "$prefix" --override-channels -c conda-forge "$package"
  touch "$prefix/.complete"
}

need_node() {
  node -e 'process.exit(Number(parseInt(process.versions.node) < 26))' 2>/dev/null || die "Node.js 26 or later is needed"
}

need_native_llvm() {
  need_debian_packages ca-certificates ninja-build xz-utils \
    llvm-22 llvm-22-dev clang-22 lld-22 zlib1g-dev libzstd-dev
  local found
  found=$(llvm-config-22 --version)
  [[ $found == "$LLVM_VERSION" ]] || die "LLVM $LLVM_VERSION is needed, but llvm-22 is $found"
}

# Emscripten's package pins a Binaryen that fails optimised links, so a newer one gets its own prefix.
need_emscripten() {
  need_conda_package "$EMSCRIPTEN_PREFIX" "emscripten=$EMSCRIPTEN_VERSION"
  need_conda_package "$BINARYEN_PREFIX" "binaryen=$BINARYEN_VERSION"
}

# The prefix has a clang, a Python and a Node of its own, so only this command sees it.
with_emscripten() {
  PATH=$EMSCRIPTEN_PREFIX/bin:$PATH CONDA_PREFIX=$EMSCRIPTEN_PREFIX \
    EM_BINARYEN_ROOT=$BINARYEN_PREFIX EMCC_CFLAGS=-Wno-version-check "$@"
}

# Downloads a Debian source package into a folder, leaving the system's apt set-up as it is.
fetch_debian_source() {
  local package=$1 folder=$2 list
  mkdir -p "$folder/sources" "$folder/lists/partial"
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/*; do
    grep -qs debian "$list" || continue
    sed -E 's/^deb /deb-src /; s/^Types:.*/Types: deb-src/' "$list" >"$folder/sources/${list##*/}"
  done
  local options=(-oDir::Etc::SourceList=/dev/null "-oDir::Etc::SourceParts=$folder/sources"
    "-oDir::State::Lists=$folder/lists" "-oDir::Cache=$folder")
  quietly apt-get "${options[@]}" update
  (cd "$folder" && quietly apt-get "${options[@]}" source --download-only "$package")
}

need_llvm_source() {
  [[ -e $LLVM_SOURCE/.complete ]] && return
  say "fetching the source of LLVM $LLVM_VERSION"
  local download=$CACHE/download
  rm -rf "$download" "$LLVM_SOURCE"
  fetch_debian_source llvm-toolchain-22 "$download"
  mkdir -p "$LLVM_SOURCE"
  tar -xf "$download/llvm-toolchain-22_$LLVM_VERSION.orig.tar.xz" -C "$LLVM_SOURCE" \
    --strip-components=1 --wildcards --no-wildcards-match-slash \
    --exclude='*/llvm/test' --exclude='*/llvm/unittests' '*/llvm' '*/cmake' '*/third-party'
  rm -rf "$download"
  touch "$LLVM_SOURCE/.complete"
}

# Native and wasm compile the same zlib, so that they make the same links.
need_zlib_source() {
  [[ -e $ZLIB_SOURCE/.complete ]] && return
  need_debian_packages bzip2
  local download=$CACHE/download
  rm -rf "$download" "$ZLIB_SOURCE"
  fetch_debian_source zlib "$download"
  mkdir -p "$ZLIB_SOURCE"
  tar -xf "$download/zlib_$ZLIB_VERSION".*orig.tar.bz2 -C "$ZLIB_SOURCE" --strip-components=1
  rm -rf "$download"
  touch "$ZLIB_SOURCE/.complete"
}

need_cadical_source() {
  [[ -e $CADICAL/.complete ]] && return
  local download=$CACHE/download
  rm -rf "$download" "$CADICAL"
  fetch_debian_source cadical "$download"
  mkdir -p "$CADICAL"
  tar -xf "$download/cadical_$CADICAL_VERSION.orig.tar.gz" -C "$CADICAL" --strip-components=1
  rm -rf "$download"
  touch "$CADICAL/.complete"
}

# Usage: need_cadical native | wasm
need_cadical() {
  need_cadical_source
  local recipe=$ROOT/scripts/lib/build-cadical.sh
  cmp -s "$recipe" "$CADICAL/.$1-recipe" && return
  say "compiling the solver for $1"
  if [[ $1 == wasm ]]; then
    quietly with_emscripten "$recipe" "$CADICAL" "$CADICAL/wasm.o" em++
  else
    quietly "$recipe" "$CADICAL" "$CADICAL/native.o" clang++-22 -fPIC
  fi
  cp "$recipe" "$CADICAL/.$1-recipe"
}

need_wasm_llvm() {
  need_native_llvm
  need_emscripten
  need_llvm_source
  local recipe=$ROOT/wasm/build-llvm.sh
  cmp -s "$recipe" "$LLVM_WASM/.recipe" && return
  say "compiling LLVM for wasm; this happens once and takes about a quarter of an hour"
  quietly with_emscripten bash "$recipe" "$LLVM_SOURCE" "$LLVM_WASM"
  cp "$recipe" "$LLVM_WASM/.recipe"
}
