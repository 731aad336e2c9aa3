// Included ahead of musl's math sources. Native and wasm compile the same ones, because the hosts' own libms
// differ in the last bit; the new names keep them apart from the host's.
#pragma once

#include "support/musl.h"

#include <math.h>

#define hidden __attribute__((visibility("hidden")))
#define weak_alias(old, new) extern int irlens_unused

#define sin irlens_sin
#define cos irlens_cos
#define tan irlens_tan
#define asin irlens_asin
#define acos irlens_acos
#define atan irlens_atan
#define atan2 irlens_atan2
#define sinh irlens_sinh
#define cosh irlens_cosh
#define tanh irlens_tanh
#define asinh irlens_asinh
#define acosh irlens_acosh
#define atanh irlens_atanh
#define exp irlens_exp
#define exp2 irlens_exp2
#define exp10 irlens_exp10
#define expm1 irlens_expm1
#define log irlens_log
#define log2 irlens_log2
#define log10 irlens_log10
#define log1p irlens_log1p
#define pow irlens_pow
#define cbrt irlens_cbrt
#define hypot irlens_hypot
#define erf irlens_erf
#define erfc irlens_erfc
#define tgamma irlens_tgamma
#define __sin irlens_musl_sin
#define __cos irlens_musl_cos
#define __tan irlens_musl_tan
#define __rem_pio2 irlens_musl_rem_pio2
#define __rem_pio2_large irlens_musl_rem_pio2_large
#define __expo2 irlens_musl_expo2
#define __exp_data irlens_musl_exp_data
#define __log_data irlens_musl_log_data
#define __log2_data irlens_musl_log2_data
#define __pow_log_data irlens_musl_pow_log_data
#define __math_xflow irlens_musl_math_xflow
#define __math_uflow irlens_musl_math_uflow
#define __math_oflow irlens_musl_math_oflow
#define __math_divzero irlens_musl_math_divzero
#define __math_invalid irlens_musl_math_invalid
#define __sinl irlens_musl_sinl
#define __cosl irlens_musl_cosl
#define __tanl irlens_musl_tanl
