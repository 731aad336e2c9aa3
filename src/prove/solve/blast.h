// Terms as words of a circuit.
#pragma once

#include "prove/solve/circuit.h"

typedef struct {
  Terms *terms;
  Circuit circuit;
  VEC(Word) words; // of each term; without bits until it is needed
  TermVec costly;  // those that have fresh inputs in the place of a circuit, in the order of meeting them
} Blaster;

Word blasted(Blaster *blaster, Term term);
// Whether a costly term has its value, as its circuit computes that.
Wire is_computed(Blaster *blaster, Term costly);
