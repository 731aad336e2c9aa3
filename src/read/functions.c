// Reads functions in groups, so that one error spoils no more than it must.
//
// A function is refused only for what LLVM says of its own text. A syntax error comes from parsing that text
// alone. After any other error that a unit's changes could have caused, the function is read again from a
// unit that changes less, and last from one that changes nothing.
#include "read/reader.h"

#include "read/keep.h"
#include "read/repair/errors.h"
#include "read/repair/repair.h"
#include "read/syntax_check.h"

// How often a group is read again without some item that it names.
enum { MAX_EXCLUSIONS = 24 };

typedef struct {
  FunctionReading *reading;
  Complaint complaint; // the last one
  bool has_tried_repair, has_new_header;
  bool has_stand_ins; // for what the paste lacks, or has only in a form that cannot be used
  bool is_done;
} Owner;

typedef VEC(Owner *) Group;

typedef struct {
  Reader *reader;
  Arena arena;
  Map owner_of_item;
  Owner *owners;
  Map excluded[UNIT_VERBATIM + 1];
} Batch;

static void read_groups(Batch *batch, Group owners, Fidelity fidelity);

static Owner *owner_of(const Batch *batch, uint32_t item) {
  return &batch->owners[map_get(&batch->owner_of_item, item)];
}

static UnitRequest request_for(Batch *batch, Group group, Fidelity fidelity) {
  UnitRequest request = {.source = &batch->reader->paste->source,
                         .fidelity = fidelity,
                         .excluded = &batch->excluded[fidelity],
                         .prelude = group.data[0]->reading->prelude};
  EACH(owner, &group)
    PUSH(&batch->arena, &request.owners, &(*owner)->reading->item);
  return request;
}

static void refuse_function(Batch *batch, Owner *owner) {
  FunctionReading *reading = owner->reading;
  Diagnostic error = explain_error(batch->reader->scratch, &reading->item, &owner->complaint);
  if (reading->item.is_guess)
    error.severity = SEVERITY_NOTE;
  add_diagnostic(&reading->arena, &reading->diagnostics, error);
  owner->is_done = true;
}

// Each function gets one chance. Returns whether there is new text to read.
static bool try_repair(Batch *batch, Owner *owner) {
  FunctionReading *reading = owner->reading;
  Str header = {reading->item.text.data, reading->item.header_length};
  if (owner->has_tried_repair)
    return false;
  owner->has_tried_repair = true;
  if (!repair_function(&reading->arena, batch->reader->paste, &reading->item, &reading->prelude,
                       &reading->diagnostics))
    return false;
  owner->has_new_header = !str_equal(header, (Str){reading->item.text.data, reading->item.header_length});
  return true;
}

// What a cut unit shows of each owner's place in the module. Notes on stand-ins wait until it is read.
static void note_mentions(Batch *batch, Group group, const Unit *unit) {
  EACH(owner, &group) {
    FunctionReading *reading = (*owner)->reading;
    reading->dependencies.globals.count = reading->internal_mentions.count = 0;
    reading->dependencies.is_open = unit->has_indirect_globals;
    (*owner)->has_stand_ins = false;
    reading->lacks_context = reading->item.is_partial || reading->item.lacks_types || unit->refusal.length;
  }
  EACH(mention, &unit->globals) {
    FunctionReading *reading = owner_of(batch, mention->at.item)->reading;
    PUSH(&reading->arena, &reading->dependencies.globals, str_copy(&reading->arena, mention->token));
    // The verifier looks into the function that it names, also when that is in the unit only by chance.
    reading->dependencies.rests_on_bodies |= str_is(mention->token, "llvm.localrecover");
  }
  EACH(mention, &unit->internals) {
    FunctionReading *reading = owner_of(batch, mention->at.item)->reading;
    PUSH(&reading->arena, &reading->internal_mentions, str_copy(&reading->arena, mention->token));
  }
  EACH(mention, &unit->missing) {
    Owner *owner = owner_of(batch, mention->at.item);
    owner->has_stand_ins = owner->reading->lacks_context = true;
  }
}

static void note_stand_ins(Batch *batch, const Unit *unit) {
  EACH(mention, &unit->missing) {
    FunctionReading *reading = owner_of(batch, mention->at.item)->reading;
    if (reading->ir && reading->diagnostics.count < MAX_NOTES_IN_FUNCTION)
      add_diagnostic(&reading->arena, &reading->diagnostics,
                     stand_in_note(batch->reader->scratch, &reading->item, mention));
  }
}

// The most that an error may rest on and still be the user's. Where parts are missing, we made up the rest.
static Footing footing_to_blame(const Owner *owner, Fidelity fidelity) {
  const Item *item = &owner->reading->item;
  if (item->is_partial)
    return item->has_open_flow ? RESTS_ON_NOTHING : RESTS_ON_FLOW;
  return fidelity != UNIT_CUT && (owner->has_stand_ins || item->lacks_types) ? RESTS_ON_FLOW
                                                                             : RESTS_ON_ANYTHING;
}

static void verify_and_keep(Batch *batch, Owner *owner, ParsedUnit *parsed, LLVMValueRef handle,
                            Fidelity fidelity) {
  FunctionReading *reading = owner->reading;
  Arena *scratch = batch->reader->scratch;
  arena_reset(scratch);
  Locations locations =
      locate_function(parsed->module, handle, parsed->unit, &reading->item, &reading->arena, scratch);
  const char *report = shim_verify_function(parsed->module, handle);
  owner->complaint = report ? verifier_complaint(&batch->arena, report, footing_to_blame(owner, fidelity),
                                                 parsed->unit, &reading->item)
                            : (Complaint){0};
  if (owner->complaint.message.length)
    return;
  if (report && !reading->item.is_partial) {
    Complaint doubt = verifier_complaint(scratch, report, RESTS_ON_ANYTHING, parsed->unit, &reading->item);
    add_diagnostic(&reading->arena, &reading->diagnostics, explain_doubt(&reading->item, &doubt));
  }
  keep_function(batch->reader, parsed, reading, handle, &locations, !report);
  owner->is_done = true;
}

static void verify_group(Batch *batch, Group group, const Unit *unit, ShimModule *module, Fidelity fidelity) {
  ParsedUnit parsed = parsed_unit(batch->reader, unit, module);
  EACH(owner, &group)
    (*owner)->complaint =
        (Complaint){STR("a function needs a name that is not reserved"), {NONE, NONE}, RESTS_ON_NOTHING};
  LLVMValueRef handle;
  const UnitPiece *piece = unit->pieces.data;
  for (uint32_t next = 0, offset; (handle = shim_next_definition(module, &next, &offset));) {
    while (str_end(piece->text) <= unit->text.data + offset)
      piece++;
    if (piece->is_owner)
      verify_and_keep(batch, owner_of(batch, piece->item->index), &parsed, handle, fidelity);
  }
  note_stand_ins(batch, unit);
  peer_close(parsed.peer);
}

typedef enum { GROUP_VERIFIED, GROUP_UNBUILT, GROUP_UNPARSED, GROUP_UNRESOLVED } Outcome;

// Unless the group is verified, `blamed` is the item at fault, or NONE, and `complaint` is about that.
static Outcome attempt(Batch *batch, Group group, Fidelity fidelity, uint32_t *blamed, Complaint *complaint) {
  Arena *scratch = batch->reader->unit_scratch;
  arena_reset(scratch);
  UnitRequest request = request_for(batch, group, fidelity);
  Unit unit = unit_build(scratch, &request);
  if (fidelity == UNIT_CUT)
    note_mentions(batch, group, &unit);
  EACH(mention, &unit.unusable) {
    if (map_get(&batch->owner_of_item, mention->at.item) != NONE)
      owner_of(batch, mention->at.item)->has_stand_ins = true;
  }
  if (unit.refusal.length) {
    *blamed = unit.refused_at.item;
    *complaint =
        (Complaint){str_copy(&batch->arena, unit.refusal), {unit.refused_at.offset, NONE}, RESTS_ON_NOTHING};
    return GROUP_UNBUILT;
  }
  // With stand-ins for its hints, it would be further from the text than the last one.
  if (fidelity == UNIT_VERBATIM && (unit.missing.count || unit.unusable.count))
    return GROUP_UNBUILT;
  ShimError error;
  ShimModule *module = shim_parse(unit.text.data, unit.text.length,
                                  (ShimParseOptions){true, fidelity == UNIT_VERBATIM}, &error);
  if (error.message) {
    ItemPosition at = unit_locate(&unit, error.offset);
    *blamed = at.item;
    *complaint = parser_complaint(&batch->arena, error.message, at.offset);
  } else {
    verify_group(batch, group, &unit, module, fidelity);
  }
  shim_dispose(module);
  return !error.message ? GROUP_VERIFIED : error.is_in_syntax ? GROUP_UNPARSED : GROUP_UNRESOLVED;
}

// Repairs or refuses the owners that have syntax errors, and leaves out the other items that have. Returns
// whether there were any.
static bool weed_out_syntax_errors(Batch *batch, Group group, Fidelity fidelity, uint32_t suspect) {
  SyntaxErrors errors = check_syntax(request_for(batch, group, fidelity), suspect, &batch->arena);
  EACH(error, &errors) {
    Owner *owner = error->is_owner ? owner_of(batch, error->item->index) : NULL;
    if (!owner) {
      map_put(&batch->arena, &batch->excluded[fidelity], error->item->index, 0);
    } else if (!try_repair(batch, owner)) {
      owner->complaint = error->complaint;
      refuse_function(batch, owner);
    }
  }
  return errors.count;
}

static void settle_complaints(Batch *batch, Group group, Fidelity fidelity) {
  Group repaired = {0}, doubtful = {0};
  EACH(entry, &group) {
    Owner *owner = *entry;
    if (owner->is_done)
      continue;
    if (try_repair(batch, owner)) {
      PUSH(&batch->arena, &repaired, owner);
    } else if (owner->complaint.footing == RESTS_ON_ANYTHING && fidelity != UNIT_VERBATIM) {
      owner->reading->dependencies.rests_on_bodies = true;
      PUSH(&batch->arena, &doubtful, owner);
    } else {
      refuse_function(batch, owner);
    }
  }
  read_groups(batch, repaired, UNIT_CUT);
  read_groups(batch, doubtful, fidelity + 1);
}

static bool has_item(Group group, uint32_t item) {
  EACH(owner, &group) {
    if ((*owner)->reading->item.index == item)
      return true;
  }
  return false;
}

static void read_group(Batch *batch, Group group, Fidelity fidelity) {
  uint32_t blamed = NONE;
  Complaint complaint = {0};
  Outcome outcome;
  for (int exclusions = 0;; exclusions++) {
    outcome = attempt(batch, group, fidelity, &blamed, &complaint);
    if (outcome == GROUP_UNPARSED && weed_out_syntax_errors(batch, group, fidelity, blamed)) {
      read_groups(batch, group, fidelity);
      return;
    }
    bool blames_other =
        outcome != GROUP_VERIFIED && outcome != GROUP_UNBUILT && blamed != NONE && !has_item(group, blamed);
    if (!blames_other || exclusions == MAX_EXCLUSIONS)
      break;
    map_put(&batch->arena, &batch->excluded[fidelity], blamed, 0);
  }
  Owner *first = group.data[0];
  if (outcome == GROUP_VERIFIED) {
    settle_complaints(batch, group, fidelity);
  } else if (group.count > 1) {
    read_group(batch, (Group){group.data, group.count / 2, 0}, fidelity);
    read_group(batch, (Group){group.data + group.count / 2, group.count - group.count / 2, 0}, fidelity);
  } else if (outcome == GROUP_UNBUILT && fidelity != UNIT_CUT) {
    refuse_function(batch, first); // for what LLVM said of the last unit
  } else {
    first->complaint = complaint;
    first->complaint.offsets[0] = blamed == first->reading->item.index ? complaint.offsets[0] : NONE;
    if (outcome == GROUP_UNBUILT)
      refuse_function(batch, first);
    else
      settle_complaints(batch, group, fidelity);
  }
}

// Whether it would change what others in its unit see of the names that they share.
static bool must_be_alone(const Owner *owner) {
  const Item *item = &owner->reading->item;
  return item->is_repeat || item->is_contested || owner->reading->prelude.length ||
         (owner->has_new_header && !item->is_wrapped);
}

static void read_groups(Batch *batch, Group owners, Fidelity fidelity) {
  Group together = {0};
  EACH(owner, &owners) {
    if (!(*owner)->is_done && must_be_alone(*owner))
      read_group(batch, (Group){owner, 1, 0}, fidelity);
    else if (!(*owner)->is_done)
      PUSH(&batch->arena, &together, *owner);
  }
  if (together.count)
    read_group(batch, together, fidelity);
}

void read_functions(Reader *reader, FunctionReadings functions) {
  Batch batch = {.reader = reader};
  batch.owners = NEW(&batch.arena, Owner, functions.count);
  Group all = {0};
  EACH(reading, &functions) {
    Owner *owner = &batch.owners[all.count];
    const Item *item = &(*reading)->item;
    owner->reading = *reading;
    map_put(&batch.arena, &batch.owner_of_item, item->index, all.count);
    PUSH(&batch.arena, &all, owner);
    // Such a text may happen to be a valid function, but is still only part of one.
    if (item->is_wrapped || item->has_elision)
      try_repair(&batch, owner);
  }
  read_groups(&batch, all, UNIT_CUT);
  arena_reset(reader->unit_scratch);
  arena_free(&batch.arena);
}
