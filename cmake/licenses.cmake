# Gathers our licence and the notices of the code that is built in, as LICENSES.txt in the build folder.
set(notices "irlens|${PROJECT_SOURCE_DIR}/LICENSE" "musl|${IRLENS_MUSL}/COPYRIGHT" "zlib|${IRLENS_ZLIB}/LICENSE"
            "CaDiCaL|${IRLENS_CADICAL}/LICENSE")
if(EMSCRIPTEN)
  list(APPEND notices "LLVM, with libc++ and compiler-rt|${IRLENS_LLVM_SOURCE}/llvm/LICENSE.TXT"
       "LLVM's regular expressions|${IRLENS_LLVM_SOURCE}/llvm/lib/Support/COPYRIGHT.regex"
       "Emscripten|${EMSCRIPTEN_ROOT_PATH}/LICENSE")
else()
  list(APPEND notices "LLVM|/usr/share/doc/llvm-22-dev/copyright")
endif()

set(licenses "")
foreach(notice IN LISTS notices)
  string(REPLACE "|" ";" notice "${notice}")
  list(POP_FRONT notice name file)
  file(READ ${file} text)
  string(APPEND licenses "==== ${name} ====\n\n${text}\n\n")
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/LICENSES.txt "${licenses}")
