// From FP values to integers and bit patterns, and from bit patterns back.
#pragma once

#include "domain/fp/set.h"
#include "domain/integer/set.h"

FpSet fp_from_bits(const IntSet *bits, const FpFormat *format);
IntSet fp_to_bits(const FpSet *set, const FpFormat *format);
// For fptosi, fptoui, their saturating forms, lrint and frexp's exponent.
IntSet fp_to_integer(Op op, const FpSet *set, const FpFormat *format, uint32_t bits, bool *may_be_poison);
