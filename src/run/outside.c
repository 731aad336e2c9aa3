// Calls whose bodies the run does not have. One to a function that the paste only declares gives an input,
// the same for the same arguments, and is taken to write only where its pointers lead. An intrinsic has a
// meaning of its own, so it does that only if it reads from the outside: a thread's id, a buffer or a
// texture.
#include "ir/places.h"
#include "run/frame.h"
#include "run/names.h"

static bool has_any_part(Str name, const char *parts) {
  for (Str rest = str_from(parts); rest.length;) {
    Str part = str_split(&rest, ' ');
    if (memmem(name.data, name.length, part.data, part.length))
      return true;
  }
  return false;
}

static bool reads_outside(Str intrinsic) {
  return has_any_part(intrinsic,
                      "nvvm.read.ptx.sreg. nvvm.tex. nvvm.tld4. amdgcn.workitem.id amdgcn.workgroup.id "
                      "amdgcn.image.sample amdgcn.image.load buffer.load amdgcn.implicitarg.ptr "
                      "amdgcn.dispatch.ptr dx.thread.id dx.group.id dx.flattened.thread.id "
                      "dx.resource.load dx.resource.getpointer dx.resource.handlefrom dx.resource.sample "
                      "dx.op.threadId dx.op.groupId dx.op.flattenedThreadId dx.op.loadInput "
                      "dx.op.sample dx.op.textureGather dx.op.createHandle dx.op.annotateHandle "
                      "dx.op.textureLoad dx.op.bufferLoad dx.op.rawBufferLoad dx.op.cbufferLoad");
}

static bool leaves_memory_alone(Str intrinsic) {
  return has_any_part(intrinsic,
                      "barrier nvvm.bar. noalias.scope.decl llvm.prefetch llvm.invariant. llvm.stackrestore "
                      "llvm.stacksave llvm.donothing llvm.sideeffect dx.op.storeOutput");
}

// Their memory is no input.
static bool allocates(Str name) {
  return str_among(name, "malloc calloc realloc aligned_alloc _Znwm _Znam _Znwj _Znaj") ||
         str_find(name, "__rust_alloc");
}

// An argument that is open, such as a handle, is told by the instruction that made it.
static uint64_t key_of_call(const Frame *frame, const IrValue *call) {
  uint64_t key = str_hash(str_from(call->symbol)) + (call->flags & FLAG_DX_OP ? call->index : 0);
  for (uint32_t i = 0; i < call->operand_count; i++) {
    const Datum *datum = operand(frame, call, i);
    const IrType *type = operand_type(frame, call, i);
    for (uint32_t lane = 0; lane < (datum_can_hold(type) ? datum_lanes(type) : 1); lane++)
      key = mixed_bits(key + (!(datum->open >> lane & 1)                            ? datum->bits[lane]
                              : ir_operand(frame->function, call, i)->block == NONE ? 0
                                                                                    : call->operands[i]));
  }
  return key;
}

static Lane result_of_call(Machine *machine, InputSlot slot) {
  for (uint32_t i = 0; i < machine->slot_count; i++) {
    const InputSlot *earlier = &machine->slots[i];
    if (earlier->kind != INPUT_CALL || !str_equal(brief_callee(earlier->symbol), brief_callee(slot.symbol)))
      continue;
    if (earlier->key == slot.key && earlier->type == slot.type)
      return (Lane){.bits = slot.type->kind == TYPE_POINTER
                                ? (uint64_t)(i + 1) << REGION_SHIFT | REGION_START
                                : machine->inputs.bits[i] & bit_mask(slot.type->bits)};
    slot.ordinal += earlier->lane == slot.lane;
  }
  return next_input(machine, slot);
}

static void give_inputs(Frame *frame, const IrValue *call, Datum *result) {
  Machine *machine = frame->machine;
  uint64_t key = key_of_call(frame, call);
  bool has_parts = call->type->lanes || call->type->kind == TYPE_AGGREGATE;
  for (uint32_t i = 0; datum_can_hold(call->type) && i < datum_lanes(call->type); i++) {
    const IrType *type = part_type(call->type, i);
    if (type->lanes || !datum_can_hold(type) || (type->kind == TYPE_POINTER && has_parts))
      continue;
    set_lane(result, i,
             result_of_call(machine, (InputSlot){INPUT_CALL, type, key + i, .lane = has_parts ? i : NONE,
                                                 .symbol = call->symbol,
                                                 .limits = &ir_promise(frame->function, call)->limits}));
    if (machine->watched)
      PUSH(machine->arena, &machine->log, lane_of(result, i));
  }
}

static void note_unknown(Machine *machine, Str name) {
  EACH(known, &machine->unknown_calls) {
    if (str_equal(*known, name))
      return;
  }
  PUSH(machine->arena, &machine->unknown_calls, name);
}

static bool execute_bulk(Frame *frame, const IrValue *call, Str intrinsic) {
  bool is_set = str_starts(intrinsic, "llvm.memset.p");
  if (call->operand_count != 4 ||
      !(is_set || str_starts(intrinsic, "llvm.memcpy.p") || str_starts(intrinsic, "llvm.memmove.p")))
    return false;
  end_frame(frame, (is_set ? fill_bytes : copy_bytes)(frame->machine, lane_of(operand(frame, call, 0), 0),
                                                      lane_of(operand(frame, call, 1), 0),
                                                      lane_of(operand(frame, call, 2), 0)));
  return true;
}

static void execute_masked_load(Frame *frame, const IrValue *call, Datum *result) {
  Lane address = lane_of(operand(frame, call, 0), 0);
  for (uint32_t i = 0; i < call->type->lanes && frame->end == RUN_RETURNED; i++) {
    Lane is_loaded = lane_of(operand(frame, call, call->operand_count - 2), i),
         lane = is_loaded.is_open || is_loaded.bits
                    ? OPEN_LANE
                    : lane_of(operand(frame, call, call->operand_count - 1), i);
    if (!is_loaded.is_open && is_loaded.bits && !address.is_open && call->type->bits % 8 == 0)
      end_frame(frame, load_lane(frame->machine, address.bits + (uint64_t)i * (call->type->bits / 8),
                                 call->type, &lane));
    set_lane(result, i, lane);
  }
}

// Every thread is taken to have the same inputs, so that each gives what this one does.
static void execute_exchange(Frame *frame, const IrValue *call, Datum *result) {
  Op step = ir_step_of_exchange(frame->function, call);
  if (step != OP_OTHER && !op_has(step, CHOOSES))
    return;
  *result = *operand(frame, call, op_has(call->op, EXCHANGES_SECOND));
  note_unknown(frame->machine, str_from(call->symbol));
}

void execute_outside(Frame *frame, const IrValue *call, Datum *result) {
  Machine *machine = frame->machine;
  bool has_effects = call->flags & FLAG_EFFECTS;
  if (!call->symbol || (call->flags & (FLAG_DEFINED | FLAG_MISMATCHED))) {
    machine->is_memory_open |= has_effects;
    return;
  }
  Str name = str_from(call->symbol), intrinsic = call->flags & FLAG_DX_OP ? name : ir_intrinsic_name(call);
  if (op_family(call->op) == FAMILY_EXCHANGE) {
    execute_exchange(frame, call, result);
  } else if (ir_is_masked_load(frame->function, call) && datum_can_hold(call->type)) {
    execute_masked_load(frame, call, result);
  } else if (intrinsic.length && reads_outside(intrinsic)) {
    if (!has_effects || !machine->is_memory_open)
      give_inputs(frame, call, result);
  } else if (intrinsic.length) {
    machine->is_memory_open |=
        !execute_bulk(frame, call, intrinsic) && has_effects && !leaves_memory_alone(intrinsic);
  } else {
    for (uint32_t i = 0; has_effects && i < call->operand_count; i++)
      if (operand_type(frame, call, i)->kind == TYPE_POINTER)
        open_region(machine, lane_of(operand(frame, call, i), 0));
    // A math function that is only not trusted to be one, or whose types do not fit, has no say in its
    // result.
    if (!allocates(name) && operation_named(name).op == OP_CALL)
      give_inputs(frame, call, result);
    note_unknown(machine, name);
  }
}
