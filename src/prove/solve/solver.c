// Asks the SAT library. A costly operation starts as any value that keeps to its lemmas, and gets its circuit
// only once a model has it wrong. A model counts only if evaluating the goal confirms it.
#include "prove/solve/blast.h"
#include "prove/solve/decide.h"
#include "prove/solve/sat.h"
#include "prove/terms/numbers.h"

enum {
  MAX_ROUNDS = 12,
  MAX_EAGER_PAIRS = 400,
  GATES_AT_FIRST = 150000,
  GATES_OF_EFFORT = 4000,
  MAX_GATES = 1500000,
  // A conflict takes longer in a larger problem, though not in proportion.
  CONFLICTS_OF_EFFORT = 1000,
  VARIABLES_THAT_HALVE_THEM = 20000,
};

typedef struct {
  Blaster blaster;
  Sat *sat;
  bool *model;
  int32_t model_size;
  uint32_t described; // of the costly terms, so many have their lemmas
  uint32_t eager_pairs, max_gates;
  Map has_circuit, are_linked;
} Solver;

static void require(Solver *solver, Term term) {
  circuit_require(&solver->blaster.circuit, blasted(&solver->blaster, term).bits[0]);
}

static bool is_in_model(const Solver *solver, Wire wire) {
  int32_t variable = solver->blaster.circuit.gates.data[wire / 2].variable;
  return variable && variable <= solver->model_size;
}

// `otherwise` gives the bits that no clause names.
static uint64_t modelled(const Solver *solver, Term term, uint64_t otherwise) {
  Word word = solver->blaster.words.data[term];
  for (uint32_t i = 0; i < MIN(word.width, 64U); i++) {
    Wire wire = word.bits[i];
    if (is_in_model(solver, wire))
      otherwise =
          (otherwise & ~(UINT64_C(1) << i)) |
          (uint64_t)(solver->model[solver->blaster.circuit.gates.data[wire / 2].variable] ^ (wire & 1)) << i;
  }
  return otherwise;
}

static bool are_alike(const Terms *terms, Node x, Node y) {
  bool alike = x.op == y.op && x.width == y.width && x.detail == y.detail;
  for (int i = 0; alike && i < 3; i++)
    alike = width_of(terms, x.operands[i]) == width_of(terms, y.operands[i]);
  return alike;
}

// A fused operation's first operand has the product's sign, which stays where it is.
static Node commuted(Terms *terms, Node node) {
  Term a = node.operands[0], b = node.operands[1];
  if (node.op == T_FP_FUSED) {
    node.operands[0] = term_concat(terms, term_sign(terms, a), b);
    node.operands[1] = size_of(terms, &fp_formats[node.detail], a);
  } else if (op_commutes(node.op)) {
    node.operands[0] = b;
    node.operands[1] = a;
  }
  return node;
}

// Equal operands give equal results.
static void link(Solver *solver, Term one, Term other) {
  Terms *terms = solver->blaster.terms;
  Node x = node_of(terms, one), y = node_of(terms, other);
  Term is_same = term_equal(terms, one, other);
  for (int turn = 0; turn < 2; turn++, y = commuted(terms, y)) {
    Term all = ALWAYS;
    for (int i = 0; i < 3; i++)
      all = term_and(terms, all, term_equal(terms, x.operands[i], y.operands[i]));
    if (all != NEVER)
      require(solver, term_implies(terms, all, is_same));
  }
  map_put(solver->blaster.circuit.arena, &solver->are_linked, (uint64_t)one << 32 | other, 0);
}

static void describe_costly(Solver *solver) {
  Terms *terms = solver->blaster.terms;
  const TermVec *costly = &solver->blaster.costly;
  for (; solver->described < costly->count; solver->described++) {
    Term term = costly->data[solver->described];
    require(solver, lemmas_of(terms, term));
    for (uint32_t i = 0; i < solver->described && solver->eager_pairs < MAX_EAGER_PAIRS; i++)
      if (are_alike(terms, node_of(terms, term), node_of(terms, costly->data[i]))) {
        solver->eager_pairs++;
        link(solver, term, costly->data[i]);
      }
  }
}

// Links the terms to which the model gives equal operands and different results. False if there are none.
static bool link_strays(Solver *solver) {
  const Terms *terms = solver->blaster.terms;
  Arena *arena = solver->blaster.circuit.arena;
  Map by_operands = {0};
  bool has_any = false;
  for (uint32_t i = 0, count = solver->blaster.costly.count; i < count; i++) {
    Term term = solver->blaster.costly.data[i];
    Node node = node_of(terms, term);
    uint64_t key = mixed_bits(node.detail + node.op) + 3 * mixed_bits(modelled(solver, node.operands[2], 0)) +
                   mixed_bits(modelled(solver, node.operands[0], 0)) +
                   mixed_bits(modelled(solver, node.operands[1], 0));
    Term other = map_get(&by_operands, key);
    map_put(arena, &by_operands, key, term);
    if (other == NONE || !are_alike(terms, node, node_of(terms, other)) ||
        modelled(solver, term, 0) == modelled(solver, other, 0) ||
        map_get(&solver->are_linked, (uint64_t)term << 32 | other) != NONE)
      continue;
    link(solver, term, other);
    has_any = true;
  }
  return has_any;
}

static bool is_misjudged(const Solver *solver, Term term) {
  Node node = node_of(solver->blaster.terms, term);
  return node.is_wide || modelled(solver, term, 0) != node_value(solver->blaster.terms, &node,
                                                                 modelled(solver, node.operands[0], 0),
                                                                 modelled(solver, node.operands[1], 0),
                                                                 modelled(solver, node.operands[2], 0));
}

// Returns OUTCOME_FOUND if it has added any.
static Outcome add_circuits(Solver *solver, Term *culprit) {
  Blaster *blaster = &solver->blaster;
  Outcome outcome = OUTCOME_UNINTERPRETED;
  for (uint32_t i = 0, count = blaster->costly.count; i < count; i++) {
    Term term = blaster->costly.data[i];
    Node node = node_of(blaster->terms, term);
    if (map_get(&solver->has_circuit, term) != NONE || !is_misjudged(solver, term))
      continue;
    if (node.op >= FIRST_UNINTERPRETED) {
      *culprit = *culprit && node.width > 1 && node.op == T_UNKNOWN ? *culprit : term;
      continue;
    }
    // A double's remainder takes two thousand steps of division.
    if (blaster->circuit.gates.count > solver->max_gates ||
        (node.op == T_FP_REMAINDER && node.detail == FORMAT_DOUBLE))
      return OUTCOME_PAST_BUDGET;
    map_put(blaster->circuit.arena, &solver->has_circuit, term, 0);
    circuit_require(&blaster->circuit, is_computed(blaster, term));
    outcome = OUTCOME_FOUND;
  }
  return outcome;
}

static SatResult solve(Solver *solver, uint32_t effort) {
  Circuit *circuit = &solver->blaster.circuit;
  describe_costly(solver);
  if (circuit->gates.count > 2 * solver->max_gates)
    return SAT_UNDECIDED;
  solver->model_size = circuit->last_variable;
  solver->model = NEW(circuit->arena, bool, solver->model_size + 1);
  uint64_t conflicts = (uint64_t)effort * CONFLICTS_OF_EFFORT * VARIABLES_THAT_HALVE_THEM /
                       (VARIABLES_THAT_HALVE_THEM + (uint64_t)solver->model_size);
  uint32_t length = circuit->clauses.count;
  circuit->clauses.count = 0;
  return sat_solve(solver->sat, circuit->clauses.data, length, (int32_t)MIN(conflicts, (uint64_t)INT32_MAX),
                   solver->model, solver->model_size);
}

static uint64_t *values_of_model(const Solver *solver, TermVec cone) {
  const Terms *terms = solver->blaster.terms;
  uint64_t *values = plain_values(terms);
  EACH(term, &cone) {
    if (node_of(terms, *term).op == T_VARIABLE)
      values[*term] = modelled(solver, *term, values[*term]);
  }
  evaluate_terms(terms, cone, values);
  return values;
}

// From here on it looks only for what an evaluation can show, where no unknown test is true.
static bool rule_out_unknown_tests(Solver *solver) {
  bool has_any = false;
  for (uint32_t i = 0, count = solver->blaster.costly.count; i < count; i++) {
    Term term = solver->blaster.costly.data[i];
    Node node = node_of(solver->blaster.terms, term);
    if (node.op != T_UNKNOWN || node.width > 1)
      continue;
    has_any |= modelled(solver, term, 0);
    require(solver, term_not(solver->blaster.terms, term));
  }
  return has_any;
}

static Decision refine_until_decided(Solver *solver, Question question, TermVec cone) {
  bool is_wide = node_of(solver->blaster.terms, question.goal).is_wide;
  Decision unless_found = {OUTCOME_IMPOSSIBLE, .method = METHOD_SOLVER};
  for (int round = 0; round < MAX_ROUNDS; round++) {
    SatResult result = solve(solver, question.effort);
    if (result != SAT_SATISFIED)
      return result == SAT_REFUTED || unless_found.culprit ? unless_found
                                                           : (Decision){.outcome = OUTCOME_PAST_BUDGET};
    uint64_t *values = values_of_model(solver, cone);
    if (!is_wide && values[question.goal])
      return (Decision){OUTCOME_FOUND, .values = values};
    Term culprit = NEVER;
    Outcome outcome = link_strays(solver) ? OUTCOME_FOUND : add_circuits(solver, &culprit);
    if (outcome == OUTCOME_FOUND)
      continue;
    if (outcome == OUTCOME_PAST_BUDGET || !culprit)
      return (Decision){.outcome = is_wide && outcome != OUTCOME_PAST_BUDGET ? OUTCOME_TOO_WIDE
                                                                             : OUTCOME_PAST_BUDGET};
    unless_found = (Decision){OUTCOME_UNINTERPRETED, .culprit = culprit};
    if (!rule_out_unknown_tests(solver))
      break;
  }
  return unless_found.culprit ? unless_found : (Decision){.outcome = OUTCOME_PAST_BUDGET};
}

Decision ask_solver(Terms *terms, Question question, TermVec cone) {
  Arena arena = {0};
  Solver solver = {.blaster = {terms, .circuit = circuit_open(&arena)},
                   .sat = sat_open(),
                   .max_gates = MIN(GATES_AT_FIRST + GATES_OF_EFFORT * question.effort, (uint32_t)MAX_GATES)};
  Decision decision = {.outcome = OUTCOME_NO_SOLVER};
  if (solver.sat) {
    require(&solver, term_and(terms, question.goal, question.axioms));
    decision = refine_until_decided(&solver, question, cone);
    sat_close(solver.sat);
  }
  arena_free(&arena);
  return decision;
}
