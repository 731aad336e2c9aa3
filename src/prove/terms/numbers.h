// IEEE 754's operations on terms. A number is a value's bits, but where it is a NaN it may be any NaN. Each
// operation works out its sign apart from its size, so that negating an operand leaves the costly part
// shared.
#pragma once

#include "prove/terms/term.h"

static inline uint64_t infinite_size(const FpFormat *format) { return format_encode(format, INFINITY); }
static inline uint64_t quiet_nan_size(const FpFormat *format) { return format_bits(format, NAN); }
static inline FormatKind kind_of(const FpFormat *format) { return (FormatKind)(format - fp_formats); }

// These take a number or a size.
static inline Term size_of(Terms *terms, const FpFormat *format, Term x) {
  return term_extract(terms, x, 0, format->bits - 1);
}
static inline Term size_term(Terms *terms, const FpFormat *format, double size) {
  return term_constant(terms, format->bits - 1, format_bits(format, size));
}
static inline Term is_nan(Terms *terms, const FpFormat *format, Term x) {
  Term infinity = size_term(terms, format, INFINITY);
  return term_below(terms, infinity, size_of(terms, format, x));
}
static inline Term is_infinite(Terms *terms, const FpFormat *format, Term x) {
  return term_equals(terms, size_of(terms, format, x), infinite_size(format));
}
static inline Term is_finite(Terms *terms, const FpFormat *format, Term x) {
  Term infinity = size_term(terms, format, INFINITY);
  return term_below(terms, size_of(terms, format, x), infinity);
}
static inline Term is_zero(Terms *terms, const FpFormat *format, Term x) {
  return term_equals(terms, size_of(terms, format, x), 0);
}
static inline Term is_sized(Terms *terms, const FpFormat *format, Term x) {
  Term finite = is_finite(terms, format, x);
  return term_unless(terms, finite, is_zero(terms, format, x));
}
static inline Term with_sign_of(Terms *terms, const FpFormat *format, Term sign, Term x) {
  return term_concat(terms, sign, size_of(terms, format, x));
}
static inline Term negated(Terms *terms, const FpFormat *format, Term x) {
  return with_sign_of(terms, format, term_not(terms, term_sign(terms, x)), x);
}

// Only true bits tell a signalling NaN from a quiet one.
Term has_class(Terms *terms, const FpFormat *format, Term bits, unsigned classes);
Term number_compare(Terms *terms, const FpFormat *format, unsigned predicate, Term x, Term y);
// With -0 below +0. Neither may be NaN.
Term number_precedes(Terms *terms, const FpFormat *format, Term x, Term y);

Term number_sum(Terms *terms, const FpFormat *format, Term x, Term y);
Term number_product(Terms *terms, const FpFormat *format, Term x, Term y);
Term number_quotient(Terms *terms, const FpFormat *format, Term x, Term y);
Term number_remainder(Terms *terms, const FpFormat *format, Term x, Term y);
Term number_root(Terms *terms, const FpFormat *format, Term x);
Term number_fused(Terms *terms, const FpFormat *format, Term x, Term y, Term z);
Term number_scaled(Terms *terms, const FpFormat *format, Term x, Term exponent);
Term number_converted(Terms *terms, const FpFormat *to, const FpFormat *from, Term x);
Term number_from_integer(Terms *terms, const FpFormat *format, Term integer, bool is_signed);
Term number_rounded(Terms *terms, const FpFormat *format, Term x, Rounding rounding); // to a whole number
// Towards zero.
Term number_to_integer(Terms *terms, const FpFormat *format, Term x, uint32_t width, bool is_signed,
                       Term *fits);
// What frexp gives for a sized number, in 16 bits.
Term number_exponent(Terms *terms, const FpFormat *format, Term x);

// lemmas.c
// Whether a costly FP term's operands are such that its lemmas leave its value open.
Term has_regular_operands(Terms *terms, Term costly);
// What holds of a costly term, without saying how it is computed.
Term lemmas_of(Terms *terms, Term costly);
