// The functions of one paste, each analysed when its facts are first needed.
#pragma once

#include "analysis/libcalls/libcalls.h"
#include "analysis/shaders/shader.h"
#include "domain/assumption.h"
#include "flow/facts.h"
#include "prove/proof.h"
#include "read/debug_info.h"
#include "read/reader.h"
#include "run/machine.h"
#include "support/clock.h"

typedef struct {
  bool is_quick, assumes_no_alias;
  bool is_hasty;   // an editor is waiting, so proofs are brief or left out
  uint32_t effort; // that proofs may take, in multiples of the usual; 0 counts as 1
  VEC(Assumption) assumptions;
  LibcallOptions libcalls;
  Str shader_profile;
  ReadOptions reading;
} AnalysisOptions;

typedef struct Assumptions Assumptions;
typedef struct EntryMemory EntryMemory;

enum { WRITE_DEPTHS = 4 };

// What holds only until the next edit.
typedef struct {
  uint32_t search_order, lowest_reached, component; // of the search for cycles of calls
  bool is_recursive, assumes_callers;
  IndexVec callees; // for each of the IR's; NONE unless exactly one function has that name
  const Facts *general[2], *reported[2]; // quick and deep; `general` holds for any arguments
  const Assumptions *assumptions;
  const EntryMemory *entry_memory[WRITE_DEPTHS]; // each looks one call less deep than the one before
} Analysis;

typedef struct {
  const Facts *facts;
  uint32_t value_count;
  Bounds bounds;           // of the expanded function
  uint64_t variables_hash; // 0 unless the facts rest on which variables are written
} Kept;

// The last facts that were found, quick and deep. They may be outdated.
typedef struct {
  Kept general[2], particular[2];
} KeptFacts;

typedef struct {
  uint32_t item;
  bool is_read;
  FunctionReading reading;
  uint64_t text_hash, surroundings_hash; // as it was read
  Analysis analysis;
  KeptFacts kept;
} Function;

typedef struct {
  uint32_t function;
  ValueId call;
} CallSite;

// Who calls each internal function, when the paste can be taken for a whole module.
typedef struct {
  bool is_built;
  VEC(CallSite) *sites;
  bool *are_all_known;
  bool *is_called; // found apart from the rest
} Callers;

// An item of the paste that is not a function.
#define WRITTEN_FROM_OUTSIDE (NONE - 1)

// Who may write each of the module's variables that has an initialiser.
typedef struct {
  uint32_t *writers; // for each table: one item that may, or NONE
  bool are_known;    // the paste can be taken for a whole module
  uint64_t hash;     // of which are written
} Variables;

// Whoever has the text, and reads functions when they are asked for.
typedef struct {
  void *owner;
  void (*read)(void *owner, uint32_t first, uint32_t end);
  // Does nothing and returns false if the owner will not wait that long.
  bool (*read_all)(void *owner);
} Supplier;

typedef struct Program Program;
struct Program {
  AnalysisOptions options;
  Supplier supplier;
  Paste paste;
  ModuleReading outside;
  VEC(Function *) functions;
  uint32_t *function_of_item;

  Arena analysis_arena; // until the next edit
  IndexVec analysed;
  uint32_t searches;
  Callers callers;
  Variables variables;
  const Shader *shader;

  Arena fact_arena;
  FactPool pool;
  uint32_t live_values,
      stale_values; // how many of the values there are still some function's, and how many not

  Arena scratch, flow_arena, path_arena;
  Timings timings;
};

static inline Function *function_at(const Program *program, uint32_t index) {
  return program->functions.data[index];
}

// The item as it was split from the text.
static inline const Item *program_item(const Program *program, uint32_t function) {
  return &program->paste.source.items.data[function_at(program, function)->item];
}

// Reads those of these functions that are still unread.
static inline void program_read(Program *program, uint32_t first, uint32_t end) {
  program->supplier.read(program->supplier.owner, first, end);
}

// program.c
// The item as it was read, which a repair may have changed.
Item function_item(const Program *program, const Function *function);
uint32_t function_named(const Program *program, Str name); // NONE unless there is exactly one
// NULL unless exactly one function has this name, and it is not broken. It suits a `find_callee`.
const IrFunction *program_definition(void *program, Str name);
RunWorld program_run_world(Program *program);
// Where an instruction comes from, by debug info or by Julia's comments.
SourceLines program_source_lines(const Program *program, uint32_t function, ValueId id, Arena *arena);
const Shader *program_shader(Program *program); // NULL unless it is a shader
// Frees all that it has but its functions, which are the supplier's.
void program_free(Program *program);

// graph.c
// A step of a search through calls.
typedef struct {
  uint32_t function, next_callee;
} CallStep;

typedef VEC(CallStep) CallSteps;

// Reads every function that `root` reaches, and gives it its callees and its component.
void program_find_components(Program *program, uint32_t root);
bool program_is_whole_module(Program *program);
bool program_is_called(Program *program, uint32_t function); // by another, as far as it will wait to tell
bool program_has_all_callers(Program *program, uint32_t function);
// Whether its arguments can be found from those callers.
bool program_knows_callers(Program *program, uint32_t function);

// variables.c
const Variables *program_variables(Program *program);
// NONE if nothing writes it, or it is no such variable.
uint32_t program_writer_of(Program *program, Str name);
bool program_never_writes(void *program, Str name);

// premises.c
FlowWorld program_world(Program *program);
// NULL unless facts may rest on what that function does.
const Facts *usable_facts(const Program *program, const Function *caller, uint32_t callee);

typedef struct {
  const Assumptions *assumptions; // NULL for only what its callers pass
  bool inlines_all;
  // If set, gives what stands for each function, the callees included.
  const IrFunction *(*stand_in)(void *context, uint32_t function);
  void *context;
} PremiseOptions;

// All that a flow starts from but the arguments. For the deep pass that is the expanded function. The callees
// must have their general facts.
Facts program_premises(Program *program, uint32_t function, PremiseOptions options, Arena *arena);
// Whether a flow's function takes a variable to be a constant, or could.
bool rests_on_variables(const Program *program, const IrFunction *function);

// proofs.c: the rules are the function's own assumptions.
ProofWorld program_proof_world(Program *program, uint32_t function, Arena *arena);

// kept_facts.c
// `arguments` may be NULL for any. The callees must have their general facts.
const Facts *program_analyse(Program *program, uint32_t function, bool takes_assumptions,
                             const Fact *arguments);
// Every kept fact must now be checked before it is used.
void program_note_edit(Program *program);
void program_drop_facts_of(Program *program, Function *function);
// Frees the facts if too many of them are outdated.
void program_trim_facts(Program *program);
void program_forget_facts(Program *program);

// driver.c
// NULL if the function is broken.
const Facts *program_facts(Program *program, uint32_t function);

enum { MAX_ENTRIES = 4 };

// If the paste has all of a function's callers: the facts of the nearest ones that have callers outside it.
// Returns how many there are.
uint32_t program_entries(Program *program, uint32_t function, const Facts *entries[MAX_ENTRIES]);
