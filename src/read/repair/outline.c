#include "read/repair/outline.h"

#include "read/text/syntax.h"

enum { MAX_GUESSED_FIELDS = 256 };

static Local *local_for(Outline *outline, Token token) {
  Str name = token_name(outline->arena, token);
  uint32_t index = names_get(&outline->index, name);
  if (index != NONE)
    return &outline->locals.data[index];
  names_put(outline->arena, &outline->index, name, outline->locals.count);
  Str spelling =
      token.kind == TOKEN_LABEL ? (Str){token.text.data, token.text.length - 1} : str_skip(token.text, 1);
  PUSH(outline->arena, &outline->locals, (Local){.spelling = spelling, .first_use = token.text.data});
  return &LAST(&outline->locals);
}

// A local that follows a type is a value.
static void note_named_types(Outline *outline, Str text) {
  Lexer lexer = lexer_over(text);
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END; previous = token)
    if (token.kind == TOKEN_LOCAL && !(previous.kind == TOKEN_WORD && starts_type(previous)))
      local_for(outline, token)->is_type = true;
}

static void set_field(Outline *outline, Str type, uint32_t index, Str field) {
  if (!str_starts(type, "%") || str_ends(type, "*") || index >= MAX_GUESSED_FIELDS)
    return;
  Local *local = local_for(outline, lex_peek(lexer_over(type)));
  while (local->fields.count <= index)
    PUSH(outline->arena, &local->fields, (Str){0});
  if (field.length)
    local->fields.data[index] = field;
}

// An extractvalue's result has the type with which it is used.
typedef struct {
  Token result;
  Str aggregate;
  uint32_t index;
} Extraction;

typedef struct {
  Outline *outline;
  Lexer lexer;
  Token opcode, result, previous;
  Str type, first_type; // the last and the first of the instruction
  Str literal_of;       // the named struct whose literal is being read
  uint32_t literal_field;
  VEC(Extraction) extractions;
} Reader;

static bool is_constant_list(const Reader *reader, Token token) {
  Token first = lex_peek(reader->lexer);
  if (is_mark(token, '{'))
    return reader->type.length && str_end(reader->type) + 1 >= token.text.data;
  return first.kind != TOKEN_NUMBER
             ? !is_word(first, "vscale") && !(is_mark(token, '<') && is_mark(first, '{'))
             : is_word(reader->opcode, "phi") && reader->type.length;
}

static bool takes_token(const Reader *reader) {
  return is_word(reader->previous, "from") || is_word(reader->previous, "within");
}

static bool names_a_type(const Reader *reader) {
  if (takes_token(reader) || is_word(reader->previous, "label"))
    return false;
  Token next = lex_peek(reader->lexer);
  Lexer beyond = reader->lexer;
  lex(&beyond);
  bool starts_next_instruction = next.kind == TOKEN_LOCAL && is_mark(lex(&beyond), '=');
  bool value_follows = (next.kind == TOKEN_LOCAL && !starts_next_instruction) || next.kind == TOKEN_GLOBAL ||
                       is_mark(next, '{') || str_among(next.text, "undef poison zeroinitializer addrspace");
  return !reader->type.length || is_mark(next, '*') || value_follows || is_word(reader->previous, "to") ||
         is_mark(reader->previous, '(');
}

static void read_type(Reader *reader, Token token) {
  Str type = finish_type(&reader->lexer, token);
  note_named_types(reader->outline, type);
  if (reader->literal_of.length)
    set_field(reader->outline, reader->literal_of, reader->literal_field++, type);
  reader->type = type;
  reader->first_type = reader->first_type.length ? reader->first_type : type;
  if (is_word(reader->opcode, "ret") && !reader->outline->return_type.length)
    reader->outline->return_type = type;
}

static void read_use(Reader *reader, Token token) {
  Outline *outline = reader->outline;
  Local *local = local_for(outline, token);
  bool is_phi_source = is_word(reader->opcode, "phi") && is_mark(lex_peek(reader->lexer), ']');
  bool is_target = str_is(reader->type, "label");
  uint32_t block = LAST(&outline->blocks).local;
  if (is_phi_source && block != NONE && (!local->targets.count || LAST(&local->targets) != block))
    PUSH(outline->arena, &local->targets, block);
  local->is_label |= is_phi_source || is_target;
  local->is_target |= is_target;
  local->follows_first_block |= is_target && outline->blocks.count == 1;
  if (is_target && LAST(&outline->blocks).lacks == LACKS_DESTINATIONS)
    LAST(&outline->blocks).lacks = LACKS_NOTHING;
  if (!local->type.length)
    local->type = is_mark(lex_peek(reader->lexer), '(') ? STR("ptr")
                  : takes_token(reader)                 ? STR("token")
                  : is_word(reader->opcode, "phi")      ? reader->first_type
                                                        : reader->type;
}

static void read_index(Reader *reader, Token token) {
  uint32_t index;
  if (!is_mark(reader->previous, ',') || !str_consume_number(&token.text, &index))
    return;
  if (is_word(reader->opcode, "insertvalue"))
    set_field(reader->outline, reader->first_type, index, reader->type);
  else if (is_word(reader->opcode, "extractvalue") && reader->result.kind == TOKEN_LOCAL)
    PUSH(reader->outline->arena, &reader->extractions,
         (Extraction){reader->result, reader->first_type, index});
}

static void start_instruction(Reader *reader, Token opcode, const char *start) {
  Outline *outline = reader->outline;
  if (LAST(&outline->blocks).is_terminated)
    PUSH(outline->arena, &outline->blocks, (OutlineBlock){.local = NONE, .start = start});
  LAST(&outline->blocks).is_terminated = is_terminator(opcode);
  LAST(&outline->blocks).opcode = opcode;
  LAST(&outline->blocks).has_phi |= is_word(opcode, "phi");
  LAST(&outline->blocks).lacks = str_among(opcode.text, "invoke callbr") ? LACKS_DESTINATIONS : LACKS_NOTHING;
  reader->opcode = opcode;
  reader->type = reader->first_type = reader->literal_of = (Str){0};
}

static bool starts_instruction(const Reader *reader, Token token, Token next) {
  if (token.kind != TOKEN_WORD || is_mark(next, '(') ||
      str_among(reader->previous.text, "tail musttail notail"))
    return is_word(token, "fence");
  return str_among(token.text, "tail musttail notail call store fence") || is_terminator(token) ||
         (is_mark(reader->previous, '=') && is_opcode(token));
}

// The types inside are not that of the next operand.
static void skip_constant(Reader *reader, Token first) {
  lex_skip_group(&reader->lexer);
  if (!is_word(first, "blockaddress"))
    note_named_types(reader->outline, str_between(first.text.data, reader->lexer.at));
}

static void read_token(Reader *reader, Token token) {
  Outline *outline = reader->outline;
  Token next = lex_peek(reader->lexer);
  if (token.kind == TOKEN_LABEL && !is_mark(reader->previous, '(') && !is_mark(reader->previous, ',')) {
    Local *label = local_for(outline, token);
    label->is_defined = true;
    outline->blocks.count -= !LAST(&outline->blocks).end;
    PUSH(outline->arena, &outline->blocks,
         (OutlineBlock){.local = (uint32_t)(label - outline->locals.data), .start = token.text.data});
  } else if (token.kind == TOKEN_LOCAL && is_mark(next, '=')) {
    local_for(outline, token)->is_defined = true;
    reader->result = token;
  } else if (starts_instruction(reader, token, next)) {
    start_instruction(reader, token, (is_mark(reader->previous, '=') ? reader->result : token).text.data);
  } else if (is_word(reader->opcode, "switch") && (is_mark(token, '[') || is_mark(token, ']'))) {
    LAST(&outline->blocks).lacks = is_mark(token, '[') ? LACKS_BRACKET : LACKS_NOTHING;
  } else if (token.kind == TOKEN_WORD && is_mark(next, '(') &&
             !starts_type(token)) { // an attribute or a constant
    lex(&reader->lexer);
    skip_constant(reader, token);
  } else if (is_mark(token, '<') && !is_mark(next, '{') && is_constant_list(reader, token)) {
    skip_constant(reader, token);
  } else if (str_starts(token.text, "#dbg_") ||
             (token.kind == TOKEN_GLOBAL && str_starts(token.text, "@llvm.dbg."))) {
    lex(&reader->lexer);
    lex_skip_group(&reader->lexer);
  } else if (token.kind == TOKEN_LOCAL
                 ? names_a_type(reader)
                 : starts_type(token) && !(bracket_step(token) && is_constant_list(reader, token))) {
    read_type(reader, token);
  } else if (token.kind == TOKEN_LOCAL) {
    read_use(reader, token);
  } else if (token.kind == TOKEN_NUMBER) {
    read_index(reader, token);
  } else if (is_mark(token, '{') || is_mark(token, '}')) {
    reader->literal_of = is_mark(token, '{') ? reader->type : (Str){0};
    reader->literal_field = 0;
  }
}

static void read_header(Outline *outline, Str header) {
  Lexer lexer = lexer_over(header);
  int depth = 0;
  bool has_name = false;
  for (Token token, previous = {0}; (token = lex(&lexer)).kind != TOKEN_END && !outline->parameters_end;
       previous = token) {
    Token next = lex_peek(lexer);
    has_name |= token.kind == TOKEN_GLOBAL;
    depth += bracket_step(token);
    outline->is_vararg = has_name && depth == 1 && is_word(token, "...");
    if (outline->is_vararg || (has_name && !depth && is_mark(token, ')'))) {
      outline->parameters_end = (is_mark(previous, ',') ? previous : token).text.data;
      outline->has_parameters = !is_mark(previous, '(');
    } else if (token.kind == TOKEN_LOCAL) {
      bool is_name = has_name && depth == 1 && (is_mark(next, ',') || is_mark(next, ')')) &&
                     !is_mark(previous, ',') && !is_mark(previous, '(');
      Local *local = local_for(outline, token);
      *(is_name ? &local->is_defined : &local->is_type) = true;
    }
  }
}

Outline outline_function(Arena *arena, Str text, uint32_t header_length) {
  Outline outline = {.arena = arena};
  read_header(&outline, (Str){text.data, header_length});
  Reader reader = {&outline, lexer_over(str_skip(text, MIN(header_length + 1, text.length))),
                   .literal_field = 0};
  PUSH(arena, &outline.blocks, (OutlineBlock){.local = NONE, .start = reader.lexer.at});
  for (Token token; (token = lex(&reader.lexer)).kind != TOKEN_END; reader.previous = token) {
    if (is_mark(token, '}') && lex_peek(reader.lexer).kind == TOKEN_END)
      break;
    read_token(&reader, token);
    // A result's name belongs to the instruction after it, which may start a new block.
    if (!is_mark(token, '=') && token.text.data != reader.result.text.data)
      LAST(&outline.blocks).end = reader.lexer.at;
  }
  EACH(extraction, &reader.extractions)
    set_field(&outline, extraction->aggregate, extraction->index,
              local_for(&outline, extraction->result)->type);
  return outline;
}
