// The inputs of a run, as people type them.
#pragma once

#include "run/names.h"

// docs/cli.md has the syntax. Every input that the run reads must be given, and every one that is given must
// be read. Returns what is wrong with the text, or nothing.
Str run_with_typed_inputs(const WitnessQuestion *question, const Naming *naming, Str text, Trace *trace);
