// Has the interpreter confirm a model. It computes every value itself, and takes from the model only the
// inputs and what the IR leaves open, so a fault in the terms gives no false counterexample.
#pragma once

#include "prove/encode/encoding.h"
#include "prove/replay.h"

typedef struct Follower Follower;

// `values` are those of all terms.
Follower *follow_model(Encoding *encoding, const Behaviour *behaviour, const uint64_t *values, Replay *replay,
                       Arena *arena);
// False if the interpreter disagreed with the model, or could not tell.
bool close_follower(Follower *follower, Arena *arena);
// What the run left at an address of the model. `slots` gets the pointer that leads there and then the place.
Lane left_in_memory(Follower *follower, const Object *object, uint64_t address, const IrType *type,
                    InputSlot slots[2]);
// The values of all terms, from those of the variables among the first so many.
uint64_t *completed_values(const Terms *terms, const uint64_t *values, uint32_t count);
