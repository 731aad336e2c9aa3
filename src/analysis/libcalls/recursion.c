// Whether calling a library function could lead back to the function that is being folded. Other functions
// are folded too, so each library call counts both as itself and as all that it might become.
#include "analysis/libcalls/fold.h"

// Library functions call few others. Past this many, the answer is taken to be yes.
enum { MAX_VISITED_FUNCTIONS = 400 };

typedef struct {
  Folder *folder;
  NameMap seen;
  StrVec work;
} Search;

// The functions that a fold may call in place of others. `rest` is as for `mangle`.
static const struct {
  const char *calls, *prefix, *base, *rest;
} replacements[] = {
    {"pow", "", "powr", "f"},       {"pow", "", "pown", "i"},          {"pow powr", "", "sqrt", ""},
    {"pow powr", "", "rsqrt", ""},  {"pow powr pown", "", "exp2", ""}, {"pow powr pown", "", "log2", ""},
    {"rootn", "", "cbrt", ""},      {"sin cos", "", "sincos", "5"},    {"sin cos", "", "sincos", "0"},
    {"sin cos", "", "sincos", "p"}, {"sincos", "native_", "sin", ""},  {"sincos", "native_", "cos", ""},
};

static void visit(Search *search, Str name) {
  if (names_get(&search->seen, name) != NONE)
    return;
  names_put(search->folder->arena, &search->seen, name, 0);
  PUSH(search->folder->arena, &search->work, name);
}

static void visit_replacements(Search *search, const IrValue *call) {
  Arena *arena = search->folder->arena;
  MangledName name;
  if (parse_mangled_name(str_from(call->symbol), &name) != NAME_IS_KNOWN || !type_is_fp(call->type))
    return;
  for (size_t i = 0; i < COUNT_OF(replacements); i++)
    if (str_among(name.base, replacements[i].calls))
      visit(search, mangle(arena, *replacements[i].prefix ? str_from(replacements[i].prefix) : name.prefix,
                           replacements[i].base, call->type, replacements[i].rest));
  if (search->folder->input->options.use_native.length && !name.prefix.length)
    visit(search, mangle(arena, STR("native_"), str_copy(arena, name.base).data, call->type,
                         name.parameter_count == 2 ? "f" : ""));
}

static bool search_from(Folder *folder, Str callee) {
  const LibcallInput *input = folder->input;
  Search search = {.folder = folder};
  uint32_t visited = 0;
  for (visit(&search, callee); search.work.count;) {
    Str name = POP(&search.work);
    if (str_equal(name, folder->function->name) || visited > MAX_VISITED_FUNCTIONS)
      return true;
    const Item *item = source_find(input->source, &input->source->globals, name);
    const IrFunction *function =
        item && item->kind == ITEM_DEFINE ? input->find_definition(input->context, name) : NULL;
    visited += function != NULL;
    for (ValueId id = 0; function && id < function->instruction_end; id++) {
      const IrValue *call = ir_value(function, id);
      if (!(call->flags & FLAG_CALL) || !call->symbol)
        continue;
      visit(&search, str_from(call->symbol));
      visit_replacements(&search, call);
    }
  }
  return false;
}

bool would_recurse(Fold *fold, Str callee) {
  Folder *folder = fold->folder;
  uint32_t leads_back = names_get(&folder->leads_back, callee);
  if (leads_back == NONE)
    names_put(fold->arena, &folder->leads_back, callee, leads_back = search_from(folder, callee));
  if (leads_back)
    give_hint(fold,
              "`@%.*s` would replace it, but %s, so the call might never end. LLVM 22 does not check this.",
              STR_ARG(callee),
              str_equal(callee, folder->function->name) ? "that is this very function"
                                                        : "that may lead back to this function");
  return leads_back;
}
