# Sets solver_sources. scripts/lib/build-cadical.sh has made the object files.
if(EMSCRIPTEN)
  set(cadical_object ${IRLENS_CADICAL}/wasm.o)
else()
  set(cadical_object ${IRLENS_CADICAL}/native.o)
endif()
set(solver_sources ${PROJECT_SOURCE_DIR}/src/prove/solve/cadical.c ${cadical_object})
