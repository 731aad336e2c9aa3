#include "read/llvm/formats.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/AsmParser/LLLexer.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/SourceMgr.h>

#include <cstdio>

using namespace llvm;

namespace {

bool deliver(bool Succeeded, StringRef Text, Writer Callback, void *User) {
  Callback(User, Text.data(), Text.size());
  return Succeeded;
}

const fltSemantics &semanticsOf(StringRef Type) {
  return *StringSwitch<const fltSemantics *>(Type)
              .Case("half", &APFloat::IEEEhalf())
              .Case("bfloat", &APFloat::BFloat())
              .Case("float", &APFloat::IEEEsingle())
              .Case("x86_fp80", &APFloat::x87DoubleExtended())
              .Case("fp128", &APFloat::IEEEquad())
              .Case("ppc_fp128", &APFloat::PPCDoubleDouble())
              .Default(&APFloat::IEEEdouble());
}

std::optional<APFloat> readLiteral(const fltSemantics &Semantics, StringRef Text) {
  unsigned Width = APFloat::getSizeInBits(Semantics);
  APInt Bits;
  if (Text.consume_front("f0x")) {
    if (Text.getAsInteger(16, Bits) || Bits.getActiveBits() > Width)
      return std::nullopt;
    return APFloat(Semantics, Bits.zextOrTrunc(Width));
  }
  bool IsNegative = Text.consume_front("-");
  Text.consume_front("+");
  Text.consume_front("q");
  APFloat Value(Semantics);
  if (errorToBool(Value.convertFromString(Text, APFloat::rmNearestTiesToEven).takeError()))
    return std::nullopt;
  return IsNegative ? -Value : Value;
}

// LLVM 22 reads a decimal as a double, which must then fit the type exactly.
bool isValidDecimal(const fltSemantics &Semantics, StringRef Text) {
  std::optional<APFloat> Value = readLiteral(APFloat::IEEEdouble(), Text);
  if (!Value || !Text.contains('.') || Text.find_first_not_of("0123456789.eE+-") != StringRef::npos ||
      APFloat::getSizeInBits(Semantics) > 64)
    return false;
  bool LosesInfo = false;
  Value->convert(Semantics, APFloat::rmNearestTiesToEven, &LosesInfo);
  return !LosesInfo;
}

} // namespace

bool llvm_knows_word(const char *word, size_t length) {
  // Most words are attributes, which spares making a context.
  StringRef Word(word, length);
  if (Attribute::isExistingAttribute(Word))
    return true;
  std::string Text = Word.str();
  LLVMContext Context;
  SourceMgr Sources;
  Sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(Text), SMLoc());
  SMDiagnostic Problem;
  LLLexer Lexer(Text, Sources, Problem, Context);
  return Lexer.Lex() != lltok::Error && Lexer.Lex() == lltok::Eof;
}

const char *llvm_attribute_near(const char *word, size_t length) {
  static constexpr StringLiteral Names[] = {
#define GET_ATTR_NAMES
#define ATTRIBUTE_ENUM(Kind, Name) #Name,
#include <llvm/IR/Attributes.inc>
  };
  constexpr unsigned MostSlips = 2;
  const char *Nearest = nullptr;
  unsigned Least = MostSlips + 1;
  for (StringRef Name : Names)
    if (unsigned Slips = Name.edit_distance({word, length}, true, MostSlips); Slips < Least) {
      Least = Slips;
      Nearest = Name.data();
    }
  return Nearest;
}

bool respell_float_literal(const char *type, size_t type_length, const char *literal, size_t length,
                           char spelled[FLOAT_LITERAL_SIZE]) {
  const fltSemantics &Semantics = semanticsOf({type, type_length});
  std::optional<APFloat> Value = readLiteral(Semantics, {literal, length});
  if (!Value || isValidDecimal(Semantics, {literal, length}))
    return false;
  // Printing the constant gives the right form for every type.
  LLVMContext Context;
  std::string Text;
  raw_string_ostream Out(Text);
  ConstantFP::get(Context, *Value)->printAsOperand(Out, /*PrintType=*/false);
  return std::snprintf(spelled, FLOAT_LITERAL_SIZE, "%s", Text.c_str()) < FLOAT_LITERAL_SIZE;
}

bool convert_utf16(const char *data, size_t length, Writer write, void *user) {
  std::string Text;
  bool Succeeded = convertUTF16ToUTF8String(ArrayRef(data, length), Text);
  return deliver(Succeeded, Succeeded ? StringRef(Text) : "it is not valid UTF-16", write, user);
}
