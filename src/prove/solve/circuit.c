#include "prove/solve/circuit.h"

Circuit circuit_open(Arena *arena) {
  Circuit circuit = {.arena = arena};
  gate_input(&circuit);
  circuit_require(&circuit, HIGH);
  return circuit;
}

static uint64_t hash_of(const Circuit *circuit, Wire wire) {
  return circuit->gates.data[wire / 2].hash + (wire & 1);
}

Wire first_wire(const Circuit *circuit, Wire a, Wire b) {
  return hash_of(circuit, a) < hash_of(circuit, b) ? a : b;
}

static Wire add_gate(Circuit *circuit, Gate gate) {
  PUSH(circuit->arena, &circuit->gates, gate);
  return 2 * (circuit->gates.count - 1);
}

static Wire shared_gate(Circuit *circuit, GateKind kind, Wire a, Wire b, Wire c) {
  Gate gate = {kind, {a, b, c}, .hash = kind};
  for (int i = 0; i < 3; i++)
    gate.hash = mixed_bits(gate.hash + hash_of(circuit, gate.inputs[i])) << 1;
  uint64_t key = gate.hash;
  for (Wire known; (known = map_get(&circuit->by_inputs, key)) != NONE; key++) {
    const Gate *other = &circuit->gates.data[known / 2];
    if (other->kind == kind && !memcmp(other->inputs, gate.inputs, sizeof gate.inputs))
      return known;
  }
  map_put(circuit->arena, &circuit->by_inputs, key, 2 * circuit->gates.count);
  return add_gate(circuit, gate);
}

// The first is the constant, whose hash is 0.
Wire gate_input(Circuit *circuit) {
  return add_gate(circuit, (Gate){GATE_INPUT, .hash = mixed_bits(circuit->input_count++) << 1});
}

Wire gate_and(Circuit *circuit, Wire a, Wire b) {
  Wire first = first_wire(circuit, a, b), second = first ^ a ^ b;
  return first == LOW || first == (second ^ 1) ? LOW
         : first == HIGH || first == second    ? second
                                               : shared_gate(circuit, GATE_AND, first, second, LOW);
}

Wire gate_xor(Circuit *circuit, Wire a, Wire b) {
  Wire first = first_wire(circuit, a, b) & ~1U, second = first ^ ((a ^ b) & ~1U);
  return ((a ^ b) & 1) ^ (first == second ? LOW
                          : first == LOW  ? second
                                          : shared_gate(circuit, GATE_XOR, first, second, LOW));
}

Wire gate_mux(Circuit *circuit, Wire condition, Wire then, Wire otherwise) {
  if (condition & 1)
    return gate_mux(circuit, condition ^ 1, otherwise, then);
  if (condition == LOW || then == otherwise)
    return otherwise;
  if (otherwise & 1)
    return gate_mux(circuit, condition, then ^ 1, otherwise ^ 1) ^ 1;
  return otherwise == LOW || otherwise == condition ? gate_and(circuit, condition, then)
         : then == HIGH || then == condition        ? gate_or(circuit, condition, otherwise)
         : then == LOW || then == (condition ^ 1)   ? gate_and(circuit, condition ^ 1, otherwise)
         : then == (otherwise ^ 1) ? gate_xor(circuit, condition, otherwise)
                                   : shared_gate(circuit, GATE_MUX, condition, then, otherwise);
}

// Gives the gate a variable, and a place among those whose clauses are due, if it has none.
static int32_t literal_of(Circuit *circuit, Wire wire, IndexVec *due) {
  Gate *gate = &circuit->gates.data[wire / 2];
  if (!gate->variable) {
    gate->variable = ++circuit->last_variable;
    PUSH(circuit->arena, due, wire / 2);
  }
  return wire & 1 ? -gate->variable : gate->variable;
}

static void add_clause(Circuit *circuit, int32_t a, int32_t b, int32_t c) {
  const int32_t literals[] = {a, b, c};
  for (int i = 0; i < 3 && literals[i]; i++)
    PUSH(circuit->arena, &circuit->clauses, literals[i]);
  PUSH(circuit->arena, &circuit->clauses, 0);
}

void circuit_require(Circuit *circuit, Wire wire) {
  IndexVec due = {0};
  add_clause(circuit, literal_of(circuit, wire, &due), 0, 0);
  while (due.count) {
    Gate gate = circuit->gates.data[POP(&due)];
    int32_t out = gate.variable, a = literal_of(circuit, gate.inputs[0], &due),
            b = literal_of(circuit, gate.inputs[1], &due), c = literal_of(circuit, gate.inputs[2], &due);
    if (gate.kind == GATE_AND) {
      add_clause(circuit, -out, a, 0);
      add_clause(circuit, -out, b, 0);
      add_clause(circuit, out, -a, -b);
    } else if (gate.kind != GATE_INPUT) {
      int32_t then = gate.kind == GATE_MUX ? b : -b, otherwise = gate.kind == GATE_MUX ? c : b;
      add_clause(circuit, -a, -then, out);
      add_clause(circuit, -a, then, -out);
      add_clause(circuit, a, -otherwise, out);
      add_clause(circuit, a, otherwise, -out);
    }
  }
}
