#include "read/keep.h"

#include "read/env.h"
#include "read/repair/errors.h"
#include "support/clock.h"
#include "support/limits.h"

ParsedUnit parsed_unit(Reader *reader, const Unit *unit, ShimModule *module) {
  return (ParsedUnit){
      unit, module, importer_for(module, &reader->paste->source, reader->types, reader->unit_scratch), NULL};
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
  double start = milliseconds_now();
  Attributes attributes = import_attributes(&parsed->importer, handle);
  Definition definition = {.handle = handle,
                           .item = &reading->item,
                           .locations = locations,
                           .attributes = &attributes,
                           .env = make_env(reader, &parsed->importer, &reading->item, &attributes)};
  IrFunction *ir = import_function(&parsed->importer, &reading->arena, reader->scratch, &definition);
  if (ir_is_partial(ir))
    ir_connect_fragment(ir, &reading->arena, reader->scratch);
  ir_analyse_control_flow(ir, &reading->arena, reader->scratch);
  if (ir_is_partial(ir) || !is_verified)
    ir_settle_fragment(ir, &reading->arena);
  ir_promote_slots(ir, &reading->arena, reader->scratch);
  ir_spread_rewriting_flags(ir);
  ir_mark_loads(ir, reader->scratch);
  warn_of_accepted_mistakes(&reading->arena, ir, &reading->diagnostics);
  reading->ir = ir;
  if (reader->options.asks_llvm && is_verified)
    ask_llvm(parsed, reading, handle);
  reader->import_milliseconds += milliseconds_now() - start;
}
