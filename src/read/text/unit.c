#include "read/text/unit_builder.h"

#include "support/limits.h"

#include <stdlib.h>

uint32_t add_piece(Builder *builder, const Item *item, PieceRole role) {
  uint32_t piece = map_get(&builder->piece_of_item, item->index);
  if (piece != NONE)
    return piece;
  bool is_owner = role == PIECE_OWNER;
  bool is_declared =
      item->kind == ITEM_DEFINE && !is_owner &&
      (builder->request->fidelity == UNIT_CUT || (builder->request->is_excerpt && role != PIECE_ALIASED));
  map_put(builder->arena, &builder->piece_of_item, item->index, builder->pieces.count);
  PUSH(builder->arena, &builder->pieces,
       (Piece){
           .placed = {.item = item, .kind = is_declared ? ITEM_DECLARE : item->kind, .is_owner = is_owner}});
  return builder->pieces.count - 1;
}

bool is_excluded(const Builder *builder, const Item *item) {
  return item->is_refused ||
         (builder->request->excluded && map_get(builder->request->excluded, item->index) != NONE);
}

void refuse(Builder *builder, ItemPosition at, const char *what, int limit) {
  if (builder->unit.refusal.length)
    return;
  builder->unit.refusal = str_format(builder->arena, "irlens reads at most %d %s", limit, what);
  builder->unit.refused_at = at;
}

// LLVM recurses along types and metadata that name one another, so the longest chain must be bounded.
static void check_chains(Builder *builder) {
  uint32_t count = builder->pieces.count;
  uint32_t *length = NEW(builder->arena, uint32_t, count), *visited = NEW(builder->arena, uint32_t, count);
  IndexVec path = {0};
  for (uint32_t root = 0; root < count; root++) {
    if (!length[root])
      PUSH(builder->arena, &path, root);
    while (path.count) {
      uint32_t top = LAST(&path);
      const Piece *piece = &builder->pieces.data[top];
      length[top] = MAX(length[top], 1);
      if (visited[top] == piece->names.count) {
        path.count--;
        continue;
      }
      uint32_t next = piece->names.data[visited[top]];
      if (!length[next]) {
        PUSH(builder->arena, &path, next);
        continue;
      }
      visited[top]++;
      // A piece still on the path closes a cycle, which adds nothing to the depth.
      if (next != top && visited[next] == builder->pieces.data[next].names.count)
        length[top] = MAX(length[top], length[next] + 1);
      if (length[top] > LIMIT_REFERENCE_CHAIN) {
        refuse(builder, (ItemPosition){piece->placed.item->index, 0},
               "types or metadata nodes that each name the next", LIMIT_REFERENCE_CHAIN);
        return;
      }
    }
  }
}

static int compare_pieces(const void *left, const void *right) {
  const UnitPiece *a = &((const Piece *)left)->placed, *b = &((const Piece *)right)->placed;
  return a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)a->item->index - (int)b->item->index;
}

static void add_made_up(Builder *builder, Text *text, Str made_up) {
  PUSH(builder->arena, &builder->unit.segments, (Segment){text->count, {NONE, 0}});
  text_add(text, made_up);
}

static void place_piece(Builder *builder, Text *text, Piece *piece) {
  EACH(segment, &piece->segments)
    PUSH(builder->arena, &builder->unit.segments, (Segment){text->count + segment->start, segment->origin});
  piece->placed.text = (Str){text->data + text->count, piece->text.count};
  text_add(text, text_str(&piece->text));
  PUSH(builder->arena, &builder->unit.pieces, piece->placed);
}

static void add_pieces(Builder *builder, Text *text, ItemKind first, ItemKind last) {
  EACH(piece, &builder->pieces) {
    if (piece->placed.kind >= first && piece->placed.kind <= last)
      place_piece(builder, text, piece);
  }
}

static int compare_places(const void *left, const void *right) {
  return (int)((const Piece *)left)->placed.item->index - (int)((const Piece *)right)->placed.item->index;
}

// A blank line sets off each definition, and each run of items of one kind.
static void lay_out_excerpt(Builder *builder, Text *text) {
  if (builder->pieces.data)
    qsort(builder->pieces.data, builder->pieces.count, sizeof(Piece), compare_places);
  add_made_up(builder, text, builder->request->prelude);
  EACH(piece, &builder->pieces) {
    if (piece > builder->pieces.data &&
        (piece->placed.kind == ITEM_DEFINE || piece->placed.kind != piece[-1].placed.kind))
      add_made_up(builder, text, STR("\n"));
    place_piece(builder, text, piece);
  }
  add_made_up(builder, text, text_str(&builder->stand_ins));
}

static void lay_out_by_kind(Builder *builder, Text *text) {
  if (builder->pieces.data)
    qsort(builder->pieces.data, builder->pieces.count, sizeof(Piece), compare_pieces);
  add_pieces(builder, text, ITEM_TARGET, ITEM_TYPE);
  add_made_up(builder, text, builder->request->prelude);
  builder->unit.types = text_str(text);
  add_made_up(builder, text, text_str(&builder->stand_ins));
  add_pieces(builder, text, ITEM_GLOBAL, ITEM_DEFINE);
}

static void join_pieces(Builder *builder) {
  Text text = {.arena = builder->arena};
  uint32_t size = builder->stand_ins.count + builder->request->prelude.length;
  EACH(piece, &builder->pieces)
    size += piece->text.count + 1;
  VEC_RESERVE(builder->arena, &text, size);
  VEC_RESERVE(builder->arena, &builder->unit.pieces, builder->pieces.count);
  (builder->request->is_excerpt ? lay_out_excerpt : lay_out_by_kind)(builder, &text);
  builder->unit.text = text_str(&text);
}

Unit unit_build(Arena *arena, const UnitRequest *request) {
  Builder builder = {.arena = arena, .request = request, .source = request->source, .stand_ins.arena = arena};
  EACH(owner, &request->owners)
    add_piece(&builder, *owner, PIECE_OWNER);
  EACH(entry, &builder.source->targets.entries) {
    const Item *target = &builder.source->items.data[entry->value];
    if (!is_excluded(&builder, target))
      add_piece(&builder, target, PIECE_NAMED);
  }
  for (uint32_t i = 0; i < builder.pieces.count && !builder.unit.refusal.length; i++)
    copy_piece(&builder, i);
  check_chains(&builder);
  if (!builder.unit.refusal.length)
    join_pieces(&builder);
  return builder.unit;
}

static uint32_t segment_at(const Unit *unit, uint32_t offset) {
  uint32_t low = 0, high = unit->segments.count;
  while (high - low > 1) {
    uint32_t middle = (low + high) / 2;
    *(unit->segments.data[middle].start <= offset ? &low : &high) = middle;
  }
  return low;
}

ItemPosition unit_locate_from(const Unit *unit, uint32_t *guess, uint32_t offset) {
  const Segment *segments = unit->segments.data;
  uint32_t count = unit->segments.count;
  if (!count)
    return (ItemPosition){NONE, 0};
  if (*guess >= count || segments[*guess].start > offset ||
      (*guess + 1 < count && segments[*guess + 1].start <= offset))
    *guess = segment_at(unit, offset);
  return (ItemPosition){segments[*guess].origin.item,
                        segments[*guess].origin.offset + offset - segments[*guess].start};
}

ItemPosition unit_locate(const Unit *unit, uint32_t offset) {
  return unit_locate_from(unit, &(uint32_t){NONE}, offset);
}
