// Writes a needless instruction, with what makes it so, as a pair of functions that belong to no target.
#include "analysis/rewrites/needless.h"

#include "analysis/findings/excerpt.h"
#include "read/text/syntax.h"

#include <stdlib.h>

enum { MAX_BRANCHES = 4 };

// Without attribute groups and metadata, and with the names that `new_names` gives.
static void add_bare(Text *text, Str code, const NameMap *places, const Str *new_names) {
  Lexer lexer = lexer_over(code);
  const char *copied = code.data, *last_end = code.data;
  for (Token token; (token = lex(&lexer)).kind != TOKEN_END; last_end = lexer.at) {
    bool is_attachment = is_mark(token, ',') && lex_peek(lexer).kind == TOKEN_METADATA;
    uint32_t place = names_get(places, token.text);
    if (is_attachment || token.kind == TOKEN_METADATA || token.kind == TOKEN_ATTRIBUTE) {
      text_add(text, str_between(copied, last_end));
      copied = lexer.at;
    } else if (place != NONE) {
      text_add(text, str_between(copied, token.text.data));
      text_add(text, new_names[place]);
      copied = lexer.at;
    }
  }
  text_add(text, str_between(copied, last_end));
  text_add_char(text, '\n');
}

static Str constant_of(const Findings *findings, const Needless *needless) {
  if (ir_value(findings->ir, needless->value)->type->lanes)
    return needless->is_true ? STR("splat (i1 true)") : STR("zeroinitializer");
  return needless->is_true ? STR("true") : STR("false");
}

typedef struct {
  uint64_t order;
  ValueId value;
  bool is_taken; // of a branch: the way on is its first
} Entry;

typedef struct {
  const Findings *findings;
  const IrFunction *function;
  Arena *arena;
  Map depths; // of each value that is reached: how many more instructions may come before it
  VEC(Entry) entries;
  IndexVec parameters;
  NameMap places;
  StrVec names;
} Slicer;

static void add_entry(Slicer *slicer, ValueId id, bool is_taken) {
  uint64_t position = ir_block(slicer->function, ir_value(slicer->function, id)->block)->position;
  PUSH(slicer->arena, &slicer->entries, (Entry){position << 32 | id, id, is_taken});
}

static void reach(Slicer *slicer, Map *depths, ValueId id, uint32_t depth) {
  const IrValue *value = ir_value(slicer->function, id);
  uint32_t known = map_get(depths, id);
  if (!value->name || id >= slicer->function->instruction_end || (known != NONE && known >= depth))
    return;
  bool is_copied =
      value->block != NONE && ir_is_lanewise(slicer->function, value) && !(value->flags & FLAG_PROMOTED);
  map_put(slicer->arena, depths, id, is_copied ? depth : 0);
  for (uint32_t i = 0; is_copied && depth && i < value->operand_count; i++)
    reach(slicer, depths, ir_written_operands(slicer->function, id)[i], depth - 1);
}

static void reach_branches(Slicer *slicer, BlockId block, uint32_t depth) {
  const IrFunction *function = slicer->function;
  for (; block && slicer->entries.count < MAX_BRANCHES; block = ir_block(function, block)->dominator) {
    const IrBlock *fork = ir_block(function, ir_block(function, block)->dominator);
    const IrValue *branch = ir_value(function, LAST(&fork->instructions));
    if (ir_block(function, block)->predecessors.count != 1 || branch->op != OP_BRANCH ||
        !branch->operand_count || ir_operand(function, branch, 0)->op == OP_ICMP ||
        !ir_operand(function, branch, 0)->name)
      continue;
    add_entry(slicer, LAST(&fork->instructions), fork->successors.data[0] == block);
    reach(slicer, &slicer->depths, branch->operands[0], depth);
  }
}

static int compare_entries(const void *left, const void *right) {
  return ((const Entry *)left)->order < ((const Entry *)right)->order ? -1 : 1;
}

static Str name_of(const Slicer *slicer, ValueId id) {
  return slicer->names.data[names_get(&slicer->places, str_from(ir_value(slicer->function, id)->name))];
}

static void give_name(Slicer *slicer, ValueId id, Str name) {
  names_put(slicer->arena, &slicer->places, str_from(ir_value(slicer->function, id)->name),
            slicer->names.count);
  PUSH(slicer->arena, &slicer->names, name);
}

static void add_header(const Slicer *slicer, Text *text, const IrType *result, const char *name) {
  text_format(text, "define %.*s @%s(", STR_ARG(result->text), name);
  EACH(id, &slicer->parameters) {
    const IrValue *value = ir_value(slicer->function, *id);
    const Limits *limits = &ir_promise(slicer->function, value)->limits;
    text_format(text, "%s%.*s ", id == slicer->parameters.data ? "" : ", ", STR_ARG(value->type->text));
    if (limits->excluded_classes)
      text_format(text, "nofpclass(%u) ", limits->excluded_classes);
    if (limits->has_range)
      text_format(text, "range(i%u %lld, %lld) ", value->type->bits,
                  (long long)sign_extend(limits->range_first, value->type->bits),
                  (long long)sign_extend(limits->range_last + 1, value->type->bits));
    text_add(text, name_of(slicer, *id));
  }
  text_add(text, STR(") {\n"));
}

// It has only the instructions that `used` has.
static void add_function(const Slicer *slicer, Text *text, const char *name, const Map *used, Str result,
                         const IrType *type) {
  add_header(slicer, text, type, name);
  uint32_t branches = 0;
  EACH(entry, &slicer->entries) {
    const IrValue *value = ir_value(slicer->function, entry->value);
    if (value->op == OP_BRANCH) {
      branches++;
      text_format(text,
                  entry->is_taken ? "  br i1 %.*s, label %%in%u, label %%out\nin%u:\n"
                                  : "  br i1 %.*s, label %%out, label %%in%u\nin%u:\n",
                  STR_ARG(name_of(slicer, value->operands[0])), branches, branches);
    } else if (map_get(used, entry->value) != NONE) {
      text_add(text, STR("  "));
      add_bare(text, instruction_at(slicer->findings->item.text, value->offset), &slicer->places,
               slicer->names.data);
    }
  }
  text_format(text, "  ret %.*s %.*s\n", STR_ARG(type->text), STR_ARG(result));
  if (branches)
    text_format(text, "out:\n  ret %.*s zeroinitializer\n", STR_ARG(type->text));
  text_add(text, STR("}\n"));
}

// LLVM declares its own intrinsics.
static void add_declarations(const Slicer *slicer, Text *text) {
  NameMap declared = {0};
  EACH(entry, &slicer->entries) {
    const IrValue *call = ir_value(slicer->function, entry->value);
    if (!(call->flags & FLAG_CALL) || ir_intrinsic_name(call).length ||
        names_get(&declared, str_from(call->symbol)) != NONE)
      continue;
    names_put(slicer->arena, &declared, str_from(call->symbol), 0);
    text_format(text, "\ndeclare %.*s @%.*s(", STR_ARG(call->type->text),
                STR_ARG(spell_name(slicer->arena, str_from(call->symbol))));
    for (uint32_t i = 0; i < call->operand_count; i++)
      text_format(text, "%s%.*s", i ? ", " : "", STR_ARG(ir_operand(slicer->function, call, i)->type->text));
    text_add(text, STR(") memory(none) nounwind willreturn\n"));
  }
}

Str slice_as_pair(const Findings *findings, const Needless *needless, uint32_t depth, bool keeps_branches) {
  Slicer slicer = {findings, findings->ir, findings->arena, .depths = {0}};
  const IrValue *subject = ir_value(findings->ir, needless->value);
  if (keeps_branches)
    reach_branches(&slicer, subject->block, depth);
  reach(&slicer, &slicer.depths, needless->value, depth);
  for (const MapEntry *entry = slicer.depths.entries; entry < slicer.depths.entries + slicer.depths.count;
       entry++) {
    if (entry->value)
      add_entry(&slicer, (ValueId)entry->key, false);
    else
      PUSH(slicer.arena, &slicer.parameters, (ValueId)entry->key);
  }
  if (!slicer.entries.count || !map_get(&slicer.depths, needless->value))
    return STR("");
  qsort(slicer.entries.data, slicer.entries.count, sizeof(Entry), compare_entries);
  // Slices of one pattern come out as one text.
  EACH(id, &slicer.parameters)
    give_name(&slicer, *id, str_format(slicer.arena, "%%x%u", slicer.names.count));
  Map kept = {0};
  if (needless->replacement != NONE)
    reach(&slicer, &kept, needless->replacement, 2 * depth);
  EACH(entry, &slicer.entries) {
    const IrValue *value = ir_value(findings->ir, entry->value);
    if (value->op == OP_BRANCH)
      reach(&slicer, &kept, value->operands[0], 2 * depth);
    else
      give_name(&slicer, entry->value,
                value == subject ? STR(SLICE_RESULT) : str_format(slicer.arena, "%%v%u", slicer.names.count));
  }
  Text text = {.arena = slicer.arena};
  add_function(&slicer, &text, "src", &slicer.depths, STR(SLICE_RESULT), subject->type);
  text_add_char(&text, '\n');
  add_function(&slicer, &text, "tgt", &kept,
               needless->replacement == NONE ? constant_of(findings, needless)
                                             : name_of(&slicer, needless->replacement),
               subject->type);
  add_declarations(&slicer, &text);
  return text_str(&text);
}

Str function_as_pair(const Findings *findings, const Needless *needless) {
  Arena *arena = findings->arena;
  const IrValue *subject = ir_value(findings->ir, needless->value);
  uint32_t function = findings->index;
  Unit unit = excerpt_as_written(findings->program, &(Needs){.functions = {&function, 1, 1}}, arena).unit;
  Str names[2] = {STR("@src"), needless->replacement == NONE
                                   ? constant_of(findings, needless)
                                   : str_from(ir_value(findings->ir, needless->replacement)->name)};
  NameMap places = {0};
  Text text = {.arena = arena};
  EACH(piece, &unit.pieces) {
    if (piece->kind == ITEM_TYPE || piece->kind == ITEM_GLOBAL || piece->kind == ITEM_DECLARE)
      add_bare(&text, piece->text, &places, names);
  }
  names_put(arena, &places, str_format(arena, "@%.*s", STR_ARG(spell_name(arena, findings->item.name))), 0);
  EACH(piece, &unit.pieces) {
    if (!piece->is_owner)
      continue;
    text_add(&text, text.count ? STR("\n") : STR(""));
    add_bare(&text, piece->text, &places, names);
    Str rest = piece->text;
    const char *line = str_find(rest, str_format(arena, "\n  %s = ", subject->name).data);
    rest = str_between(line ? line + 1 : str_end(rest), str_end(rest));
    str_split(&rest, '\n');
    names[0] = STR("@tgt");
    names_put(arena, &places, str_from(subject->name), 1);
    text_add_char(&text, '\n');
    add_bare(&text,
             str_format(arena, "%.*s\n%.*s", STR_ARG(str_between(piece->text.data, line ? line : rest.data)),
                        STR_ARG(rest)),
             &places, names);
  }
  return text_str(&text);
}
