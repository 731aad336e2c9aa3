# The part of musl's libm that the evaluators call. Native and wasm compile the same sources, because the hosts'
# own libms differ in the last bit. Each function gets the prefix irlens_, which keeps it apart from the host's.
set(musl_functions sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2
                   log10 log1p pow cbrt hypot erf erfc tgamma lgamma_r)
set(musl_helpers __sin __cos __tan __rem_pio2 __rem_pio2_large __expo2 __exp_data __log_data __log2_data __pow_log_data
                 __math_xflow __math_uflow __math_oflow __math_divzero __math_invalid)

# Most are in a file of their own name.
set(musl_files ${musl_functions} ${musl_helpers} exp_data log_data log2_data pow_data)
list(FILTER musl_files EXCLUDE REGEX "^erfc$|^__.*_data$")
list(TRANSFORM musl_files REPLACE "(.+)" "${IRLENS_MUSL}/src/math/\\1.c")

set(declarations "#pragma once\n#include <math.h>\n")
set(renames "#include \"musl.h\"\n#define hidden\n#define weak_alias(old, new) extern int irlens_unused\n")
foreach(name IN LISTS musl_functions)
  string(APPEND declarations "__typeof__(${name}) irlens_${name};\n")
endforeach()
# glibc declares the last three with other types.
foreach(name IN LISTS musl_functions musl_helpers ITEMS __sinl __cosl __tanl)
  string(APPEND renames "#define ${name} irlens_${name}\n")
endforeach()
string(APPEND renames "#define __lgamma_r irlens_lgamma_r\n")
file(CONFIGURE OUTPUT generated/musl.h CONTENT "${declarations}")
file(CONFIGURE OUTPUT generated/musl_names.h CONTENT "${renames}")

add_library(musl_math OBJECT ${musl_files})
target_compile_options(musl_math PRIVATE -w -fno-sanitize=all "SHELL:-include ${PROJECT_BINARY_DIR}/generated/musl_names.h"
                       "SHELL:-iquote ${IRLENS_MUSL}/src/internal" "SHELL:-iquote ${IRLENS_MUSL}/arch/generic")
