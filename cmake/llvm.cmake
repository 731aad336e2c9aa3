# Sets llvm_include_dirs and llvm_libraries. Static libraries start far sooner than the shared libLLVM.
set(llvm_components AsmParser BitReader Core Remarks BitstreamReader BinaryFormat TargetParser Support Demangle)

if(EMSCRIPTEN)
  set(IRLENS_LLVM_SOURCE "" CACHE PATH "LLVM's source tree")
  set(IRLENS_LLVM_WASM "" CACHE PATH "LLVM's build tree, made by wasm/build-llvm.sh")
  set(llvm_include_dirs ${IRLENS_LLVM_SOURCE}/llvm/include ${IRLENS_LLVM_WASM}/include)
  set(llvm_library_dir ${IRLENS_LLVM_WASM}/lib)
else()
  find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
  execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include_dirs OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${LLVM_CONFIG} --libdir OUTPUT_VARIABLE llvm_library_dir OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

list(TRANSFORM llvm_components REPLACE "(.+)" "${llvm_library_dir}/libLLVM\\1.a" OUTPUT_VARIABLE llvm_libraries)
if(NOT EMSCRIPTEN)
  list(APPEND llvm_libraries z zstd m)
endif()
