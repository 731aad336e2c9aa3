#include "read/keep.h"

#include "read/repair/errors.h"
#include "read/text/lexer.h"
#include "support/clock.h"
#include "support/limits.h"

ParsedUnit parsed_unit(Reader *reader, const Unit *unit, ShimModule *module) {
  return (ParsedUnit){
      unit, module, importer_for(module, &reader->paste->source, reader->types, reader->unit_scratch), NULL};
}

static bool has_resolved_attributes(const Source *source, const Item *item, Arena *scratch) {
  Lexer lexer = lexer_over((Str){item->text.data, item->header_length});
  bool has_any = false;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END;) {
    const Item *group = token.kind == TOKEN_ATTRIBUTE
                            ? source_find(source, &source->attributes, token_name(scratch, token))
                            : NULL;
    if (token.kind == TOKEN_ATTRIBUTE && (!group || group->is_contested || group->is_refused))
      return false;
    has_any |= group || str_starts(token.text, "\"denormal-fp-math\"");
  }
  return has_any || !(source->has_dangling_attributes || item->is_wrapped);
}

static void ask_llvm(ParsedUnit *parsed, FunctionReading *reading, LLVMValueRef handle) {
  uint32_t count = reading->ir->instruction_end - reading->ir->argument_count;
  if (count > LIMIT_INSTRUCTIONS_FOR_LLVM) {
    diagnose(&reading->arena, &reading->diagnostics, SEVERITY_NOTE, 0,
             "LLVM's own analyses are run only on functions of up to %d instructions",
             LIMIT_INSTRUCTIONS_FOR_LLVM);
    return;
  }
  PeerAnswer *answers = NEW(&reading->arena, PeerAnswer, count);
  parsed->peer = parsed->peer ? parsed->peer : peer_open(shim_module(parsed->module));
  peer_analyse(parsed->peer, handle, answers);
  reading->llvm_answers = answers;
}

void keep_function(Reader *reader, ParsedUnit *parsed, FunctionReading *reading, LLVMValueRef handle,
                   const Locations *locations, bool is_verified) {
  uint8_t handling = reader->options.denormals;
  bool has_unknown_attributes =
      !has_resolved_attributes(&reader->paste->source, &reading->item, reader->scratch);
  if (!handling && has_unknown_attributes)
    handling = DENORMAL_ANY;
  double start = milliseconds_now();
  IrFunction *ir =
      import_function(&parsed->importer, &reading->arena, reader->scratch, handle, &reading->item, locations);
  ir->has_unknown_attributes = has_unknown_attributes;
  if (handling)
    ir->denormals = ir->float_denormals = (DenormalMode){handling, handling};
  if (ir->is_partial)
    ir_connect_fragment(ir, &reading->arena, reader->scratch);
  ir_analyse_control_flow(ir, &reading->arena, reader->scratch);
  if (ir->is_partial || !is_verified)
    ir_settle_fragment(ir, &reading->arena);
  ir_promote_slots(ir, &reading->arena, reader->scratch);
  warn_of_accepted_mistakes(&reading->arena, ir, &reading->diagnostics);
  reading->ir = ir;
  if (reader->options.asks_llvm && is_verified)
    ask_llvm(parsed, reading, handle);
  reader->import_milliseconds += milliseconds_now() - start;
}
