#include "read/llvm/shim.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

struct ShimModule {
  uint32_t offsetOf(std::optional<FileLocRange> Range) const {
    return Range && Range->Start.Line < LineStarts.size() ? LineStarts[Range->Start.Line] + Range->Start.Col
                                                          : 0;
  }

  // As in opt and clang, a triple brings its own layout unless one is written.
  const DataLayout &layout() const {
    if (!M.getDataLayoutStr().empty() || M.getTargetTriple().empty())
      return M.getDataLayout();
    if (!Inferred)
      Inferred.emplace(M.getTargetTriple().computeDataLayout());
    return *Inferred;
  }

  LLVMContext Context;
  Module M{"", Context};
  AsmParserContext Locations;
  SlotMapping Slots, Lent;
  std::vector<std::pair<WeakVH, uint32_t>> Definitions;
  std::vector<uint32_t> LineStarts{0};
  std::vector<ShimSpot> Spots;
  std::string Text, Message;
  mutable std::optional<DataLayout> Inferred;
};

namespace {

// A run of the parser takes in the assembly and stops at the bar, but only if it has read all before them.
constexpr StringLiteral Stop = "\nmodule asm \"stop\" |";

class Parser {
public:
  Parser(StringRef Text, Module &M, SlotMapping *Slots, AsmParserContext *Locations)
      : Text(Text), M(M), Inner(Text, Sources, Problem, &M, nullptr, M.getContext(), Slots, Locations) {
    Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
    Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  }

  // The text starts with a type and one more token, which only serve to hand over the slots.
  void borrow(const SlotMapping &Slots) {
    Type *Unused = nullptr;
    unsigned Length = 0;
    Inner.parseTypeAtBeginning(Unused, Length, &Slots);
  }

  bool reachStop() {
    Inner.Run(/*UpgradeDebugInfo=*/false);
    return StringRef(M.getModuleInlineAsm()).ends_with("stop\n");
  }

  // Resolves names and upgrades.
  bool finish() {
    IsPastStop = true;
    return !Inner.Run(/*UpgradeDebugInfo=*/false);
  }

  ShimError error(std::string &Message, size_t Skipped) const {
    const char *At = Problem.getLoc().getPointer();
    size_t Last = Text.size() - Stop.size();
    size_t Offset = At >= Text.begin() && At <= Text.end() ? At - Text.begin() : Last;
    Message = Problem.getMessage();
    return {Message.c_str(), static_cast<uint32_t>(std::min(Offset, Last) - Skipped), !IsPastStop};
  }

private:
  StringRef Text;
  Module &M;
  SourceMgr Sources;
  SMDiagnostic Problem;
  LLParser Inner;
  bool IsPastStop = false;
};

// The parser still refers to the calls, so they can go only after its upgrades. A new name hides them till
// then.
SmallVector<Function *> hideDebugIntrinsics(Module &M) {
  SmallVector<Function *> Hidden;
  for (Function &F : M)
    if (F.isIntrinsic() && F.isDeclaration() && F.getName().starts_with("llvm.dbg.")) {
      F.setName("hidden llvm.dbg");
      Hidden.push_back(&F);
    }
  return Hidden;
}

void eraseWithCalls(Function &Callee) {
  for (User *U : make_early_inc_range(Callee.users()))
    if (auto *Call = dyn_cast<CallInst>(U);
        Call && Call->getType()->isVoidTy() && !Call->hasArgument(&Callee))
      Call->eraseFromParent();
  if (Callee.use_empty())
    Callee.eraseFromParent();
}

// LLVM's own stripping follows the metadata, and crashes on some that is broken.
void dropDebugInfo(Module &M) {
  for (Function &F : M) {
    F.eraseMetadata(LLVMContext::MD_dbg);
    for (Instruction &I : instructions(F)) {
      I.dropDbgRecords();
      I.setDebugLoc({});
    }
  }
}

// Upgrades replace calls, which makes the parser's table stale. Replacements inherit a debug location,
// so each call that may be upgraded carries its offset there.
void markUpgradableCalls(ShimModule &Unit) {
  MDNode *Scope = MDNode::get(Unit.Context, {});
  for (GlobalValue &Callee : Unit.M.global_values()) {
    if (Callee.hasName() && !Callee.getName().starts_with("llvm."))
      continue;
    for (User *U : Callee.users())
      if (auto *Call = dyn_cast<CallBase>(U); Call && Call->getCalledOperand() == &Callee)
        Call->setDebugLoc(DILocation::getDistinct(Unit.Context,
                                                  Unit.offsetOf(Unit.Locations.getInstructionLocation(Call)),
                                                  0, static_cast<Metadata *>(Scope)));
  }
}

// Outside its module, LLVM tells a numbered struct from others only by its address.
void nameNumberedTypes(ShimModule &Unit) {
  for (auto [Number, T] : Unit.Slots.Types)
    if (auto *Struct = dyn_cast<StructType>(T); Struct && !Struct->isLiteral() && !Struct->hasName())
      Struct->setName(utostr(Number));
}

} // namespace

// parseAssembly upgrades debug info, which aborts on any verifier error, so this drives the parser itself.
// Its first run stops just before the upgrades; the second then does only those.
ShimModule *shim_parse(const char *text, uint32_t length, ShimParseOptions options, ShimError *error) {
  auto *Unit = new ShimModule;
  Unit->Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Unit->Text.reserve(length + Stop.size());
  Unit->Text.assign(text, length).append(Stop);
  StringRef Text = Unit->Text;
  for (size_t At = 0; options.locates && (At = Text.find('\n', At)) != StringRef::npos;)
    Unit->LineStarts.push_back(static_cast<uint32_t>(++At));

  Parser Reader(Text, Unit->M, &Unit->Slots, options.locates ? &Unit->Locations : nullptr);
  bool IsRead = Reader.reachStop();
  if (IsRead) {
    SmallVector<Function *> Hidden = hideDebugIntrinsics(Unit->M);
    if (options.has_debug_info)
      dropDebugInfo(Unit->M);
    for (Function &F : Unit->M)
      if (options.locates && !F.isDeclaration())
        Unit->Definitions.emplace_back(&F, Unit->offsetOf(Unit->Locations.getFunctionLocation(&F)));
    if (options.locates)
      markUpgradableCalls(*Unit);
    IsRead = Reader.finish();
    for (Function *F : IsRead ? Hidden : SmallVector<Function *>())
      eraseWithCalls(*F);
  }
  nameNumberedTypes(*Unit);
  *error = IsRead ? ShimError{} : Reader.error(Unit->Message, 0);
  return Unit;
}

void shim_lend_type(ShimModule *types, const char *name, size_t length) {
  StringRef Name(name, length);
  unsigned Number = 0;
  if (Type *Named = types->Slots.NamedTypes.lookup(Name))
    types->Lent.NamedTypes[Name] = Named;
  else if (!Name.getAsInteger(10, Number) && types->Slots.Types.count(Number))
    types->Lent.Types[Number] = types->Slots.Types[Number];
}

ShimError shim_check_syntax(ShimModule *types, const char *text, uint32_t length) {
  constexpr StringLiteral Lead = "i8 | ";
  std::string Text = (Lead + StringRef(text, length) + Stop).str();
  Module Alone("", types->Context);
  Alone.setDataLayout(types->M.getDataLayout());
  Parser Reader(Text, Alone, nullptr, nullptr);
  Reader.borrow(std::exchange(types->Lent, {}));
  return Reader.reachStop() ? ShimError{} : Reader.error(types->Message, Lead.size());
}

LLVMValueRef shim_next_definition(const ShimModule *module, uint32_t *next, uint32_t *offset) {
  while (*next < module->Definitions.size()) {
    const auto &[Handle, Offset] = module->Definitions[(*next)++];
    *offset = Offset;
    // An upgrade erases a definition that has an old intrinsic's name.
    if (Handle)
      return wrap(static_cast<Value *>(Handle));
  }
  return nullptr;
}

void shim_dispose(ShimModule *module) { delete module; }

LLVMModuleRef shim_module(const ShimModule *module) { return wrap(&module->M); }

const ShimSpot *shim_locate(ShimModule *module, LLVMValueRef function, uint32_t *count) {
  module->Spots.clear();
  for (BasicBlock &Block : *unwrap<Function>(function)) {
    module->Spots.push_back(
        {module->offsetOf(module->Locations.getBlockLocation(&Block)), ShimSpot::SPOT_BLOCK});
    for (Instruction &I : Block) {
      const DebugLoc &Mark = I.getDebugLoc();
      module->Spots.push_back(
          {Mark ? Mark.getLine() : module->offsetOf(module->Locations.getInstructionLocation(&I)),
           I.getType()->isVoidTy() ? ShimSpot::SPOT_VOID : ShimSpot::SPOT_VALUE});
      if (Mark)
        I.setDebugLoc({});
    }
  }
  *count = static_cast<uint32_t>(module->Spots.size());
  return module->Spots.data();
}

// The verifier reports free text, in which an inline DIExpression is the one thing that shows a number of
// ours.
const char *shim_verify_function(ShimModule *module, LLVMValueRef function) {
  auto &F = *unwrap<Function>(function);
  if (!verifyFunction(F))
    return nullptr;
  const ShimSpot *Spot = module->Spots.data();
  for (Instruction &I : instructions(F)) {
    Spot += Spot->kind == ShimSpot::SPOT_BLOCK;
    I.setMetadata("irlens", DIExpression::get(module->Context, {dwarf::DW_OP_constu, Spot++->offset}));
  }
  module->Message.clear();
  raw_string_ostream Out(module->Message);
  verifyFunction(F, &Out);
  return module->Message.c_str();
}

const char *shim_verify_globals(ShimModule *module) {
  for (Function &F : module->M) {
    if (F.isDeclaration())
      continue;
    F.dropAllReferences();
    new UnreachableInst(module->Context, BasicBlock::Create(module->Context, "", &F));
  }
  module->Message.clear();
  raw_string_ostream Out(module->Message);
  bool BrokenDebugInfo = false;
  return verifyModule(module->M, &Out, &BrokenDebugInfo) ? module->Message.c_str() : nullptr;
}

bool shim_fits_intrinsic(LLVMValueRef declaration) {
  SmallVector<Type *, 4> Overloads;
  auto *F = dyn_cast<Function>(unwrap(declaration));
  return F && Intrinsic::getIntrinsicSignature(F, Overloads);
}

LLVMValueRef shim_numbered_metadata(const ShimModule *module, uint32_t number) {
  auto Found = module->Slots.MetadataNodes.find(number);
  if (Found == module->Slots.MetadataNodes.end() || !Found->second)
    return nullptr;
  return wrap(MetadataAsValue::get(Found->second->getContext(), Found->second.get()));
}

bool shim_is_big_endian(const ShimModule *module) { return module->layout().isBigEndian(); }

uint64_t shim_field_offset(const ShimModule *module, LLVMTypeRef structure, unsigned field) {
  return module->layout()
      .getStructLayout(unwrap<StructType>(structure))
      ->getElementOffset(field)
      .getKnownMinValue();
}

uint64_t shim_type_size(const ShimModule *module, LLVMTypeRef type) {
  Type *T = unwrap(type);
  return T->isSized() && !T->isScalableTy() ? module->layout().getTypeAllocSize(T).getFixedValue()
                                            : UINT64_MAX;
}

ShimPointer shim_pointer(const ShimModule *module, unsigned address_space) {
  return {module->layout().getPointerSizeInBits(address_space),
          module->layout().getIndexSizeInBits(address_space)};
}

bool shim_is_dso_local(LLVMValueRef global) { return unwrap<GlobalValue>(global)->isDSOLocal(); }

uint64_t shim_constant_bits(LLVMValueRef constant, uint32_t *tag) {
  if (const auto *Integer = dyn_cast<ConstantInt>(unwrap(constant))) {
    const APInt &Number = Integer->getValue();
    *tag = Number.getActiveBits() <= 64 ? 0 : Number.getSignificantBits() <= 64 ? 2 : 1;
    return *Number.getRawData();
  }
  APFloat Number = unwrap<ConstantFP>(constant)->getValueAPF();
  *tag = Number.classify();
  if (APFloat::getSizeInBits(Number.getSemantics()) > 64) {
    bool IsRounded = false;
    Number.convert(APFloat::IEEEdouble(), APFloat::rmTowardZero, &IsRounded);
    *tag |= IsRounded ? fcAllFlags + 1 : 0;
  }
  APInt Bits = Number.bitcastToAPInt();
  return *Bits.getRawData();
}

LLVMValueRef shim_splat_value(LLVMValueRef constant) {
  return wrap(unwrap<Constant>(constant)->getSplatValue());
}

ShimAttributes shim_attributes(LLVMValueRef holder, unsigned position) {
  ShimAttributes Result = {};
  auto Add = [&](AttributeList List) {
    AttributeSet Set = position ? List.getParamAttrs(position - 1) : List.getRetAttrs();
    if (!Set.hasAttributes())
      return;
    Result.excluded_classes |= static_cast<uint16_t>(Set.getNoFPClass());
    Result.is_noalias |= Set.hasAttribute(Attribute::NoAlias);
    Result.is_noundef |= Set.hasAttribute(Attribute::NoUndef);
    if (Type *Copied = Set.getByValType())
      Result.byval_type = wrap(Copied);
    Attribute Range = Set.getAttribute(Attribute::Range);
    if (Range.isValid() && Range.getRange().getBitWidth() <= 64 && !Range.getRange().isEmptySet()) {
      Result.has_range = true;
      Result.range_first = Range.getRange().getLower().getZExtValue();
      Result.range_last = (Range.getRange().getUpper() - 1).getZExtValue();
    }
  };
  const auto *Call = dyn_cast<CallBase>(unwrap(holder));
  if (const Function *F = Call ? Call->getCalledFunction() : unwrap<Function>(holder))
    Add(F->getAttributes());
  if (Call)
    Add(Call->getAttributes());
  return Result;
}

const void *shim_attribute_identity(LLVMValueRef holder) {
  static const char NoAttributes = 0;
  const auto *Call = dyn_cast<CallBase>(unwrap(holder));
  if (Call && (!isa<CallInst>(Call) || Call->hasOperandBundles() || !Call->getCalledFunction()))
    return nullptr;
  const void *List =
      (Call ? Call->getAttributes() : unwrap<Function>(holder)->getAttributes()).getRawPointer();
  return List ? List : &NoAttributes;
}

ShimCallTraits shim_call_traits(LLVMValueRef call) {
  const auto *Call = unwrap<CallBase>(call);
  return {Call->isNoBuiltin(), Call->isNoInline(), Call->isStrictFP(),
          Call->willReturn() && Call->doesNotThrow(), Call->hasFnAttr(Attribute::ReturnsTwice)};
}

bool shim_has_effects(LLVMValueRef instruction) {
  const auto *I = unwrap<Instruction>(instruction);
  return I->mayHaveSideEffects() || I->mayReadFromMemory();
}
