#include "read/llvm/peer/peer.h"

#include "ir/reduction_kinds.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/DomConditionCache.h>
#include <llvm/Analysis/IVDescriptors.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownFPClass.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

struct PeerTarget {
  TargetLibraryInfoImpl Library;
};

namespace {

const char *nameOf(RecurKind Kind) {
#define NAME(ours, theirs, ...)                                                                              \
  if (Kind == RecurKind::theirs)                                                                             \
    return #theirs;
  REDUCTION_KINDS(NAME)
#undef NAME
  return "None";
}

class Peer {
public:
  Peer(PeerTarget &Target, Function &F) : F(F), Calls(Target.Library, &F), Dominators(F), Assumptions(F) {}

  void findClasses(PeerAnswer *Answer) {
    DomConditionCache Conditions;
    for (BasicBlock &Block : F)
      if (auto *Branch = dyn_cast<BranchInst>(Block.getTerminator()); Branch && Branch->isConditional())
        Conditions.registerBranch(Branch);
    SimplifyQuery Query(F.getDataLayout(), &Calls, &Dominators, &Assumptions);
    Query.DC = &Conditions;
    for (Instruction &I : instructions(F)) {
      Answer->has_classes = I.getType()->isFPOrFPVectorTy() && Dominators.isReachableFromEntry(I.getParent());
      if (Answer->has_classes)
        Answer->classes = static_cast<uint16_t>(
            computeKnownFPClass(&I, fcAllFlags, Query.getWithInstruction(&I)).KnownFPClasses);
      if (isa<PHINode>(I))
        Phis.emplace_back(&I, Answer);
      Answer++;
    }
  }

  // The vectorizer gives loops a preheader, one latch and closed SSA form before it asks.
  void findRecurrences() {
    LoopInfo Loops(Dominators);
    for (Loop *Outer : std::vector<Loop *>(Loops.getTopLevelLoops()))
      simplifyLoop(Outer, &Dominators, &Loops, nullptr, &Assumptions, nullptr, /*PreserveLCSSA=*/false);
    for (Loop *Outer : Loops)
      formLCSSARecursively(*Outer, Dominators, &Loops, nullptr);
    ScalarEvolution Evolution(F, Calls, Assumptions, Dominators, Loops);
    DemandedBits Demanded(F, Assumptions, Dominators);
    for (auto &[Handle, Answer] : Phis) {
      auto *Phi = dyn_cast_or_null<PHINode>(static_cast<Value *>(Handle));
      Loop *L = Phi ? Loops.getLoopFor(Phi->getParent()) : nullptr;
      if (L && L->getHeader() == Phi->getParent() && L->isLoopSimplifyForm())
        classify(*Phi, *L, Evolution, Demanded, *Answer);
    }
  }

private:
  void classify(PHINode &Phi, Loop &L, ScalarEvolution &Evolution, DemandedBits &Demanded,
                PeerAnswer &Answer) {
    Type *T = Phi.getType();
    PredicatedScalarEvolution Predicated(Evolution, L);
    RecurrenceDescriptor Reduction;
    InductionDescriptor Induction;
    Answer.category = "unknown";
    if (!T->isIntOrPtrTy() && !T->isFloatingPointTy())
      return;
    if (RecurrenceDescriptor::isReductionPHI(&Phi, &L, Reduction, &Demanded, &Assumptions, &Dominators,
                                             &Evolution)) {
      Answer.category = "reduction";
      Answer.kind = nameOf(Reduction.getRecurrenceKind());
      Answer.is_ordered = Reduction.hasExactFPMath();
    } else if (InductionDescriptor::isInductionPHI(&Phi, &L, Predicated, Induction)) {
      Answer.category = "induction";
      Answer.kind = T->isFloatingPointTy() ? "fp" : T->isPointerTy() ? "ptr" : "int";
      Answer.is_ordered = Induction.getExactFPMathInst() != nullptr;
    } else if (RecurrenceDescriptor::isFixedOrderRecurrence(&Phi, &L, &Dominators)) {
      Answer.category = "fixed-order";
    }
  }

  Function &F;
  TargetLibraryInfo Calls;
  DominatorTree Dominators;
  AssumptionCache Assumptions;
  // A handle becomes null if canonical form does away with its instruction.
  std::vector<std::pair<WeakVH, PeerAnswer *>> Phis;
};

} // namespace

bool peer_is_available(void) { return true; }

PeerTarget *peer_open(LLVMModuleRef module) {
  return new PeerTarget{TargetLibraryInfoImpl(unwrap(module)->getTargetTriple())};
}

void peer_close(PeerTarget *target) { delete target; }

void peer_analyse(PeerTarget *target, LLVMValueRef function, PeerAnswer *answers) {
  Peer Analyses(*target, *unwrap<Function>(function));
  Analyses.findClasses(answers);
  Analyses.findRecurrences();
}
