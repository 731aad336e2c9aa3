// Folds that swap one callee for another: native forms, intrinsics and sized pipes.
#include "analysis/libcalls/fold.h"

static const char native_names[] =
    "sin cos sincos tan exp exp2 exp10 log log2 log10 powr sqrt rsqrt divide recip";

bool libcalls_can_use_native(Str names) {
  for (bool is_first = true; names.length || is_first; is_first = false) {
    Str name = str_split(&names, ',');
    if (!str_is(name, "all") && !str_among(name, native_names))
      return false;
  }
  return true;
}

void give_hint(Fold *fold, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Str hint = str_vformat(fold->arena, format, arguments), earlier = fold->result->hint;
  va_end(arguments);
  if (!str_find(earlier, hint.data))
    fold->result->hint =
        earlier.length ? str_format(fold->arena, "%.*s %.*s", STR_ARG(earlier), STR_ARG(hint)) : hint;
}

static bool has_signature(const IrFunction *definition, const IrType *type, const char *rest) {
  if (definition->return_type != type || definition->argument_count != 1 + strlen(rest) ||
      ir_value(definition, 0)->type != type)
    return false;
  for (uint32_t i = 1; i < definition->argument_count; i++) {
    const IrType *given = ir_value(definition, i)->type;
    char letter = rest[i - 1];
    bool fits = letter == 'f' ? given == type
                : letter == 'i'
                    ? type_is_int(given) && given->bits == 32 && given->lanes == type->lanes
                    : given->kind == TYPE_POINTER &&
                          given->address_space == (is_digit(letter) ? (uint32_t)(letter - '0') : 0);
    if (!fits)
      return false;
  }
  return true;
}

Str find_library_function(Fold *fold, Str prefix, const char *base, const char *rest) {
  const LibcallInput *input = fold->folder->input;
  Str name = mangle(fold->arena, prefix, base, fold->type, rest);
  const IrFunction *definition = input->find_definition(input->context, name);
  const Item *item = source_find(input->source, &input->source->globals, name);
  if (definition ? definition->is_nobuiltin : item && item_has_attribute(input->source, item, "nobuiltin")) {
    give_hint(fold, "`@%.*s` would replace it, but is `nobuiltin`.", STR_ARG(name));
  } else if (definition && !has_signature(definition, fold->type, rest)) {
    give_hint(fold, "`@%.*s` would replace it, but its types do not fit its name.", STR_ARG(name));
  } else if (definition || input->options.is_prelink) {
    return would_recurse(fold, name) ? (Str){0} : name;
  } else {
    give_hint(fold, "It would use `%.*s%s` if the module defined `@%.*s`, or with the prelink option.",
              STR_ARG(prefix), base, STR_ARG(name));
  }
  return (Str){0};
}

static bool wants_native(const Fold *fold, Str name) {
  for (Str rest = fold->folder->input->options.use_native; rest.length;) {
    Str wanted = str_split(&rest, ',');
    if (str_is(wanted, "all") || str_equal(wanted, name))
      return true;
  }
  return false;
}

static bool split_sincos(Fold *fold) {
  if (!wants_native(fold, STR("sin")) || !wants_native(fold, STR("cos"))) {
    give_hint(fold, "The use-native option must name `sin` and `cos` as well.");
    return false;
  }
  Str sine = find_library_function(fold, STR("native_"), "sin", ""),
      cosine = find_library_function(fold, STR("native_"), "cos", "");
  if (!sine.length || !cosine.length)
    return false;
  emit_store(fold, emit_call(fold, "cos", cosine, fold->type->text, fold->text.operands, 1),
             fold->text.operands[1]);
  finish_with(fold, ACTION_SINCOS_SPLIT,
              emit_call(fold, "sin", sine, fold->type->text, fold->text.operands, 1),
              STR("native_sin, native_cos"));
  return true;
}

bool prefers_native(const Fold *fold) {
  return !fold->name.prefix.length && fold->type->kind != TYPE_DOUBLE &&
         str_among(fold->name.base, native_names) && wants_native(fold, fold->name.base);
}

bool fold_to_native(Fold *fold) {
  const MangledName *name = &fold->name;
  if (name->prefix.length || !str_among(name->base, native_names))
    return false;
  if (fold->type->kind == TYPE_DOUBLE) {
    if (wants_native(fold, name->base))
      give_hint(fold, "There are no native functions for double.");
    return false;
  }
  if (!wants_native(fold, name->base)) {
    give_hint(fold, "The use-native option would make it a native call.");
    return false;
  }
  Str base = str_copy(fold->arena, name->base);
  Str callee = name->op == OP_SINCOS_PART ? STR("")
                                          : find_library_function(fold, STR("native_"), base.data,
                                                                  name->parameter_count == 2 ? "f" : "");
  if (name->op == OP_SINCOS_PART ? !split_sincos(fold) : !callee.length)
    return false;
  if (callee.length)
    finish_as_call_to(fold, ACTION_NATIVE, callee, str_format(fold->arena, "native_%s", base.data));
  fold->result->cost =
      STR("OpenCL leaves the accuracy and the input range of native functions to the hardware.");
  return true;
}

bool may_use_intrinsic(Fold *fold) {
  bool is_sign_operation = fold->name.op == OP_FABS || fold->name.op == OP_COPYSIGN;
  if (fold->call->flags & FLAG_NOINLINE)
    give_hint(fold, "Without `noinline` on the call, it could become an intrinsic.");
  else if (fold->folder->function->is_strictfp && !is_sign_operation)
    give_hint(fold, "Outside a `strictfp` function, it could become an intrinsic.");
  else
    return true;
  return false;
}

static bool may_use_approximate_intrinsic(Fold *fold) {
  if (fold->type->kind == TYPE_DOUBLE)
    give_hint(fold, "The hardware has no instruction for this in double, so it stays a call.");
  else if (!(fold->call->flags & FLAGS_FAST))
    give_hint(fold, "With any fast-math flag on the call, it would become an intrinsic.");
  else if (fold->type->kind == TYPE_FLOAT && fold->folder->function->is_minsize &&
           !(fold->call->flags & FLAG_AFN))
    give_hint(fold, "In a `minsize` function, it becomes an intrinsic only with `afn`.");
  else
    return true;
  return false;
}

bool fold_to_intrinsic(Fold *fold) {
  Str base = fold->name.base;
  bool is_approximate = str_among(base, "exp exp2 log log2 log10");
  if ((!is_approximate &&
       !str_among(base, "fmin fmax fma mad fabs copysign floor ceil trunc rint round ldexp sqrt")) ||
      (is_approximate && !may_use_approximate_intrinsic(fold)) || !may_use_intrinsic(fold))
    return false;
  Str intrinsic = operation_intrinsic(fold->name.op == OP_MAD ? OP_FMULADD : fold->name.op),
      callee = intrinsic_name(fold, intrinsic);
  Str summary = str_format(fold->arena, "llvm.%.*s", STR_ARG(intrinsic));
  Operand operands[3];
  for (uint32_t i = 0; i < fold->text.argument_count; i++)
    operands[i] = fold_operand(fold, i)->type->lanes == fold->type->lanes
                      ? fold->text.operands[i]
                      : emit_splat(fold, fold->text.operands[i]);
  if (fold->body.count)
    finish_with(fold, ACTION_INTRINSIC,
                emit_call(fold, "call", callee, fold->type->text, operands, fold->text.argument_count),
                summary);
  else
    finish_as_call_to(fold, ACTION_INTRINSIC, callee, summary);
  if (is_approximate)
    fold->result->cost =
        STR("The back end's expansion takes the library's place, and is less accurate under `afn`.");
  return true;
}

bool fold_pipe(Fold *fold) {
  const IrValue *call = fold->call;
  Str name = str_from(call->symbol);
  uint32_t count = call->operand_count;
  if ((call->flags & FLAG_DEFINED) || count != (str_ends(name, "2") ? 4 : 6) || !call->name)
    return false;
  const IrValue *size = fold_operand(fold, count - 2), *alignment = fold_operand(fold, count - 1);
  if (!ir_is_int_constant(size) || !ir_is_int_constant(alignment) || size->bits != alignment->bits ||
      !size->bits || (size->bits & (size->bits - 1))) {
    give_hint(
        fold,
        "With a constant packet size that equals its alignment, it would call a variant for that size.");
    return false;
  }
  Str callee = str_format(fold->arena, "%s_%llu", call->symbol, (unsigned long long)size->bits);
  if (would_recurse(fold, callee))
    return false;
  finish_with(fold, ACTION_REWRITE,
              emit_call(fold, "pipe", callee, fold->type->text, fold->text.operands, count - 2), callee);
  return true;
}
