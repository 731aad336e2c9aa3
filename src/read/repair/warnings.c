// What is worth saying of IR that is read all the same.
#include "read/repair/errors.h"

#include "read/repair/repair.h"

static void warn(Arena *arena, Diagnostics *diagnostics, Severity severity, uint32_t line, Str message,
                 const char *suggestion) {
  if (diagnostics->count < MAX_NOTES_IN_FUNCTION)
    diagnose(arena, diagnostics, severity, line, "%.*s", STR_ARG(message))->suggestion = str_from(suggestion);
}

void warn_of_accepted_mistakes(Arena *arena, const IrFunction *function, Diagnostics *diagnostics) {
  for (ValueId id = function->argument_count; id < function->instruction_end; id++) {
    const IrValue *call = ir_value(function, id);
    if (call->flags & FLAG_MISMATCHED)
      warn(arena, diagnostics, SEVERITY_WARNING, call->line,
           str_format(arena,
                      "the types of this call differ from those of `@%s`, so its behaviour is undefined",
                      call->symbol),
           "Make the result and the arguments match the declaration. For a function with `...`, write its "
           "whole type after `call`.");
  }
  for (BlockId id = 1; id < function->blocks.count && !ir_is_partial(function); id++) {
    const IrBlock *block = ir_block(function, id);
    const IrValue *first = ir_value(function, block->instructions.data[0]);
    if (block->position == NONE && !block->has_label)
      warn(arena, diagnostics, SEVERITY_WARNING, first->line,
           STR("this follows a terminator, so it starts a block that nothing reaches"),
           "Move it above the terminator, or give it a label and branch there.");
  }
  if (function->irreducible_entry != NONE)
    warn(arena, diagnostics, SEVERITY_NOTE, ir_block(function, function->irreducible_entry)->line,
         STR("this cycle can be entered at more than one block, so it is no natural loop and its phis are "
             "not classified"),
         "The `fix-irreducible` pass gives it one header.");
}

Diagnostic explain_doubt(const Item *item, const Complaint *complaint) {
  return (Diagnostic){
      .severity = SEVERITY_WARNING,
      .offset = complaint->offsets[0] == NONE ? 0 : map_offset(item->map, complaint->offsets[0]),
      .message =
          STR("LLVM refuses this, but perhaps only for what the paste lacks, so it is analysed all the same"),
      .llvm_message = complaint->message};
}

Diagnostic stand_in_note(Arena *arena, const Item *item, const Mention *mention) {
  const char *consequence = *mention->token.data == '#'
                                ? "is missing or ambiguous, so a function without another "
                                  "attribute group may have any denormal mode"
                                : "is not in the paste, so nothing is assumed about it";
  return (Diagnostic){.severity = SEVERITY_NOTE,
                      .offset = map_offset(item->map, mention->at.offset),
                      .message = str_format(arena, "`%.*s` %s", STR_ARG(mention->token), consequence)};
}
