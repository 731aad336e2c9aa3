// src/prove/solve/sat.h for an engine. The solver is a module with a memory of its own, so each call is copied over.
addToLibrary({
  sat_open: () => {
    Module.missesSolver = !Module.solver;
    return Module.solver?._sat_open() ?? 0;
  },
  sat_close: (sat) => Module.solver._sat_close(sat),
  sat_solve: (sat, clauses, length, conflicts, model, last) => {
    const { solver } = Module;
    const size = 4 * length;
    const room = solver._malloc(size + last + 1) || abort("the solver is out of memory");
    solver.HEAPU8.set(HEAPU8.subarray(clauses, clauses + size), room);
    const result = solver._sat_solve(sat, room, length, conflicts, room + size, last);
    HEAPU8.set(solver.HEAPU8.subarray(room + size, room + size + last + 1), model);
    solver._free(room);
    return result;
  },
});
