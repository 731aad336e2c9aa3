# One engine library and its command, from the same sources, for native and for wasm. scripts/build drives it.
cmake_minimum_required(VERSION 3.25)
project(irlens VERSION 0.1.0 LANGUAGES C CXX)

set(IRLENS_MUSL "" CACHE PATH "musl's source tree, as Emscripten ships it")
set(IRLENS_ZLIB "" CACHE PATH "zlib's source tree")
set(IRLENS_BASE_URL "http://localhost:8642/" CACHE STRING "Where links lead by default")
option(IRLENS_TESTS "Build the unit tests" OFF)
option(IRLENS_SANITIZE "Build with ASan, UBSan and the engine's own checks, and build the fuzzers" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Native and wasm must compute the same bits, and only one of them could fuse.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
if(EMSCRIPTEN)
  add_compile_options(-msimd128)
endif()
if(IRLENS_SANITIZE)
  add_compile_options(-O1 -g -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  add_compile_definitions(IRLENS_CHECKED)
endif()

include(cmake/llvm.cmake)
include(cmake/musl.cmake)
include(cmake/zlib.cmake)
include(cmake/licenses.cmake)

# What all of our own code is compiled with. LLVM's headers must see the settings that LLVM was built with.
add_library(irlens_settings INTERFACE)
target_compile_options(irlens_settings INTERFACE -Wall -Wextra -Werror
                       "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-DNDEBUG>")
target_include_directories(irlens_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(irlens_settings SYSTEM INTERFACE ${llvm_include_dirs} ${IRLENS_ZLIB})
target_compile_definitions(irlens_settings INTERFACE ${zlib_definitions})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/support/link/dictionary.txt)
file(READ src/support/link/dictionary.txt dictionary HEX)
string(REGEX REPLACE "(..)" "0x\\1," dictionary ${dictionary})
file(CONFIGURE OUTPUT generated/link_dictionary.h CONTENT "static const unsigned char link_dictionary[] = {${dictionary}};\n")
set_source_files_properties(src/document/options.c PROPERTIES COMPILE_DEFINITIONS IRLENS_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/report/sharing.c PROPERTIES COMPILE_DEFINITIONS IRLENS_BASE_URL="${IRLENS_BASE_URL}")

if(IRLENS_TESTS)
  set_source_files_properties(src/support/arena.c PROPERTIES COMPILE_DEFINITIONS IRLENS_TESTS)
endif()

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/(cli|read/llvm/peer)/[^/]*$")
add_library(engine OBJECT ${engine_sources})
target_link_libraries(engine PRIVATE irlens_settings)

# The other arguments are the sources that stand for LLVM's own analyses.
function(add_engine_library name)
  add_library(${name} STATIC ${ARGN} $<TARGET_OBJECTS:engine> $<TARGET_OBJECTS:musl_math> $<TARGET_OBJECTS:zlib>)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:irlens_settings> PUBLIC ${llvm_libraries})
endfunction()

add_engine_library(irlens src/read/llvm/peer/present.cpp src/read/llvm/peer/probe.cpp)

if(EMSCRIPTEN)
  add_engine_library(irlens_lean src/read/llvm/peer/absent.c)
  add_subdirectory(wasm)
else()
  add_executable(irlens_cli ${cli_sources})
  set_target_properties(irlens_cli PROPERTIES OUTPUT_NAME irlens)
  target_link_libraries(irlens_cli PRIVATE irlens irlens_settings)
  target_link_options(irlens_cli PRIVATE -Wl,--gc-sections)
  add_executable(llvm_peer EXCLUDE_FROM_ALL bench/llvm_peer.c)
  target_link_libraries(llvm_peer PRIVATE irlens irlens_settings)
  include(cmake/install.cmake)
  if(IRLENS_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
