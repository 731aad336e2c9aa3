#include "read/llvm/shim.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/AsmParser/SlotMapping.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

struct ShimModule {
  uint32_t offsetOf(std::optional<FileLocRange> Range) const {
    return Range && Range->Start.Line < LineStarts.size() ? LineStarts[Range->Start.Line] + Range->Start.Col
                                                          : 0;
  }

  LLVMContext Context;
  Module M{"", Context};
  AsmParserContext Locations;
  SlotMapping Slots;
  std::vector<uint32_t> LineStarts{0};
  std::vector<ShimSpot> Spots;
  std::string Text, Message;
};

namespace {

constexpr ShimError NoError = {nullptr, {UINT32_MAX, UINT32_MAX}};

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

// The verifier reports free text, in which an inline DIExpression is the one thing that shows a number of
// ours.
constexpr StringLiteral MarkPrefix = ", !irlens !DIExpression(DW_OP_constu, ";

ShimError readMarks(ShimModule &Unit, StringRef Report) {
  ShimError Error = NoError;
  size_t Found = 0;
  auto [Headline, Rest] = Report.split('\n');
  Unit.Message = Headline;
  // The values that the first error names follow it. A line that starts with a capital is the next error.
  while (!Rest.empty() && !isUpper(Rest.front())) {
    StringRef Line;
    std::tie(Line, Rest) = Rest.split('\n');
    auto [Printed, Mark] = Line.split(MarkPrefix);
    uint32_t Offset = 0;
    if (!Mark.consumeInteger(10, Offset) && Found < std::size(Error.offsets))
      Error.offsets[Found++] = Offset;
    Unit.Message += ("\n" + Printed.trim()).str();
  }
  Error.message = Unit.Message.c_str();
  return Error;
}

} // namespace

// parseAssembly upgrades debug info, which aborts on any verifier error, so this drives the parser itself.
// A trailing ")" stops the first run just before the upgrades; the second run then does only those.
ShimModule *shim_parse(const char *text, uint32_t length, bool locate, ShimError *error) {
  auto *Unit = new ShimModule;
  Unit->Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Unit->Text.reserve(length + 1);
  Unit->Text.assign(text, length).append(locate ? ")" : "");
  StringRef Text = Unit->Text;
  for (size_t At = 0; locate && (At = Text.find('\n', At)) != StringRef::npos;)
    Unit->LineStarts.push_back(static_cast<uint32_t>(++At));

  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  Sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  SMDiagnostic Problem;
  LLParser Parser(Text, Sources, Problem, &Unit->M, nullptr, Unit->Context, &Unit->Slots,
                  locate ? &Unit->Locations : nullptr);
  bool Failed = Parser.Run(/*UpgradeDebugInfo=*/false);
  if (locate && Problem.getLoc().getPointer() == Text.end() - 1 &&
      Problem.getMessage() == "expected top-level entity") {
    markUpgradableCalls(*Unit);
    Failed = Parser.Run(/*UpgradeDebugInfo=*/false);
  }
  nameNumberedTypes(*Unit);
  *error = NoError;
  if (Failed) {
    const char *At = Problem.getLoc().getPointer();
    Unit->Message = Problem.getMessage();
    error->message = Unit->Message.c_str();
    error->offsets[0] =
        At >= Text.begin() && At <= Text.end() ? static_cast<uint32_t>(At - Text.begin()) : length;
  }
  return Unit;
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

ShimError shim_verify_function(ShimModule *module, LLVMValueRef function) {
  auto &F = *unwrap<Function>(function);
  if (!verifyFunction(F))
    return NoError;
  const ShimSpot *Spot = module->Spots.data();
  for (Instruction &I : instructions(F)) {
    Spot += Spot->kind == ShimSpot::SPOT_BLOCK;
    I.setMetadata("irlens", DIExpression::get(module->Context, {dwarf::DW_OP_constu, Spot++->offset}));
  }
  std::string Report;
  raw_string_ostream Out(Report);
  verifyFunction(F, &Out);
  return readMarks(*module, Report);
}

ShimError shim_verify_module(ShimModule *module) {
  std::string Report;
  raw_string_ostream Out(Report);
  bool BrokenDebugInfo = false;
  return verifyModule(module->M, &Out, &BrokenDebugInfo) ? readMarks(*module, Report) : NoError;
}

LLVMValueRef shim_numbered_metadata(const ShimModule *module, uint32_t number) {
  auto Found = module->Slots.MetadataNodes.find(number);
  if (Found == module->Slots.MetadataNodes.end() || !Found->second)
    return nullptr;
  return wrap(MetadataAsValue::get(Found->second->getContext(), Found->second.get()));
}

bool shim_is_big_endian(const ShimModule *module) { return module->M.getDataLayout().isBigEndian(); }

uint64_t shim_field_offset(const ShimModule *module, LLVMTypeRef structure, unsigned field) {
  return module->M.getDataLayout()
      .getStructLayout(unwrap<StructType>(structure))
      ->getElementOffset(field)
      .getKnownMinValue();
}

uint64_t shim_type_size(const ShimModule *module, LLVMTypeRef type) {
  Type *T = unwrap(type);
  return T->isSized() && !T->isScalableTy() ? module->M.getDataLayout().getTypeAllocSize(T).getFixedValue()
                                            : UINT64_MAX;
}

uint64_t shim_constant_bits(LLVMValueRef constant, uint32_t *tag) {
  if (const auto *Integer = dyn_cast<ConstantInt>(unwrap(constant))) {
    *tag = Integer->getValue().getActiveBits() > 64;
    return *Integer->getValue().getRawData();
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
    Result.is_noundef |= Set.hasAttribute(Attribute::NoUndef);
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
          Call->willReturn() && Call->doesNotThrow()};
}

bool shim_has_effects(LLVMValueRef instruction) {
  const auto *I = unwrap<Instruction>(instruction);
  return I->mayHaveSideEffects() || I->mayReadFromMemory();
}
