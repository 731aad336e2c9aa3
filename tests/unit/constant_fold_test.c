// Folded library calls are within 1 ulp of the true value for half and float, and 4 for double.
#include "oracle.h"

#include "irlens.h"

#include <stdlib.h>

static void add_call(Text *ir, Op op, TypeKind kind, const double x[3]) {
  const char *type = kind == TYPE_HALF    ? "half"
                     : kind == TYPE_FLOAT ? "float"
                                          : "double",
             *code = kind == TYPE_HALF    ? "Dh"
                     : kind == TYPE_FLOAT ? "f"
                                          : "d";
  text_format(ir, "define %s @f() {\n  %%r = call fast %s @_Z%zu%s%s%s(%s 0x%016llX", type, type,
              strlen(operations[op].opencl), operations[op].opencl, code,
              takes_integer(op)           ? "i"
              : fp_operand_count(op) == 2 ? code
                                          : "",
              type, (unsigned long long)double_bits(x[0]));
  if (takes_integer(op))
    text_format(ir, ", i32 %d", (int)x[1]);
  else if (fp_operand_count(op) == 2)
    text_format(ir, ", %s 0x%016llX", type, (unsigned long long)double_bits(x[1]));
  text_format(ir, ")\n  ret %s %%r\n}\n", type);
}

// False if the call is not folded to a constant.
static bool fold(Op op, TypeKind kind, const double x[3], double *folded) {
  static const char key[] = "\"values\":[\"";
  Arena arena = {0};
  Text ir = {.arena = &arena}, report = {.arena = &arena};
  add_call(&ir, op, kind, x);
  IrlensDocument *document = irlens_document_new();
  irlens_set_text(document, ir.data, ir.count);
  assert_true(irlens_write_json(document, (IrlensSink){text_collect, &report}));
  irlens_document_delete(document);
  const char *at = str_find(text_str(&report), key);
  *folded = at ? strtod(at + strlen(key), NULL) : 0;
  arena_free(&arena);
  return at;
}

static void folded_constants_are_accurate(void **) {
  uint32_t folds = 0;
  for (Op op = 0; op < OP_COUNT; op++) {
    for (int round = 0; round < 400 && operations[op].opencl && !is_correctly_rounded(op); round++) {
      TypeKind kind = (TypeKind[]){TYPE_HALF, TYPE_FLOAT, TYPE_DOUBLE}[round % 3];
      const FpFormat *format = &fp_formats[kind];
      double x[3] = {random_value(format),
                     takes_integer(op) ? (double)random_below(21) - 10 : random_value(format)},
             folded;
      if (isnan(x[0]) || isnan(x[1]) || !fold(op, kind, x, &folded))
        continue;
      folds++;
      double truth = oracle(op, format, ROUND_NEAREST, x);
      int64_t ulps = kind == TYPE_DOUBLE ? 4 : 1;
      bool is_close = signbit(folded) == signbit(truth) &&
                      fabs(folded) >= fabs(stepped(format, truth, -ulps)) &&
                      fabs(folded) <= fabs(stepped(format, truth, ulps));
      if (isnan(truth) ? !isnan(folded) : !is_close)
        fail_msg("%s(%a, %a) at precision %d folds to %a, but is %a", operations[op].opencl, x[0], x[1],
                 format->precision, folded, truth);
    }
  }
  assert_true(folds > 8000);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(folded_constants_are_accurate)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
