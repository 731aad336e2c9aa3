#include "ir/operations.h"

#include "support/format.h"

#define IN_LIBRARIES(name) .libm = (name), .opencl = (name)
#define EVERYWHERE(name) .intrinsic = (name), IN_LIBRARIES(name)

const Operation operations[OP_COUNT] = {
#define OPERATION(op, kin, types, properties, ...)                                                           \
  [OP_##op] = {#op, types, .traits = (properties), .family = FAMILY_##kin, __VA_ARGS__},
#include "ir/operations.def"
};

#define FIND(column, ...) find(offsetof(Operation, column), __VA_ARGS__)

static Op find(size_t column, Str name) {
  for (Op op = 0; op < OP_COUNT && name.length; op++) {
    const char *names = *(const char *const *)((const char *)&operations[op] + column);
    if (names && strchr(names, *name.data) && str_among(name, names))
      return op;
  }
  return OP_CALL;
}

// Whether a dotted part of an intrinsic's name spells a type, as "f32" and "nxv4f16" do.
static bool spells_type(Str part) {
  static const char *const prefixes[] = {"f", "i", "v", "p", "a", "bf", "nxv", "ppcf"};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
    Str rest = part;
    if (str_consume(&rest, prefixes[i]) && rest.length && is_digit(*rest.data))
      return true;
  }
  return false;
}

static Str without_type_suffixes(Str name) {
  for (Str rest = name; rest.length;) {
    Str part = str_split(&rest, '.');
    if (part.data > name.data && spells_type(part))
      return str_between(name.data, part.data - 1);
  }
  return name;
}

bool split_mangled_name(Str mangled, Str *base_name, Str *parameters) {
  uint32_t length;
  if (!str_consume(&mangled, "_Z") || !str_consume_number(&mangled, &length) || length > mangled.length)
    return false;
  *base_name = (Str){mangled.data, length};
  *parameters = str_skip(mangled, length);
  return true;
}

static Op find_in_libm(Str name) {
  Op op = FIND(libm, name);
  bool has_suffix = str_ends(name, "f") || str_ends(name, "l");
  return op == OP_CALL && has_suffix ? FIND(libm, (Str){name.data, name.length - 1}) : op;
}

static Op find_in_libraries(Str name) {
  Op op = find_in_libm(name);
  op = op == OP_CALL ? FIND(opencl, name) : op;
  return op == OP_CALL && str_ends(name, "f") ? FIND(opencl, (Str){name.data, name.length - 1}) : op;
}

// As in "ex2.approx.ftz.f". Any other modifier, such as a clamp or a directed rounding, makes another
// operation.
static Spelling spelling_of_nvvm(Str name) {
  if (str_starts(name, "shfl.sync."))
    return (Spelling){FIND(nvvm, STR("shfl.sync")), DIALECT_DEVICE};
  Spelling spelling = {FIND(nvvm, str_split(&name, '.')), DIALECT_DEVICE};
  while (name.length) {
    Str modifier = str_split(&name, '.');
    if (str_among(modifier, "approx full"))
      spelling.dialect = DIALECT_APPROXIMATE;
    else if (!str_among(modifier, "ftz rn f d f32 f64"))
      spelling.op = OP_CALL;
  }
  return spelling;
}

static Spelling spelling_of_intrinsic(Str name) {
  if (str_consume(&name, "nvvm."))
    return spelling_of_nvvm(name);
  name = without_type_suffixes(name);
  if (str_consume(&name, "experimental.constrained."))
    return (Spelling){FIND(intrinsic, name), DIALECT_CONSTRAINED};
  if (str_consume(&name, "amdgcn."))
    return (Spelling){FIND(amdgcn, name), DIALECT_AMDGCN};
  if (str_consume(&name, "dx."))
    return (Spelling){FIND(dx, name), DIALECT_DXIL};
  if (str_consume(&name, "vp.")) {
    Op op = str_is(name, "fneg") ? OP_FNEG : FIND(intrinsic, name);
    return (Spelling){op_computes_fp(op) ? op : OP_CALL, DIALECT_PREDICATED};
  }
  if (!str_consume(&name, "x86.") && !str_consume(&name, "aarch64.neon."))
    return (Spelling){FIND(intrinsic, name), DIALECT_INTRINSIC};
  Spelling spellings[] = {{FIND(estimate, name), DIALECT_ESTIMATE},
                          {FIND(approximate, name), DIALECT_APPROXIMATE}};
  for (size_t i = 0; i < COUNT_OF(spellings); i++)
    if (spellings[i].op != OP_CALL)
      return spellings[i];
  return (Spelling){FIND(processor, name), DIALECT_PROCESSOR};
}

// As in "j_exp_1234". Where these have no real result Julia throws, which is less than a NaN allows.
static Op find_in_julia(Str name) {
  Str base = str_split(&name, '_');
  bool is_math = str_among(
      base, "exp exp2 exp10 expm1 log log2 log10 log1p cbrt hypot sin cos tan sinpi cospi asin acos "
            "atan sinh cosh tanh asinh acosh atanh");
  return is_math && str_consume_number(&name, &(uint32_t){0}) && !name.length ? FIND(libm, base) : OP_CALL;
}

Spelling operation_named(Str callee) {
  Str base_name, parameters;
  if (str_consume(&callee, "llvm."))
    return spelling_of_intrinsic(callee);
  if (str_starts(callee, "dx.op."))
    return (Spelling){OP_CALL, DIALECT_DXIL};
  if (str_consume(&callee, "__nv_fast_"))
    return (Spelling){find_in_libraries(callee), DIALECT_APPROXIMATE};
  if (str_consume(&callee, "__nv_"))
    return (Spelling){str_is(callee, "saturatef") ? OP_SATURATE : find_in_libraries(callee), DIALECT_DEVICE};
  if (str_consume(&callee, "__ocml_")) {
    Str base = str_split(&callee, '_');
    return (Spelling){str_among(callee, "f16 f32 f64") ? find_in_libraries(base) : OP_CALL, DIALECT_DEVICE};
  }
  if (str_consume(&callee, "j_"))
    return (Spelling){find_in_julia(callee), DIALECT_LIBM};
  if (split_mangled_name(callee, &base_name, &parameters)) {
    // A name that takes a class is C++ that happens to share it.
    bool takes_numbers = parameters.length && strchr("fdD", *parameters.data);
    Op op = FIND(opencl, base_name);
    return (Spelling){!takes_numbers  ? OP_CALL
                      : op == OP_CALL ? FIND(common, base_name)
                                      : op,
                      DIALECT_OPENCL};
  }
  return (Spelling){find_in_libm(callee), DIALECT_LIBM};
}

Op operation_of_opencl(Str base_name) { return FIND(opencl, base_name); }

Op operation_of_dx_opcode(uint32_t opcode) {
  for (Op op = 0; op < OP_COUNT; op++)
    if (operations[op].dx_opcode && opcode - operations[op].dx_opcode <= operations[op].dx_variants)
      return op;
  return OP_CALL;
}

Str operation_intrinsic(Op op) {
  Str names = str_from(operations[op].intrinsic ? operations[op].intrinsic : "");
  return str_split(&names, ' ');
}
