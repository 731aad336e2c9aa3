// Reading dx.op calls and their handles.
#pragma once

#include "analysis/shaders/analysis.h"

enum {
  DX_FMA = 47,
  DX_CREATE_HANDLE = 57,
  DX_CBUFFER_LOAD_LEGACY = 59,
  DX_SAMPLE,
  DX_SAMPLE_BIAS,
  DX_SAMPLE_LEVEL,
  DX_SAMPLE_GRAD,
  DX_SAMPLE_CMP,
  DX_SAMPLE_CMP_LEVEL_ZERO,
  DX_TEXTURE_LOAD,
  DX_BUFFER_LOAD = 68,
  DX_ATOMIC = 78,
  DX_ATOMIC_EXCHANGE,
  DX_BARRIER,
  DX_HANDLE_FOR_LIB = 160,
  DX_ANNOTATE_HANDLE = 216,
  DX_HANDLE_FROM_BINDING,
  DX_HANDLE_FROM_HEAP,
  DX_BARRIER_BY_TYPE = 244,
  DX_BARRIER_BY_HANDLE,
  DX_BARRIER_BY_RECORD,
  DX_SAMPLE_CMP_GRAD = 254,
  DX_SAMPLE_CMP_BIAS,
};

// Arguments count as in DXIL, where the opcode is number 0. NULL if there is none.
static inline const IrValue *dx_argument(const IrFunction *ir, const IrValue *call, uint32_t number) {
  return call && number - 1 < call->operand_count ? ir_operand(ir, call, number - 1) : NULL;
}

static inline bool is_dx(const IrValue *value, uint32_t opcode) {
  return value && (value->flags & FLAG_DX_OP) && value->index == opcode;
}

static inline bool dx_number(const IrValue *value, uint32_t *number) {
  *number = value && value->op == OP_CONSTANT ? (uint32_t)value->bits : 0;
  return value && value->op == OP_CONSTANT;
}

// handles.c
// Through a phi or a select, DXC follows the first value.
const IrValue *first_source(const IrFunction *ir, const IrValue *value);
// The record of the resource to which a call makes a handle, or NULL.
const Resource *record_for(const ShaderAnalysis *analysis, const IrFunction *ir, const IrValue *creation);
// False unless the handle is an annotateHandle with constant properties.
bool read_annotation(Arena *arena, const IrFunction *ir, const IrValue *handle, Resource *resource);

// subjects.c: as in "u0, RWBuffer<float4> Output"; empty if it is not known.
Str declaration_behind(ShaderAnalysis *analysis, const IrFunction *ir, const IrValue *handle);
