// One path through a function, with its integers and addresses as linear forms. A loop on the path is taken
// in its last iteration, whose number is an unknown. Only the files of this folder see it.
#pragma once

#include "ir/sweeps/linear.h"
#include "ir/sweeps/sweeps.h"

// A form that equals a value modulo two to its width, or one that equals it when it is read in that way.
typedef enum { READ_WRAPPED, READ_SIGNED, READ_UNSIGNED } Reading;

typedef struct {
  ValueId value;
  Reading reading;
  Linear form;
} KnownForm;

typedef struct {
  Linear dividend;
  uint32_t shift, unknown;
} Quotient;

typedef struct {
  BlockId block;     // of the value that it was made for
  uint32_t bits;     // of that value, if it is that value itself, and otherwise 0
  uint32_t fixed_by; // the row that chose among the numbers that have those bits, or NONE
} Unknown;

typedef struct {
  uint32_t rows, forms, quotients, unknowns;
} PathMark;

typedef struct {
  const IrFunction *function;
  RangeOracle oracle;
  Inequalities known;
  VEC(KnownForm) forms;
  VEC(Quotient) quotients;
  VEC(Unknown) unknowns;
  BlockId *came_from;   // of each block on the path; NONE if the edge is not known
  uint32_t *iterations; // of each loop on the path: its unknown
  int depth;
} Path;

// forms.c
PathMark path_mark(const Path *path);
void path_take_back(Path *path, PathMark mark);
// One that is at least 0 and at most `most`.
Linear path_new_count(Path *path, Linear most);
Linear path_form(Path *path, ValueId id, Reading reading);
// Whether flags alone say that the form is the value so read.
bool path_form_by_flags(Path *path, ValueId id, Reading reading, Linear *form);
bool path_fits(Path *path, Linear form, uint32_t bits, Reading reading);
// Whether no unknown of the form changes within the loop, but for the loop's own count.
bool path_is_steady(const Path *path, const Linear *form, uint32_t loop);
// -1 unless the oracle knows the truth.
int path_truth(const Path *path, ValueId condition);

// conditions.c
// False if the path cannot take the edge.
bool path_take_edge(Path *path, BlockId from, BlockId to);
// Gives the loop its unknown. Returns a form that is not negative for any iteration before the last.
Linear path_enter_loop(Path *path, uint32_t loop);
