// Tries plain values, then random ones, and bisects between inputs that give different classes. A class
// counts only once the interpreter has computed it, in a run without undefined behaviour that keeps to the
// assumptions.
#include "run/search.h"

#include "domain/fp/bits.h"

enum { SEARCH_STEPS = 600000, MAX_HINTS = 64 };

typedef struct {
  const WitnessQuestion *question;
  const Facts *entry; // whose inputs are chosen
  const IrFunction *function;
  Rules rules, watched_rules;
  uint64_t budget;
  Machine machine;
  unsigned seen; // the classes of the value in this run
  bool breaks_assumption;
  uint64_t random;
  VEC(double) hints; // constants of the function, and the bounds of its ranges
  Witnesses witnesses;
  unsigned completed; // the classes whose witness runs to a return
  Trace *trace;
  unsigned traced_classes;
} Search;

// The arguments must be ones that the facts allow, which callers or the user may have restricted.
static Rules rules_of(const WitnessQuestion *question, const Facts *facts, Arena *arena) {
  Fact *arguments = NEW_RAW(arena, Fact, facts->function->argument_count);
  for (ValueId id = 0; id < facts->function->argument_count; id++)
    arguments[id] = *fact_of(facts, id);
  return (Rules){arguments, facts->assumed, question->memory_of(question->world.context, facts->function)};
}

static void observe(void *context, const IrFunction *function, ValueId id, const Datum *all) {
  Search *search = context;
  const WitnessQuestion *question = search->question;
  const Datum *datum = &all[id];
  bool is_asked_about = function == question->facts->function;
  search->breaks_assumption |=
      !keeps_to_bounds(is_asked_about ? &search->watched_rules : &search->rules, function, id, datum);
  if (!is_asked_about)
    return;
  if (search->trace && !search->machine.keeps_log) {
    search->trace->values[id] = *datum;
    search->trace->times[id]++;
  }
  if (id != (question->user == NONE ? question->value : question->user))
    return;
  const IrType *type = fact_type(function, ir_value(function, question->value));
  datum = &all[question->value];
  for (uint32_t i = 0; type_is_fp(type) && datum_can_hold(type) && i < datum_lanes(type); i++)
    search->seen |= datum->open >> i & 1 ? 0 : class_of_bits(type, datum->bits[i]);
  search->machine.keeps_log = search->seen & search->traced_classes;
}

static RunEnd run_checked(Search *search, const Inputs *inputs) {
  RunEnd end = machine_run(&search->machine, search->function, inputs);
  search->breaks_assumption |= !inputs_keep_to(&search->rules, &search->machine);
  return end;
}

// `runs` is reset for each run.
static void start_search(Search *search, const WitnessQuestion *question, const Facts *entry, Arena *runs,
                         Arena *arena) {
  *search = (Search){.question = question,
                     .entry = entry,
                     .function = entry->function,
                     .rules = rules_of(question, entry, arena),
                     .watched_rules = rules_of(question, question->facts, arena),
                     .budget = SEARCH_STEPS,
                     .random = 1,
                     .machine = {.world = question->world,
                                 .steps_of_one_run = STEPS_OF_ONE_RUN,
                                 .observe = observe,
                                 .context = search,
                                 .arena = runs,
                                 .watched = entry == question->facts ? NULL : question->facts->function}};
}

// Returns the classes that the value had.
static unsigned try_inputs(Search *search, const Inputs *inputs) {
  search->seen = 0;
  search->breaks_assumption = false;
  search->machine.steps += 8;
  RunEnd end = run_checked(search, inputs);
  if (end == RUN_UNDEFINED || search->breaks_assumption)
    return 0;
  for (int i = 0; i < FC_CLASS_COUNT; i++)
    if ((search->seen & ~(end == RUN_RETURNED ? search->completed : search->witnesses.found)) >> i & 1)
      search->witnesses.inputs[i] = *inputs;
  search->completed |= end == RUN_RETURNED ? search->seen : 0;
  search->witnesses.found |= search->seen;
  return search->seen;
}

static uint64_t next_random(Search *search) { return advance_random(&search->random); }
static uint64_t random_below(Search *search, uint64_t limit) { return next_random(search) % limit; }

enum { PLAIN_CHOICES = 18 };

// The simplest come first, since the first witness found is the one that is shown.
static uint64_t plain_choice(const IrType *type, uint32_t index) {
  static const int64_t integers[PLAIN_CHOICES - 2] = {1,  0, 2, -1,  3,   4,   -2,   8,
                                                      16, 5, 7, 100, 255, 256, -128, 1000};
  if (!type_is_fp(type))
    return index < COUNT_OF(integers) ? (uint64_t)integers[index] : sign_bit(type->bits) - (index & 1);
  const FpFormat *format = format_of(type);
  double sizes[] = {1, 0, 2, INFINITY, NAN, format->greatest, format->least, format->least_normal, 0.5};
  if (index == 9)
    return format_encode(format, INFINITY) | UINT64_C(1) << (format->precision - 3); // a signalling NaN
  return bits_of_number(type, index & 1 ? -sizes[index / 2] : sizes[index / 2]);
}

static uint64_t within_facts(Search *search, const InputSlot *slot) {
  const Fact *fact = fact_of(search->entry, slot->source);
  if (ir_value(search->function, slot->source)->type->scalar != slot->type)
    return next_random(search);
  IntSet patterns = type_is_fp(slot->type) ? fp_to_bits(&fact->fp, format_of(slot->type)) : fact->integer;
  BitRange range = patterns.half[range_is_empty(patterns.half[0]) ||
                                 (!range_is_empty(patterns.half[1]) && random_below(search, 2))];
  uint64_t way = random_below(search, 6);
  return range_is_empty(range) || way == 0 ? range.first
         : way == 1                        ? range.last
                                           : range.first + random_below(search, range.last - range.first + 1);
}

static uint64_t any_choice(Search *search, const InputSlot *slot) {
  const IrType *type = slot->type;
  uint64_t way = random_below(search, 8);
  if (way < 2)
    return plain_choice(type, (uint32_t)random_below(search, PLAIN_CHOICES));
  if (way < 4 && search->hints.count) {
    double hint = search->hints.data[random_below(search, search->hints.count)];
    uint64_t bits = type_is_fp(type)      ? bits_of_number(type, random_below(search, 2) ? hint : -hint)
                    : fabs(hint) < 0x1p62 ? (uint64_t)(int64_t)hint
                                          : 0;
    return bits + random_below(search, 3) - 1;
  }
  if (way < 5)
    return type_is_fp(type) ? bits_of_number(type, ((double)random_below(search, 129) - 64) / 8)
                            : random_below(search, 40);
  return within_facts(search, slot);
}

// With many inputs, a run in which each may break its assumption would seldom count.
static uint64_t kept_within_facts(Search *search, const InputSlot *slot, uint64_t bits) {
  bool is_own =
      ir_value(search->function, slot->source)->type->scalar == slot->type && search->entry->assumed.count;
  return is_own && !is_allowed(fact_of(search->entry, slot->source), slot->type,
                               bits & bit_mask(slot->type->bits))
             ? within_facts(search, slot)
             : bits;
}

static uint64_t random_choice(Search *search, const InputSlot *slot) {
  return kept_within_facts(search, slot, any_choice(search, slot));
}

static void collect_hints(Search *search, Arena *arena) {
  const IrFunction *function = search->function;
  for (ValueId id = function->instruction_end; id < function->values.count && search->hints.count < MAX_HINTS;
       id++) {
    const IrValue *value = ir_value(function, id);
    if (value->op == OP_CONSTANT)
      PUSH(arena, &search->hints,
           type_is_fp(value->type) ? format_value(format_of(value->type), value->bits)
                                   : (double)sign_extend(value->bits, value->type->bits));
  }
}

// The slots that the last run used, less the pointers, which the machine makes up itself.
typedef struct {
  InputSlot slots[MAX_INPUTS];
  uint32_t places[MAX_INPUTS], count;
} Knobs;

static void learn_knobs(const Search *search, Knobs *knobs) {
  uint32_t known = knobs->count ? knobs->places[knobs->count - 1] + 1 : 0;
  for (uint32_t i = known; i < search->machine.slot_count; i++)
    if (search->machine.slots[i].type->kind != TYPE_POINTER) {
      knobs->slots[knobs->count] = search->machine.slots[i];
      knobs->places[knobs->count++] = i;
    }
}

static bool is_done(const Search *search, unsigned wanted) {
  return !(wanted & ~search->witnesses.found) || search->machine.steps >= search->budget;
}

// Every pair of plain values for the first two inputs, with the rest following the second, or staying 1.
static void try_plain_inputs(Search *search, Knobs *knobs, unsigned wanted) {
  Inputs inputs = {0};
  for (uint32_t round = 0; round < 2 * PLAIN_CHOICES * PLAIN_CHOICES && !is_done(search, wanted) &&
                           search->machine.steps < search->budget / 4;
       round++) {
    uint32_t pair = round % (PLAIN_CHOICES * PLAIN_CHOICES), numbers = 0;
    for (uint32_t i = 0; i < knobs->count; i++) {
      bool is_fixed = !type_is_fp(knobs->slots[i].type) && round >= PLAIN_CHOICES * PLAIN_CHOICES;
      uint32_t choice = is_fixed ? 2 : numbers++ ? pair / PLAIN_CHOICES : pair % PLAIN_CHOICES;
      inputs.bits[knobs->places[i]] =
          kept_within_facts(search, &knobs->slots[i], plain_choice(knobs->slots[i].type, choice));
    }
    try_inputs(search, &inputs);
    learn_knobs(search, knobs);
    if (knobs->count < 2 && round > PLAIN_CHOICES + 1)
      return;
  }
}

// Rare classes lie where one common class gives way to another, as zero does between the signs.
static void bisect(Search *search, Inputs inputs, uint32_t place, const IrType *type, uint64_t other,
                   unsigned own_classes) {
  uint64_t mask = bit_mask(type->bits), sign = type_is_fp(type) ? sign_bit(type->bits) : 0;
  uint64_t own = inputs.bits[place] & mask;
  other &= mask;
  if ((own ^ other) & sign)
    other = own & sign;
  while ((own > other ? own - other : other - own) > 1 && search->machine.steps < search->budget) {
    inputs.bits[place] = own / 2 + other / 2 + (own & other & 1);
    *(try_inputs(search, &inputs) == own_classes ? &own : &other) = inputs.bits[place];
  }
}

static void run_search(Search *search, unsigned wanted, Arena *arena) {
  Knobs knobs = {.count = 0};
  collect_hints(search, arena);
  machine_run(&search->machine, search->function, &(Inputs){0});
  learn_knobs(search, &knobs);
  try_plain_inputs(search, &knobs, wanted);
  while (knobs.count && !is_done(search, wanted)) {
    uint64_t class = random_below(search, 2 * FC_CLASS_COUNT);
    bool starts_afresh = !(search->witnesses.found >> class & 1);
    Inputs inputs = starts_afresh ? (Inputs){0} : search->witnesses.inputs[class];
    for (uint32_t i = 0; starts_afresh && i < knobs.count; i++)
      inputs.bits[knobs.places[i]] = random_choice(search, &knobs.slots[i]);
    unsigned classes = try_inputs(search, &inputs);
    learn_knobs(search, &knobs);
    uint32_t knob = (uint32_t)random_below(search, knobs.count), place = knobs.places[knob];
    Inputs changed = inputs;
    changed.bits[place] = random_choice(search, &knobs.slots[knob]);
    if (try_inputs(search, &changed) != classes && classes && !random_below(search, 4))
      bisect(search, inputs, place, knobs.slots[knob].type, changed.bits[place], classes);
  }
}

// Turns an entry's witness into the inputs that it gave the function, if those alone give the class too.
static void adopt_witness(Search *own, Search *outer, int class, Arena *arena) {
  outer->traced_classes = 1U << class;
  Inputs given = outer->witnesses.inputs[class];
  try_inputs(outer, &given);
  Lanes script = outer->machine.log;
  script.data = arena_copy(arena, script.data, script.count * sizeof(Lane));
  own->machine.script = &script;
  own->machine.watched = own->function;
  machine_run(&own->machine, own->function, &(Inputs){0});
  own->machine.script = NULL;
  own->machine.watched = NULL;
  Inputs inputs = own->machine.inputs;
  Witnesses before = own->witnesses;
  bool is_confirmed = try_inputs(own, &inputs) >> class & 1;
  own->witnesses = before;
  if (is_confirmed) {
    own->witnesses.found |= 1U << class;
    own->witnesses.inputs[class] = inputs;
  }
}

unsigned classes_witnessed_by(const WitnessQuestion *question, const Inputs *inputs) {
  Arena runs = {0}, arena = {0};
  Search search;
  start_search(&search, question, question->facts, &runs, &arena);
  unsigned classes = try_inputs(&search, inputs);
  arena_free(&runs);
  arena_free(&arena);
  return classes;
}

Witnesses find_witnesses(const WitnessQuestion *question, unsigned wanted) {
  Arena runs = {0}, arena = {0};
  Search own, outer;
  start_search(&own, question, question->facts, &runs, &arena);
  if (!question->entry_count)
    run_search(&own, wanted, &arena);
  for (uint32_t i = 0; i < question->entry_count && (wanted & ~own.witnesses.found); i++) {
    start_search(&outer, question, question->entries[i], &runs, &arena);
    outer.budget /= question->entry_count;
    run_search(&outer, wanted & ~own.witnesses.found, &arena);
    for (int class = 0; class < FC_CLASS_COUNT; class++)
      if ((outer.witnesses.found & ~own.witnesses.found) >> class & 1)
        adopt_witness(&own, &outer, class, &arena);
  }
  arena_free(&runs);
  arena_free(&arena);
  return own.witnesses; // NOLINT(clang-analyzer-core.StackAddressEscape): the witnesses are a copy
}

void take_inputs(Trace *trace, const Machine *machine, Arena *arena) {
  trace->inputs = machine->inputs;
  trace->last = machine->current;
  trace->slot_count = machine->slot_count;
  trace->slots = arena_copy(arena, machine->slots, machine->slot_count * sizeof(InputSlot));
  EACH(name, &machine->unknown_calls)
    PUSH(arena, &trace->unknown_calls, *name);
}

Trace trace_run(const WitnessQuestion *question, const Inputs *inputs, unsigned classes, Arena *arena) {
  Arena runs = {0};
  Search search;
  start_search(&search, question, question->facts, &runs, arena);
  search.machine.choice = usual_choice(question->world.module);
  search.machine.steps_of_one_run = STEPS_OF_SHOWN_RUN;
  uint32_t count = search.function->values.count;
  Trace trace = {.values = NEW(arena, Datum, count), .times = NEW(arena, uint32_t, count)};
  search.trace = &trace;
  search.traced_classes = classes;
  trace.end = run_checked(&search, inputs);
  trace.is_ruled_out = search.breaks_assumption;
  take_inputs(&trace, &search.machine, arena);
  arena_free(&runs);
  return trace;
}
