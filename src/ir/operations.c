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

Spelling operation_named(Str callee) {
  Str base_name, parameters;
  if (str_consume(&callee, "llvm.")) {
    callee = without_type_suffixes(callee);
    if (str_consume(&callee, "experimental.constrained."))
      return (Spelling){FIND(intrinsic, callee), DIALECT_CONSTRAINED};
    if (str_consume(&callee, "amdgcn."))
      return (Spelling){FIND(amdgcn, callee), DIALECT_AMDGCN};
    if (str_consume(&callee, "dx."))
      return (Spelling){FIND(dx, callee), DIALECT_DXIL};
    return (Spelling){FIND(intrinsic, callee), DIALECT_INTRINSIC};
  }
  if (str_starts(callee, "dx.op."))
    return (Spelling){OP_CALL, DIALECT_DXIL};
  if (split_mangled_name(callee, &base_name, &parameters)) {
    // A name that takes a class is C++ that happens to share it.
    bool takes_numbers = parameters.length && strchr("fdD", *parameters.data);
    return (Spelling){takes_numbers ? FIND(opencl, base_name) : OP_CALL, DIALECT_OPENCL};
  }
  Op op = FIND(libm, callee);
  if (op == OP_CALL && (str_ends(callee, "f") || str_ends(callee, "l")))
    op = FIND(libm, (Str){callee.data, callee.length - 1});
  return (Spelling){op, DIALECT_LIBM};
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
