# The part of musl's libm that src/ir/evaluate.c calls, under the names in src/support/musl_names.h.
set(musl_files
    sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt
    hypot erf tgamma __sin __cos __tan __rem_pio2 __rem_pio2_large __expo2 exp_data log_data log2_data pow_data
    __math_xflow __math_uflow __math_oflow __math_divzero __math_invalid)
list(TRANSFORM musl_files REPLACE "(.+)" "${IRLENS_MUSL}/src/math/\\1.c")

add_library(musl_math OBJECT ${musl_files})
target_include_directories(musl_math PRIVATE src)
target_compile_options(musl_math PRIVATE -w -fno-sanitize=all "SHELL:-include ${PROJECT_SOURCE_DIR}/src/support/musl_names.h"
                       "SHELL:-iquote ${IRLENS_MUSL}/src/internal" "SHELL:-iquote ${IRLENS_MUSL}/arch/generic")
