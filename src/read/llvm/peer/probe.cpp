// Tries a reproducer with the pass that it names.
#include "read/llvm/peer/peer.h"

#include "read/llvm/shim.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>

using namespace llvm;

namespace {

class Probed {
public:
  Probed(const char *Text, uint32_t Length, const char *Sink)
      : Parsed(shim_parse(Text, Length, {}, &Error), shim_dispose), M(*unwrap(shim_module(Parsed.get()))),
        Sink(Sink) {}

  // Null if the module is invalid, and once the store is gone.
  StoreInst *store() const {
    GlobalVariable *Global = Error.message || verifyModule(M) ? nullptr : M.getGlobalVariable(Sink);
    return Global && Global->hasOneUse() ? dyn_cast<StoreInst>(Global->user_back()) : nullptr;
  }

private:
  ShimError Error{};
  std::unique_ptr<ShimModule, decltype(&shim_dispose)> Parsed;
  Module &M;
  const char *Sink;
};

template <typename... Analyses, typename Manager> void registerAll(Manager &Into) {
  (Into.registerPass([] { return Analyses(); }), ...);
}

void combine(Function &F) {
  FunctionAnalysisManager OfFunctions;
  ModuleAnalysisManager OfModules;
  registerAll<PassInstrumentationAnalysis, ProfileSummaryAnalysis>(OfModules);
  registerAll<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
              DominatorTreeAnalysis, LastRunTrackingAnalysis, OptimizationRemarkEmitterAnalysis,
              PassInstrumentationAnalysis, TargetIRAnalysis, TargetLibraryAnalysis>(OfFunctions);
  OfFunctions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(OfModules); });
  OfFunctions.registerPass([] {
    AAManager Aliases;
    Aliases.registerFunctionAnalysis<BasicAA>();
    return Aliases;
  });
  InstCombinePass().run(F, OfFunctions);
}

bool callsTargetIntrinsic(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<IntrinsicInst>(&I);
    return Call && Call->getCalledFunction()->isTargetIntrinsic();
  });
}

ProbeFate fateOf(const Probed &Unit, Function &F) {
  if (callsTargetIntrinsic(F))
    return PROBE_UNKNOWN;
  F.removeFnAttr(Attribute::OptimizeNone);
  combine(F);
  StoreInst *Store = Unit.store();
  if (!Store)
    return PROBE_CHANGED;
  auto *Folded = dyn_cast<Constant>(Store->getValueOperand());
  return !Folded ? PROBE_KEPT : Folded->isNullValue() ? PROBE_FALSE : PROBE_CHANGED;
}

// nnan and ninf stay, since a witness keeps to them.
uint16_t classesWithoutChoices(StoreInst &Store) {
  Function &F = *Store.getFunction();
  const Value *Tested = cast<CallInst>(Store.getValueOperand())->getArgOperand(0);
  F.removeFnAttr("no-signed-zeros-fp-math");
  size_t Count = 0, Place = 0;
  for (Instruction &I : instructions(F)) {
    Place = &I == Tested ? Count : Place;
    Count++;
    if (!isa<FPMathOperator>(I))
      continue;
    FastMathFlags Kept;
    Kept.setNoNaNs(I.hasNoNaNs());
    Kept.setNoInfs(I.hasNoInfs());
    I.copyFastMathFlags(Kept);
  }
  std::vector<PeerAnswer> Answers(Count);
  PeerTarget *Target = peer_open(wrap(F.getParent()));
  peer_analyse(Target, wrap(&F), Answers.data());
  peer_close(Target);
  return Answers[Place].classes;
}

Function *identityFor(Module &M, Type *T) {
  Function *Identity =
      Function::Create(FunctionType::get(T, {T}, false), GlobalValue::InternalLinkage, "identity", M);
  IRBuilder<>(BasicBlock::Create(M.getContext(), "", Identity)).CreateRet(Identity->getArg(0));
  return Identity;
}

void hideFirstConstant(Instruction &I) {
  auto *Number = I.getNumOperands() ? dyn_cast<ConstantFP>(I.getOperand(0)) : nullptr;
  if (!Number || isa<PHINode>(I) || I.getType()->isVoidTy() || !all_of(I.operands(), IsaPred<Constant>))
    return;
  CallInst *Call =
      IRBuilder<>(&I).CreateCall(identityFor(*I.getModule(), Number->getType()), {Number}, "hidden");
  Call->addRetAttr(Attribute::getWithNoFPClass(I.getContext(), ~Number->getValue().classify()));
  I.setOperand(0, Call);
}

} // namespace

PeerTrial peer_try(const char *text, uint32_t length, const char *sink) {
  Probed Combined(text, length, sink), Plain(text, length, sink);
  StoreInst *Store = Combined.store();
  if (!Store)
    return {};
  PeerTrial Trial{};
  Trial.is_read = true;
  Trial.is_optnone = Store->getFunction()->hasOptNone();
  Trial.fate = fateOf(Combined, *Store->getFunction());
  Trial.classes_without_choices = classesWithoutChoices(*Plain.store());
  return Trial;
}

void peer_hide_constants(const char *text, uint32_t length, const char *sink,
                         void (*write)(void *user, const char *data, size_t length), void *user) {
  Probed Unit(text, length, sink);
  StoreInst *Store = Unit.store();
  if (!Store)
    return;
  for (Instruction &I : instructions(Store->getFunction()))
    hideFirstConstant(I);
  Store->getModule()->setModuleInlineAsm(""); // which only the parse added
  std::string Printed;
  raw_string_ostream(Printed) << *Store->getModule();
  write(user, Printed.data(), Printed.size());
}
