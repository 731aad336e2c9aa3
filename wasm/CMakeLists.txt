# Five programs: the engine, the engine with LLVM's own analyses, the solver, the passes, and the command for Node.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/dist)
set(CMAKE_EXECUTABLE_SUFFIX .js)
# With the stack first, an overflow traps instead of overwriting data.
add_link_options(-O2 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sMEMORY_GROWTH_GEOMETRIC_STEP=0.1 -sSTACK_SIZE=1MB -Wl,--stack-first
                 -sDYNAMIC_EXECUTION=0)
# By default Binaryen merges each function into its only caller. A browser then takes a quarter of a second to optimise the
# giants that result, just when the first long paste needs the processor.
add_link_options(-sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=40)

set(module_options --no-entry -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sENVIRONMENT=web,worker
                   -sINCOMING_MODULE_JS_API=wasmBinary,printErr)

function(add_engine_module name library)
  add_executable(${name} exports.c)
  target_link_libraries(${name} PRIVATE ${library} irlens_settings)
  target_link_options(${name} PRIVATE ${module_options} -sEXPORTED_FUNCTIONS=@${CMAKE_CURRENT_SOURCE_DIR}/exports.txt
                      -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString
                      "SHELL:--js-library ${CMAKE_CURRENT_SOURCE_DIR}/solver-library.js"
                      "SHELL:--js-library ${CMAKE_CURRENT_SOURCE_DIR}/passes-library.js")
  file(GLOB link_inputs exports.txt solver-library.js passes-library.js)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS "${link_inputs}")
endfunction()

add_engine_module(engine-lean irlens_lean)
add_engine_module(engine-llvm irlens)

add_executable(solver ${solver_sources})
set_target_properties(solver PROPERTIES LINKER_LANGUAGE CXX)
target_link_libraries(solver PRIVATE irlens_settings)
target_link_options(solver PRIVATE ${module_options} -sEXPORTED_FUNCTIONS=_malloc,_free,_sat_open,_sat_close,_sat_solve
                    -sEXPORTED_RUNTIME_METHODS=HEAPU8)

add_library(runner OBJECT ${pass_sources})
target_link_libraries(runner PRIVATE irlens_settings)
add_executable(passes $<TARGET_OBJECTS:runner>)
target_link_libraries(passes PRIVATE ${llvm_libraries})
target_link_options(passes PRIVATE ${module_options} -sEXPORTED_RUNTIME_METHODS=HEAPU8
                    -sEXPORTED_FUNCTIONS=_malloc,_free,_runner_open,_runner_close,_runner_run,_runner_make,_runner_take)

list(FILTER cli_sources EXCLUDE REGEX "/guard\\.c$")
add_executable(command ${cli_sources} guard.c ${solver_sources} $<TARGET_OBJECTS:runner>)
set_target_properties(command PROPERTIES SUFFIX .cjs
                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/command-environment.js;${CMAKE_CURRENT_SOURCE_DIR}/command-library.js")
target_link_libraries(command PRIVATE irlens irlens_settings)
target_link_options(command PRIVATE -sENVIRONMENT=node -sNODERAWFS -sEXIT_RUNTIME
                    "SHELL:--pre-js ${CMAKE_CURRENT_SOURCE_DIR}/command-environment.js"
                    "SHELL:--js-library ${CMAKE_CURRENT_SOURCE_DIR}/command-library.js"
                    "SHELL:--extern-pre-js ${CMAKE_CURRENT_SOURCE_DIR}/shebang.txt")

configure_file(${PROJECT_BINARY_DIR}/LICENSES.txt ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/LICENSES.txt COPYONLY)
