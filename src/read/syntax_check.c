#include "read/syntax_check.h"

// An empty complaint if there is none.
static SyntaxError check_piece(const Unit *unit, const UnitPiece *piece, ShimModule *types, Arena *arena) {
  EACH(name, &piece->types)
    shim_lend_type(types, name->data, name->length);
  ShimError error = shim_check_syntax(types, piece->text.data, piece->text.length);
  if (!error.message)
    return (SyntaxError){0};
  uint32_t start = (uint32_t)(piece->text.data - unit->text.data);
  ItemPosition at = unit_locate(unit, start + MIN(error.offset, piece->text.length - 1));
  return (SyntaxError){piece->item, piece->is_owner, parser_complaint(arena, error.message, at.offset)};
}

static void add_error(Arena *arena, SyntaxErrors *errors, SyntaxError error) {
  if (error.complaint.message.length)
    PUSH(arena, errors, error);
}

SyntaxErrors check_syntax(UnitRequest request, uint32_t suspect, Arena *arena) {
  Arena scratch = {0};
  SyntaxErrors errors = {0};
  Unit unit = unit_build(&scratch, &request);
  ShimError error;
  ShimModule *types = shim_parse(str_bytes(unit.types), unit.types.length, (ShimParseOptions){0}, &error);
  bool has_types = !error.message;
  if (!has_types) {
    shim_dispose(types);
    types = shim_parse("", 0, (ShimParseOptions){0}, &error);
  }
  request.owners = (ItemVec){0};
  EACH(piece, &unit.pieces) {
    if (has_types != (piece->kind > ITEM_TYPE))
      continue;
    // The hints in a part of a function may name values that it lacks.
    if (!piece->is_owner || piece->item->is_partial)
      add_error(arena, &errors, check_piece(&unit, piece, types, arena));
    else if (piece->item->index == suspect || check_piece(&unit, piece, types, &scratch).item)
      PUSH(&scratch, &request.owners, piece->item);
  }
  request.is_for_syntax = true;
  Unit written = request.owners.count ? unit_build(&scratch, &request) : (Unit){0};
  EACH(piece, &written.pieces) {
    if (piece->is_owner)
      add_error(arena, &errors, check_piece(&written, piece, types, arena));
  }
  shim_dispose(types);
  arena_free(&scratch);
  return errors;
}
