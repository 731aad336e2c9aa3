# The tests that are written in C: units against exact arithmetic, and the fuzzers.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source IN LISTS unit_tests)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source} unit/oracle.c)
  target_link_libraries(${name} PRIVATE irlens irlens_settings cmocka mpfr)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(IRLENS_SANITIZE)
  file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.c)
  foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM name)
    add_executable(fuzz_${name} ${source})
    target_link_libraries(fuzz_${name} PRIVATE irlens irlens_settings)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()

# The JavaScript tests compile these themselves. Listing them here shows them to clang-tidy.
file(GLOB compiled_sources CONFIGURE_DEPENDS compiled/sources/*)
add_library(test_programs OBJECT EXCLUDE_FROM_ALL soundness/harness.c soundness/opencl.c ${compiled_sources})
target_link_libraries(test_programs PRIVATE irlens_settings)
set_source_files_properties(compiled/sources/objects.cpp PROPERTIES COMPILE_OPTIONS "-std=c++20;-fexceptions;-frtti")
