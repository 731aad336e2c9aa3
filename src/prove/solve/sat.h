// The SAT library. In wasm it is a module of its own, which may not have been loaded.
#pragma once

#include <stdint.h>

typedef struct Sat Sat;
typedef enum { SAT_UNDECIDED = 0, SAT_SATISFIED = 10, SAT_REFUTED = 20 } SatResult;

// NULL if the library is not there.
Sat *sat_open(void);
void sat_close(Sat *sat);
// Adds clauses, each of which ends in 0, and solves. If they are satisfied, it fills in variables 1 to
// `last`.
SatResult sat_solve(Sat *sat, const int32_t *clauses, uint32_t length, int32_t conflicts, bool *model,
                    int32_t last);
