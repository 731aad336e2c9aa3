# One engine library and its command, from the same sources, for native and for wasm. scripts/build drives it.
cmake_minimum_required(VERSION 4.4)
project(irlens VERSION 0.1.0 LANGUAGES C CXX)

set(IRLENS_MUSL "" CACHE PATH "musl's source tree, as Emscripten ships it")
set(IRLENS_ZLIB "" CACHE PATH "zlib's source tree")
set(IRLENS_CADICAL "" CACHE PATH "CaDiCaL's source tree, with its object files")
set(IRLENS_BASE_URL "http://localhost:8642/" CACHE STRING "Where links lead by default")
option(IRLENS_TESTS "Build the unit tests" OFF)
option(IRLENS_SANITIZE "Build with ASan, UBSan and the engine's own checks, and build the fuzzers" OFF)

if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "irlens needs GCC 16 or later, and this is ${CMAKE_C_COMPILER_VERSION}")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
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
include(cmake/cadical.cmake)
include(cmake/licenses.cmake)

# What all of our own code is compiled with. LLVM's headers must see the settings that LLVM was built with.
add_library(irlens_settings INTERFACE)
target_compile_options(irlens_settings INTERFACE -Wall -Wextra -Werror
                       "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-DNDEBUG>")
# GCC sees this in LLVM's own maps, once they are inlined.
target_compile_options(irlens_settings INTERFACE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>)
target_include_directories(irlens_settings INTERFACE ${PROJECT_SOURCE_DIR}/src ${PROJECT_BINARY_DIR}/generated)
target_include_directories(irlens_settings SYSTEM INTERFACE ${llvm_include_dirs} ${IRLENS_ZLIB} ${IRLENS_CADICAL}/src)
target_compile_definitions(irlens_settings INTERFACE ${zlib_definitions})

set_source_files_properties(src/document/options.c PROPERTIES COMPILE_DEFINITIONS IRLENS_VERSION="${PROJECT_VERSION}")
set_source_files_properties(src/report/sharing.c PROPERTIES COMPILE_DEFINITIONS IRLENS_BASE_URL="${IRLENS_BASE_URL}")

if(IRLENS_TESTS)
  set_source_files_properties(src/support/arena.c PROPERTIES COMPILE_DEFINITIONS IRLENS_TESTS)
endif()

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
list(FILTER engine_sources EXCLUDE REGEX "/src/((cli|read/llvm/(peer|passes))/[^/]*|prove/solve/cadical.c)$")
add_library(engine OBJECT ${engine_sources})
target_link_libraries(engine PRIVATE irlens_settings)
if(EMSCRIPTEN)
  # No keystroke waits long for these, but the first facts wait for their download.
  list(FILTER engine_sources INCLUDE REGEX
       "/src/(prove|run|read/repair|analysis/(hazards|libcalls|reasons|rewrites|shaders|words))/|/(dumps|missed|passes|pipeline|json_[a-z]*s|json_timeline|sarif|sharing)\\.c$")
  list(FILTER engine_sources EXCLUDE REGEX "/json_(values|notes|loops)\\.c$")
  list(FILTER engine_sources EXCLUDE REGEX "/prove/terms/value.c$")
  set_source_files_properties(${engine_sources} PROPERTIES COMPILE_OPTIONS -Oz)
endif()

# The other arguments are the sources that stand for LLVM's own analyses, and the solver and the passes if they are linked in.
function(add_engine_library name)
  add_library(${name} STATIC ${ARGN} $<TARGET_OBJECTS:engine> $<TARGET_OBJECTS:musl_math> $<TARGET_OBJECTS:zlib>)
  target_link_libraries(${name} PRIVATE $<BUILD_INTERFACE:irlens_settings> PUBLIC ${llvm_libraries})
endfunction()

set(pass_sources ${PROJECT_SOURCE_DIR}/src/read/llvm/passes/runner.cpp)
set(peer_sources src/read/llvm/peer/present.cpp src/read/llvm/peer/probe.cpp)

if(EMSCRIPTEN)
  add_engine_library(irlens ${peer_sources})
  add_engine_library(irlens_lean src/read/llvm/peer/absent.c)
  add_subdirectory(wasm)
else()
  add_engine_library(irlens ${peer_sources} ${solver_sources} ${pass_sources})
  add_executable(irlens_cli ${cli_sources})
  set_target_properties(irlens_cli PROPERTIES OUTPUT_NAME irlens)
  target_link_libraries(irlens_cli PRIVATE irlens irlens_settings)
  target_link_options(irlens_cli PRIVATE -Wl,--gc-sections -static-libstdc++ -static-libgcc)
  add_executable(llvm_peer EXCLUDE_FROM_ALL bench/llvm_peer.c)
  target_link_libraries(llvm_peer PRIVATE irlens irlens_settings)
  include(cmake/install.cmake)
  if(IRLENS_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
