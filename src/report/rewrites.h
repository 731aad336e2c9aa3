// What the writers of verdicts share.
#pragma once

#include "report/json.h"
#include "report/output.h"

const char *refinement_name(RefinementVerdict verdict);
// sharing.c
Str markdown_of_rewrite(Document *document, const Rewrite *rewrite, const char *base_url);
// The message, where the runs part, and the mends, each on a line.
void print_verdict(Output *output, const Rewrite *rewrite);
