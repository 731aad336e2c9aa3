# One engine library and its command, from the same sources, for native and for wasm. scripts/build drives it.
cmake_minimum_required(VERSION 3.25)
project(irlens VERSION 0.1.0 LANGUAGES C CXX)

set(IRLENS_MUSL "" CACHE PATH "musl's source tree, as Emscripten ships it")
option(IRLENS_SANITIZE "Build with ASan and UBSan, and build the fuzzers" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Native and wasm must compute the same bits, and only one of them could fuse.
add_compile_options(-ffp-contract=off -fno-math-errno -ffunction-sections -fdata-sections)
if(IRLENS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=float-divide-by-zero,vptr -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

include(cmake/llvm.cmake)
include(cmake/musl.cmake)

add_library(irlens_warnings INTERFACE)
target_compile_options(irlens_warnings INTERFACE -Wall -Wextra -Werror)

file(GLOB engine_sources CONFIGURE_DEPENDS src/*/*.c src/llvm/*.cpp)
list(FILTER engine_sources EXCLUDE REGEX "/src/cli/")
add_library(irlens STATIC ${engine_sources} $<TARGET_OBJECTS:musl_math>)
target_include_directories(irlens PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_include_directories(irlens SYSTEM PUBLIC "$<BUILD_INTERFACE:${llvm_include_dirs}>")
target_compile_definitions(irlens PRIVATE IRLENS_VERSION="${PROJECT_VERSION}")
# LLVM's headers must see the settings that its libraries were built with.
target_compile_options(irlens PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-DNDEBUG>")
target_link_libraries(irlens PRIVATE $<BUILD_INTERFACE:irlens_warnings> PUBLIC ${llvm_libraries})

if(EMSCRIPTEN)
  add_subdirectory(wasm)
else()
  add_executable(irlens_cli src/cli/main.c src/cli/guard.c)
  set_target_properties(irlens_cli PROPERTIES OUTPUT_NAME irlens)
  target_link_libraries(irlens_cli PRIVATE irlens irlens_warnings)
  target_link_options(irlens_cli PRIVATE -Wl,--gc-sections)
endif()
