// What the writers of findings share.
#pragma once

#include "report/json.h"
#include "report/output.h"

typedef struct {
  const Check *check;
  const Hazard *hazard;
} Finding;

typedef VEC(Finding) FindingList;

// Those that do not merely follow from another, in the order of their rank.
FindingList list_findings(const Checks *checks, Arena *arena);
FindingList followers_of(Finding finding, Arena *arena);
const char *kind_of_finding(const Hazard *hazard);
// As in "0 / 0 gives NaN, which breaks `nnan`".
Str headline_of(const Hazard *hazard, Arena *arena);
// Its witness or its obstacle, and all that goes with that, each a sentence without its full stop.
StrVec details_of(Finding finding, Arena *arena);
// What a check takes for granted; empty if nothing.
Str premise_of(const Checks *checks);
// NULL if the source's line is not known.
static inline const SourceLine *source_line_of(const Hazard *hazard) {
  return hazard->source.count && hazard->source.data->line ? hazard->source.data : NULL;
}

// As a compiler would. The file's name serves where there is no debug info.
void print_finding(Output *output, Document *document, Str file_name, Finding finding);

// json_findings.c: the fields of a report.
void write_findings(const Report *report, const Checks *checks);
