// Prints bitcode as text, keeping what DXIL says through pointee types and in its reflection part.
#include "read/llvm/formats.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

namespace {

enum { RecordId, RecordSymbol, RecordName, ConstantBufferClass = 2 };

GlobalVariable *declareGlobal(Module &M, StringRef Stem, Type *T) {
  size_t Number = M.global_size();
  while (M.getNamedValue((Stem + "." + Twine(Number)).str()))
    Number++;
  return M.getOrInsertGlobal((Stem + "." + Twine(Number)).str(), T);
}

// A resource record has its type only as `%T* undef`, and pointers no longer have types. So the record gets
// a global of that type instead, which `Owner` holds.
Expected<std::unique_ptr<Module>> parse(StringRef Bytes, Module &Owner) {
  bool IsDxil = true; // LLVM tells the triple at the first global, and a module may have none
  ParserCallbacks Callbacks([&](StringRef Triple, StringRef Layout) {
    IsDxil = Triple.starts_with("dxil");
    auto [Before, After] = Layout.split("-i8:32");
    return Before == Layout ? std::nullopt : std::optional((Before + "-i8:8" + After).str());
  });
  Callbacks.MDType = [&](Metadata **Node, unsigned TypeId, const GetTypeByIDTy &TypeOf,
                         const GetContainedTypeIDTy &Contained) {
    auto *Undefined = mdconst::dyn_extract<UndefValue>(*Node);
    Type *Pointee =
        IsDxil && Undefined && Undefined->getType()->isPointerTy() ? TypeOf(Contained(TypeId, 0)) : nullptr;
    if (Pointee && Pointee->isAggregateType())
      *Node = ConstantAsMetadata::get(declareGlobal(Owner, "resource.type", Pointee));
  };
  return parseBitcodeFile(MemoryBufferRef(Bytes, "bitcode"), Owner.getContext(), Callbacks);
}

MDNode *nodeAt(const MDNode *List, unsigned Index) {
  return List && Index < List->getNumOperands() ? dyn_cast_or_null<MDTuple>(List->getOperand(Index))
                                                : nullptr;
}

MDNode *firstNode(const Module &M, StringRef Name) {
  const NamedMDNode *Named = M.getNamedMetadata(Name);
  return Named && Named->getNumOperands() ? Named->getOperand(0) : nullptr;
}

bool isRecord(const MDNode *Node) { return Node && Node->getNumOperands() > RecordName; }

// The compiler moves the resources' names and the layouts of constant buffers to the reflection part.
void restoreNames(Module &M, const Module &Reflection, const Module &ItsTypes) {
  MDNode *Layouts = firstNode(Reflection, "dx.typeAnnotations");
  auto *Tag = Layouts && Layouts->getNumOperands()
                  ? mdconst::dyn_extract_or_null<ConstantInt>(Layouts->getOperand(0))
                  : nullptr;
  bool TakesLayouts = false;
  for (unsigned Class = 0; Class < 4; Class++)
    for (unsigned Index = 0;; Index++) {
      MDNode *Own = nodeAt(nodeAt(firstNode(M, "dx.resources"), Class), Index);
      MDNode *Named = nodeAt(nodeAt(firstNode(Reflection, "dx.resources"), Class), Index);
      if (!isRecord(Own) || !isRecord(Named) || Own->getOperand(RecordId) != Named->getOperand(RecordId))
        break;
      auto *Symbol = mdconst::dyn_extract_or_null<GlobalVariable>(Named->getOperand(RecordSymbol));
      TrackingMDNodeRef Tracked(Own);
      if (Class == ConstantBufferClass && Tag && Tag->isZero() && Symbol &&
          Symbol->getParent() == &ItsTypes) {
        auto *Copy = declareGlobal(M, "resource.layout", Symbol->getValueType());
        Tracked->replaceOperandWith(RecordSymbol, ConstantAsMetadata::get(Copy));
        TakesLayouts = true;
      }
      if (isa_and_nonnull<MDString>(Named->getOperand(RecordName)))
        Tracked->replaceOperandWith(RecordName, Named->getOperand(RecordName));
    }
  if (TakesLayouts)
    M.getOrInsertNamedMetadata("dx.typeAnnotations")->addOperand(Layouts);
}

} // namespace

bool print_bitcode(const char *data, size_t length, const char *reflection, size_t reflection_length,
                   Writer write, void *user) {
  // The upgrade of debug info runs the verifier, and aborts on any error.
  static const bool IsUpgradeOff = [] {
    cl::Option *Option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info");
    return Option && !Option->addOccurrence(0, Option->ArgStr, "true");
  }();
  (void)IsUpgradeOff;
  LLVMContext Context;
  Context.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  Module Types("", Context);
  Expected<std::unique_ptr<Module>> M = parse({data, length}, Types);
  std::string Text = M ? "" : toString(M.takeError());
  bool IsRead = Text.empty();
  if (IsRead) {
    for (GlobalVariable &Global : make_early_inc_range(Types.globals())) {
      Global.removeFromParent();
      (*M)->insertGlobalVariable(&Global);
    }
    // The shader is of use without its names, so a reflection part that cannot be read is no error.
    if (auto Reflection = reflection_length
                              ? expectedToOptional(parse({reflection, reflection_length}, Types))
                              : std::nullopt)
      restoreNames(**M, **Reflection, Types);
    raw_string_ostream Out(Text);
    (*M)->print(Out, nullptr);
  }
  write(user, Text.data(), Text.size());
  return IsRead;
}
