#include "read/llvm/passes/runner.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/DemandedBits.h>
#include <llvm/Analysis/LastRunTrackingAnalysis.h>
#include <llvm/Analysis/LoopAccessAnalysis.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/InstCombine/InstCombine.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/IndVarSimplify.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopRotation.h>
#include <llvm/Transforms/Scalar/Reassociate.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimpleLoopUnswitch.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>
#include <llvm/Transforms/Vectorize/LoopVectorize.h>

#include <mutex>

using namespace llvm;

namespace {

template <typename... Analyses, typename Manager> void registerAll(Manager &Into) {
  (Into.registerPass([] { return Analyses(); }), ...);
}

// LLVM's pass builder would do this, but it links every pass there is.
struct Analyses {
  Analyses() {
    registerAll<PassInstrumentationAnalysis, ShouldRunExtraSimpleLoopUnswitch>(OfLoops);
    registerAll<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis,
                DemandedBitsAnalysis, DominatorTreeAnalysis, LastRunTrackingAnalysis, LoopAccessAnalysis,
                LoopAnalysis, MemoryDependenceAnalysis, MemorySSAAnalysis, OptimizationRemarkEmitterAnalysis,
                PassInstrumentationAnalysis, PostDominatorTreeAnalysis, ScalarEvolutionAnalysis,
                ScopedNoAliasAA, ShouldRunExtraVectorPasses, TargetIRAnalysis, TargetLibraryAnalysis,
                TypeBasedAA>(OfFunctions);
    OfLoops.registerPass([&] { return FunctionAnalysisManagerLoopProxy(OfFunctions); });
    OfFunctions.registerPass([&] { return LoopAnalysisManagerFunctionProxy(OfLoops); });
    OfFunctions.registerPass([&] { return ModuleAnalysisManagerFunctionProxy(OfModules); });
    OfFunctions.registerPass([] {
      AAManager Aliases;
      Aliases.registerFunctionAnalysis<BasicAA>();
      Aliases.registerFunctionAnalysis<ScopedNoAliasAA>();
      Aliases.registerFunctionAnalysis<TypeBasedAA>();
      return Aliases;
    });
  }

  LoopAnalysisManager OfLoops;
  FunctionAnalysisManager OfFunctions;
  ModuleAnalysisManager OfModules;
};

// With the options that opt gives a bare name.
void addPass(FunctionPassManager &To, PassId Kind) {
  switch (Kind) {
  case PASS_MEM2REG: return To.addPass(PromotePass());
  case PASS_SROA: return To.addPass(SROAPass(SROAOptions::ModifyCFG));
  case PASS_INSTSIMPLIFY: return To.addPass(InstSimplifyPass());
  case PASS_INSTCOMBINE: return To.addPass(InstCombinePass());
  case PASS_EARLY_CSE: return To.addPass(EarlyCSEPass());
  case PASS_GVN: return To.addPass(GVNPass());
  case PASS_SCCP: return To.addPass(SCCPPass());
  case PASS_SIMPLIFYCFG: return To.addPass(SimplifyCFGPass());
  case PASS_REASSOCIATE: return To.addPass(ReassociatePass());
  case PASS_ADCE: return To.addPass(ADCEPass());
  case PASS_LOOP_SIMPLIFY: return To.addPass(LoopSimplifyPass());
  case PASS_LOOP_ROTATE: return To.addPass(createFunctionToLoopPassAdaptor(LoopRotatePass()));
  case PASS_LICM:
    return To.addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), /*UseMemorySSA=*/true));
  case PASS_INDVARS: return To.addPass(createFunctionToLoopPassAdaptor(IndVarSimplifyPass()));
  case PASS_LOOP_VECTORIZE: return To.addPass(LoopVectorizePass());
  case PASS_COUNT: return;
  }
}

// The vectoriser takes its width from globals, which all documents share.
class ChosenWidth {
public:
  explicit ChosenWidth(uint32_t Width) {
    VectorizerParams::VectorizationFactor = Width;
    // Or else LLVM takes a width for leave to reorder a sum.
    *static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup("hints-allow-reordering")) = !Width;
  }

private:
  static inline std::mutex Turn;
  std::scoped_lock<std::mutex> Held{Turn};
};

class Remarks : public DiagnosticHandler {
public:
  // The vectoriser renames and renumbers blocks, so loops are named before it runs.
  void nameLoops(const Function &F, const LoopInfo &Loops, ModuleSlotTracker &Slots) {
    Subjects.clear();
    if (!Loops.empty())
      Slots.incorporateFunction(F);
    for (const BasicBlock &Block : F)
      if (const Loop *Around = Loops.getLoopFor(&Block)) {
        raw_string_ostream Out(Subjects[&Block]);
        for (const Value *Named : std::initializer_list<const Value *>{&F, Around->getHeader()}) {
          Named->printAsOperand(Out, /*PrintType=*/false, Slots);
          Out << '\0';
        }
      }
  }

  bool isAnalysisRemarkEnabled(StringRef Pass) const override { return Pass == "loop-vectorize"; }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override { return isAnalysisRemarkEnabled(Pass); }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override { return isAnalysisRemarkEnabled(Pass); }
  bool isAnyRemarkEnabled() const override { return !Subjects.empty(); }

  bool handleDiagnostics(const DiagnosticInfo &Diagnostic) override {
    const auto *Remark = dyn_cast<DiagnosticInfoIROptimization>(&Diagnostic);
    // Without a target, interleaving never pays.
    if (Remark && Subjects.contains(Remark->getCodeRegion()) &&
        Remark->getRemarkName() != "InterleavingNotBeneficial")
      Written += Subjects[Remark->getCodeRegion()] + Remark->getMsg() + '\0';
    return true;
  }

  DenseMap<const BasicBlock *, std::string> Subjects;
  std::string Written;
};

} // namespace

struct PassRunner {
  void verify() {
    raw_string_ostream Out(Problem);
    verifyModule(*M, &Out);
  }

  LLVMContext Context;
  Remarks *Said = nullptr;
  std::unique_ptr<Module> M;
  Analyses Known;
  std::string Problem, Made;
};

PassRunner *runner_open(const char *text, size_t length) {
  auto *Runner = new PassRunner;
  auto Handler = std::make_unique<Remarks>();
  Runner->Said = Handler.get();
  Runner->Context.setDiagnosticHandler(std::move(Handler));
  Runner->Context.enableDebugTypeODRUniquing(); // as opt does, which also makes the verifier milder
  auto LayoutOf = [](StringRef Target, StringRef Written) -> std::optional<std::string> {
    return Written.empty() && !Target.empty() ? Triple(Target).computeDataLayout() : Written.str();
  };
  SMDiagnostic Error;
  std::string Text(text, length); // the lexer reads up to a zero byte
  Runner->M = parseAssembly(MemoryBufferRef(Text, ""), Error, Runner->Context, nullptr, LayoutOf);
  if (Runner->M)
    Runner->verify();
  else
    Runner->Problem = Error.getMessage();
  return Runner;
}

void runner_close(PassRunner *runner) { delete runner; }

void runner_run(PassRunner *runner, PassId kind, uint32_t width) {
  if (!runner->Problem.empty())
    return;
  FunctionPassManager Pass;
  addPass(Pass, kind);
  std::optional<ChosenWidth> Width;
  if (kind == PASS_LOOP_VECTORIZE)
    Width.emplace(width);
  runner->Said->Written.clear();
  // clang -O0 marks every function so, which says nothing of what the person who asks for a pass wants.
  bool IsUnoptimised = all_of(*runner->M, [](Function &F) { return F.isDeclaration() || F.hasOptNone(); });
  ModuleSlotTracker Slots(runner->M.get(), /*ShouldInitializeAllMetadata=*/false);
  for (Function &F : *runner->M) {
    if (F.isDeclaration() || (F.hasOptNone() && !IsUnoptimised))
      continue;
    if (Width)
      runner->Said->nameLoops(F, runner->Known.OfFunctions.getResult<LoopAnalysis>(F), Slots);
    Pass.run(F, runner->Known.OfFunctions);
  }
  runner->Said->Subjects.clear();
  runner->verify();
}

size_t runner_make(PassRunner *runner, RunnerText which) {
  runner->Made = which == RUNNER_PROBLEM   ? runner->Problem
                 : which == RUNNER_REMARKS ? runner->Said->Written
                                           : "";
  if (which == RUNNER_MODULE && runner->M)
    raw_string_ostream(runner->Made) << *runner->M;
  return runner->Made.size();
}

void runner_take(PassRunner *runner, char *room, size_t length) { runner->Made.copy(room, length); }
