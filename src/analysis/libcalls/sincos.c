// Merges the sines and cosines of one value into one call to sincos.
#include "analysis/libcalls/fold.h"

enum { PRIVATE_SPACE = 5 };

static bool is_candidate(const Fold *fold) {
  const IrValue *angle = fold->name.op == OP_SIN || fold->name.op == OP_COS ? fold_operand(fold, 0) : NULL;
  return angle && fold->result->action == ACTION_NONE && !fold->name.prefix.length &&
         fold->type->kind != TYPE_HALF && (angle->block != NONE || angle->op == OP_ARGUMENT) &&
         ir_is_reachable(fold->folder->function, fold->call);
}

static uint32_t stack_space(const LibcallInput *input) {
  const Item *layout = source_find(input->source, &input->source->targets, STR("datalayout"));
  return str_starts(input->module->triple, "amdgcn") || (layout && str_find(layout->text, "A5"))
             ? PRIVATE_SPACE
             : 0;
}

static Str pointer_type(uint32_t space) { return space ? STR("ptr addrspace(5)") : STR("ptr"); }

static bool write_sincos(Fold *leader, uint32_t flags, Operand results[2]) {
  const IrFunction *function = leader->folder->function;
  const IrValue *place = ir_place_after(function, fold_operand_id(leader, 0));
  Str callee = find_library_function(leader, STR(""), "sincos", "5"), hint = leader->result->hint;
  uint32_t space = callee.length ? PRIVATE_SPACE : 0, own_space = stack_space(leader->folder->input);
  callee = callee.length ? callee : find_library_function(leader, STR(""), "sincos", "0");
  callee = callee.length ? callee : find_library_function(leader, STR(""), "sincos", "p");
  leader->result->hint = hint;
  if (!callee.length || !place)
    return false;
  Str type = leader->type->text;
  leader->flags = flags;
  Operand slot = emit(leader, "slot", pointer_type(own_space), "alloca %.*s%s", STR_ARG(type),
                      own_space ? ", addrspace(5)" : "");
  insert_body_before(leader, ir_value(function, function->argument_count));
  Operand operands[] = {
      leader->text.operands[0],
      space == own_space ? slot : emit_cast(leader, "address", "addrspacecast", slot, pointer_type(space))};
  results[0] = emit_call(leader, "sin", callee, type, operands, 2);
  results[1] = emit(leader, "cos", type, "load %.*s, %.*s %.*s", STR_ARG(type), STR_ARG(slot.type),
                    STR_ARG(slot.text));
  insert_body_before(leader, place);
  return true;
}

static void merge_group(Fold *folds, IndexVec members) {
  Fold *leader = &folds[members.data[0]];
  uint32_t flags = FLAGS_FAST;
  bool has[2] = {false, false};
  EACH(member, &members) {
    flags &= folds[*member].call->flags;
    has[folds[*member].name.op == OP_COS] = true;
  }
  Operand results[2];
  if (!has[0] || !has[1]) {
    EACH(member, &members)
      give_hint(&folds[*member], "With a `%s` of the same value, the two would merge into `sincos`.",
                has[0] ? "cos" : "sin");
    return;
  }
  if (!write_sincos(leader, flags, results)) {
    EACH(member, &members)
      folds[*member].result->hint = leader->result->hint;
    return;
  }
  Libcall *shared = leader->result;
  if (fold_operand(leader, 0)->op == OP_PHI && fold_operand(leader, 0)[1].op == OP_PHI)
    shared->llvm_differs = STR("LLVM 22 puts the call between two phis, which is invalid IR.");
  // All share the edits, but each shows only the call and its own line.
  Str call = shared->replacement, *replacements = NEW(leader->arena, Str, members.count);
  EACH(member, &members) {
    Fold *fold = &folds[*member];
    Libcall *own = fold->result;
    fold->result = shared;
    shared->replacement = call;
    finish_with(fold, ACTION_SINCOS_MERGE, results[fold->name.op == OP_COS], STR("sincos"));
    replacements[member - members.data] = shared->replacement;
    fold->result = own;
  }
  EACH(member, &members) {
    Libcall *own = folds[*member].result, merged = *shared;
    merged.call = own->call;
    merged.replacement = replacements[member - members.data];
    merged.demangled = own->demangled;
    merged.shares_edits = own != shared;
    *own = merged;
  }
}

void merge_sines_and_cosines(Folder *folder, Fold *folds, uint32_t count) {
  Map group_of_angle = {0};
  VEC(IndexVec) groups = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (!is_candidate(&folds[i]))
      continue;
    ValueId angle = fold_operand_id(&folds[i], 0);
    if (map_get(&group_of_angle, angle) == NONE) {
      map_put(folder->arena, &group_of_angle, angle, groups.count);
      PUSH(folder->arena, &groups, (IndexVec){0});
    }
    PUSH(folder->arena, &groups.data[map_get(&group_of_angle, angle)], i);
  }
  EACH(group, &groups)
    merge_group(folds, *group);
}
