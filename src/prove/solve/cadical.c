#include "prove/solve/sat.h"

#include <ccadical.h>

Sat *sat_open(void) { return (Sat *)ccadical_init(); }
void sat_close(Sat *sat) { ccadical_release((CCaDiCaL *)sat); }

SatResult sat_solve(Sat *sat, const int32_t *clauses, uint32_t length, int32_t conflicts, bool *model,
                    int32_t last) {
  CCaDiCaL *solver = (CCaDiCaL *)sat;
  for (uint32_t i = 0; i < length; i++)
    ccadical_add(solver, clauses[i]);
  ccadical_limit(solver, "conflicts", conflicts);
  SatResult result = (SatResult)ccadical_solve(solver);
  for (int32_t variable = 1; result == SAT_SATISFIED && variable <= last; variable++)
    model[variable] = ccadical_val(solver, variable) > 0;
  return result;
}
