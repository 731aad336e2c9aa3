// An edit has only the functions that it touches read again, and only their dependants analysed again.
#include "oracle.h"

#include "document/state.h"

static const char module[] = "@table = constant float 1.0\n"
                             "declare float @outside(float)\n"
                             "define float @leaf(float %x) {\n"
                             "  %r = fmul float %x, %x\n"
                             "  ret float %r\n"
                             "}\n"
                             "define float @middle(float %x) {\n"
                             "  %r = call float @leaf(float %x)\n"
                             "  ret float %r\n"
                             "}\n"
                             "define float @top(float %x) {\n"
                             "  %r = call float @middle(float %x)\n"
                             "  %s = call float @helper(float 2.0)\n"
                             "  ret float %r\n"
                             "}\n"
                             "define internal float @helper(float %x) {\n"
                             "  ret float %x\n"
                             "}\n"
                             "define float @apart() {\n"
                             "  %x = load float, ptr @table\n"
                             "  %r = call float @outside(float %x)\n"
                             "  ret float %r\n"
                             "}\n"
                             "; the end\n";

static const char *const names[] = {"leaf", "middle", "top", "helper", "apart"};

static void check_edit(uint32_t line, const char *text, const char *reread, const char *reanalysed) {
  Document *document = irlens_document_new();
  irlens_set_text(document, module, strlen(module));
  const Facts *before[COUNT_OF(names)];
  for (size_t i = 0; i < COUNT_OF(names); i++)
    before[i] = program_facts(&document->program, function_named(&document->program, str_from(names[i])));
  irlens_replace_lines(document, line, 1, text, strlen(text));

  Arena arena = {0};
  Text unread = {.arena = &arena}, changed = {.arena = &arena};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (!function_at(&document->program, function_named(&document->program, str_from(names[i])))->reading.ir)
      text_join(&unread, " ", str_from(names[i]));
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (program_facts(&document->program, function_named(&document->program, str_from(names[i]))) !=
        before[i])
      text_join(&changed, " ", str_from(names[i]));
  assert_string_equal(str_copy(&arena, text_str(&unread)).data, reread);
  assert_string_equal(str_copy(&arena, text_str(&changed)).data, reanalysed);
  arena_free(&arena);
  irlens_document_delete(document);
}

static void a_body_affects_its_callers(void **) {
  check_edit(4, "  %r = fadd float %x, %x", "leaf", "leaf middle top");
  check_edit(22, "  ret float %x", "apart", "apart");
}

static void a_caller_affects_an_internal_callee_only_through_its_arguments(void **) {
  check_edit(13, "  %s = call float @helper(float 3.0)", "top", "top helper");
  check_edit(14, "  ret float %s", "top", "top");
}

static void a_header_or_a_global_affects_those_that_name_it(void **) {
  check_edit(3, "define nofpclass(nan) float @leaf(float %x) {", "leaf middle", "leaf middle top");
  check_edit(2, "declare nofpclass(nan) float @outside(float)", "apart", "apart");
  check_edit(1, "@table = constant float 2.0", "apart", "apart");
}

static void what_nothing_names_affects_nothing(void **) {
  check_edit(24, "; the very end", "", "");
  check_edit(24, "define void @new() {\n  ret void\n}", "", "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_body_affects_its_callers),
      cmocka_unit_test(a_caller_affects_an_internal_callee_only_through_its_arguments),
      cmocka_unit_test(a_header_or_a_global_affects_those_that_name_it),
      cmocka_unit_test(what_nothing_names_affects_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
