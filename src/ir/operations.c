#include "ir/operations.h"

typedef enum { COLUMN_INTRINSIC, COLUMN_LIBM, COLUMN_OPENCL, COLUMN_AMDGCN, COLUMN_DX, COLUMN_COUNT } Column;

static const struct {
  const char *signature, *names[COLUMN_COUNT];
  uint32_t dx_opcode;
} operations[OP_COUNT] = {
#define OPERATION(name, signature, intrinsic, libm, opencl, amdgcn, dx, dx_opcode)                           \
  [OP_##name] = {signature, {intrinsic, libm, opencl, amdgcn, dx}, dx_opcode},
#include "ir/operations.def"
#undef OPERATION
};

static Op find(Column column, Str name) {
  for (Op op = 0; op < OP_COUNT && name.length; op++) {
    const char *names = operations[op].names[column];
    if (names && *names && strchr(names, *name.data) && str_among(name, names))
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
      return (Spelling){find(COLUMN_INTRINSIC, callee), DIALECT_CONSTRAINED};
    if (str_consume(&callee, "amdgcn."))
      return (Spelling){find(COLUMN_AMDGCN, callee), DIALECT_AMDGCN};
    if (str_consume(&callee, "dx."))
      return (Spelling){str_among(callee, "dot2 dot3 dot4") ? OP_DOT : find(COLUMN_DX, callee), DIALECT_DXIL};
    return (Spelling){find(COLUMN_INTRINSIC, callee), DIALECT_INTRINSIC};
  }
  if (str_starts(callee, "dx.op."))
    return (Spelling){OP_CALL, DIALECT_DXIL};
  if (split_mangled_name(callee, &base_name, &parameters)) {
    // A name that takes a class is C++ that happens to share it.
    bool takes_numbers = parameters.length && strchr("fdD", *parameters.data);
    return (Spelling){takes_numbers ? find(COLUMN_OPENCL, base_name) : OP_CALL, DIALECT_OPENCL};
  }
  Op op = find(COLUMN_LIBM, callee);
  if (op == OP_CALL && (str_ends(callee, "f") || str_ends(callee, "l")))
    op = find(COLUMN_LIBM, (Str){callee.data, callee.length - 1});
  return (Spelling){op, DIALECT_LIBM};
}

Op operation_of_opencl(Str base_name) { return find(COLUMN_OPENCL, base_name); }

Op operation_of_dx_opcode(uint32_t opcode) {
  enum { FIRST_DOT = 54, LAST_DOT = 56, FIRST_BITCAST = 124, LAST_BITCAST = 129 };
  if (opcode >= FIRST_DOT && opcode <= LAST_DOT)
    return OP_DOT;
  if (opcode >= FIRST_BITCAST && opcode <= LAST_BITCAST)
    return OP_BITCAST;
  for (Op op = 0; op < OP_COUNT && opcode; op++)
    if (operations[op].dx_opcode == opcode)
      return op;
  return OP_CALL;
}

const char *operation_signature(Op op) { return operations[op].signature ? operations[op].signature : "*:*"; }

Str operation_intrinsic(Op op) {
  Str names = str_from(operations[op].signature ? operations[op].names[COLUMN_INTRINSIC] : "");
  return str_split(&names, ' ');
}
