# Sets llvm_include_dirs and llvm_libraries. Static libraries start far sooner than the shared libLLVM.
if(EMSCRIPTEN)
  set(IRLENS_LLVM_SOURCE "" CACHE PATH "LLVM's source tree")
  set(IRLENS_LLVM_WASM "" CACHE PATH "LLVM's build tree, made by wasm/build-llvm.sh")
  set(llvm_include_dirs ${IRLENS_LLVM_SOURCE}/llvm/include ${IRLENS_LLVM_WASM}/include)
  set(llvm_libraries Vectorize ScalarOpts InstCombine TransformUtils Analysis ProfileData AsmParser BitReader Core Remarks BitstreamReader
                     BinaryFormat TargetParser Support Demangle)
  list(TRANSFORM llvm_libraries REPLACE "(.+)" "${IRLENS_LLVM_WASM}/lib/libLLVM\\1.a")
else()
  find_program(LLVM_CONFIG llvm-config-22 REQUIRED)
  execute_process(COMMAND ${LLVM_CONFIG} --includedir OUTPUT_VARIABLE llvm_include_dirs OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND ${LLVM_CONFIG} --link-static --libfiles asmparser bitreader instcombine scalaropts vectorize
                  OUTPUT_VARIABLE llvm_libraries OUTPUT_STRIP_TRAILING_WHITESPACE)
  separate_arguments(llvm_libraries)
  # Naming the C++ library lets a project in plain C link the installed one.
  list(APPEND llvm_libraries z zstd $<INSTALL_INTERFACE:stdc++> m)
endif()
