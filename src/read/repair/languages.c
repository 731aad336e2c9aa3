// Names the language of source code that was pasted in place of IR.
#include "read/repair/steps.h"

static bool mentions_any(Str text, const char *marks) {
  for (Str rest = str_from(marks); rest.length;) {
    Str mark = str_split(&rest, '|');
    // A mark that starts a line may also start the text.
    bool starts_text = *mark.data == '\n' && text.length >= mark.length &&
                       !memcmp(text.data, mark.data + 1, mark.length - 1);
    if (starts_text || memmem(text.data, text.length, mark.data, mark.length))
      return true;
  }
  return false;
}

const char *guess_language(Str text, const char **command) {
  static const struct {
    const char *name, *marks, *command;
  } languages[] = {
      {"HLSL", "numthreads|SV_|RWBuffer|RWStructuredBuffer|cbuffer |Texture2D|: register(",
       "Make IR from it with `dxc -T cs_6_6 -E main -Fc out.ll in.hlsl`."},
      {"CUDA", "__global__|__device__|threadIdx.",
       "Make IR from it with `clang++ -x cuda --cuda-device-only -S -emit-llvm -O1 in.cu`."},
      {"Zig", "export fn |@import(|@sqrt(",
       "Make IR from it with `zig build-obj -O ReleaseFast -femit-llvm-ir in.zig`."},
      {"Python", "\ndef |import numpy|import math|import jax|from numba|@njit|@jit|):\n    ",
       "Compile it with Numba, and print `f.inspect_llvm(f.signatures[0])`."},
      {"Julia", "\nfunction |\nend\n|::Float|::Int|::Vector|@inbounds|@fastmath|@code_llvm|julia> ",
       "Make IR from it with `@code_llvm f(1.0)`."},
      {"Rust", "pub fn |\nfn |let mut |-> f32|-> f64|#[no_mangle]|fn main(|: f32|: f64",
       "Make IR from it with `rustc -O --crate-type=lib --emit=llvm-ir in.rs`."},
      {"assembly",
       "\t.text|.globl|.section|%rax|%xmm|xmm0|%rsp|rbp|eax,|x29,|s_waitcnt|\tret\n|.intel_syntax| s0, ",
       "Assembly cannot be turned back into IR. Compile its source with `clang -S -emit-llvm -O1`."},
      {"C++", "std::|template <|template<|namespace |<iostream>|<vector>|<cmath>|class |constexpr ",
       "Make IR from it with `clang++ -S -emit-llvm -O1 in.cpp`."},
      {"C", "#include|return |int main(|for (|;\n}|; }",
       "Make IR from it with `clang -S -emit-llvm -O1 in.c`."},
  };
  for (size_t i = 0; i < COUNT_OF(languages); i++)
    if (mentions_any(text, languages[i].marks)) {
      *command = languages[i].command;
      return languages[i].name;
    }
  return NULL;
}
