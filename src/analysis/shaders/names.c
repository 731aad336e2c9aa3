// The names of flags, profiles and DXIL operations.
#include "analysis/shaders/analysis.h"

const FlagInfo shader_flags[] = {
#define FLAG(bit, name, ...) [bit] = {#name, __VA_ARGS__},
#include "analysis/shaders/flags.def"
#undef FLAG
};

uint64_t shader_feature_bits(uint64_t mask) {
  enum { NATIVE_LOW_PRECISION_FEATURE = 18 };
  uint64_t features = 0;
  for (ShaderFlag flag = 0; flag < SF_COUNT; flag++) {
    bool is_native = flag == SF_LowPrecisionPresent && (mask & flag_bit(SF_NativeLowPrecisionMode));
    if ((mask & flag_bit(flag)) && shader_flags[flag].feature_bit >= 0)
      features |= UINT64_C(1) << (is_native ? NATIVE_LOW_PRECISION_FEATURE : shader_flags[flag].feature_bit);
  }
  return features;
}

Str shader_flag_names(Arena *arena, uint64_t mask) {
  Text text = {.arena = arena};
  for (unsigned bit = 0; bit < 64; bit++)
    if (mask >> bit & 1)
      text_join(&text, ", ",
                bit < SF_COUNT ? str_from(shader_flags[bit].name) : str_format(arena, "bit %u", bit));
  return text_str(&text);
}

static Str word_at(const char *words, uint32_t index) {
  Str rest = str_from(words), word = {0};
  for (uint32_t i = 0; i <= index; i++) {
    if (!rest.length)
      return (Str){0};
    word = str_split(&rest, ' ');
  }
  return str_is(word, "-") ? (Str){0} : word;
}

Stage stage_named(Str name) {
  static const char *const spellings[] = {"ps vs gs hs ds cs lib - - - - - - ms as",
                                          "pixel vertex geometry hull domain compute library raygeneration "
                                          "intersection anyhit closesthit miss callable "
                                          "mesh amplification node"};
  for (uint32_t stage = 0; stage < 16 && name.length; stage++)
    if (str_equal(name, word_at(spellings[0], stage)) || str_equal(name, word_at(spellings[1], stage)))
      return (Stage)stage;
  return STAGE_UNKNOWN;
}

bool consume_version(Str *text, const char *separator, uint32_t *version) {
  uint32_t major, minor;
  if (!str_consume_number(text, &major) || !str_consume(text, separator) ||
      !str_consume_number(text, &minor) || major > 99 || minor > 99)
    return false;
  *version = 100 * major + minor;
  return true;
}

bool shader_parse_profile(Str text, ShaderProfile *profile) {
  profile->stage = stage_named(str_split(&text, '_'));
  return profile->stage != STAGE_UNKNOWN && consume_version(&text, "_", &profile->model) && !text.length &&
         profile->model / 100 == 6;
}

// Ten to a row, from opcode 0. A dash is a reserved number.
static const char *const dx_operations[] = {
    "TempRegLoad TempRegStore MinPrecXRegLoad MinPrecXRegStore LoadInput StoreOutput FAbs Saturate IsNaN "
    "IsInf",
    "IsFinite IsNormal Cos Sin Tan Acos Asin Atan Hcos Hsin",
    "Htan Exp Frc Log Sqrt Rsqrt Round_ne Round_ni Round_pi Round_z",
    "Bfrev Countbits FirstbitLo FirstbitHi FirstbitSHi FMax FMin IMax IMin UMax",
    "UMin IMul UMul UDiv UAddc USubb FMad Fma IMad UMad",
    "Msad Ibfe Ubfe Bfi Dot2 Dot3 Dot4 CreateHandle CBufferLoad CBufferLoadLegacy",
    "Sample SampleBias SampleLevel SampleGrad SampleCmp SampleCmpLevelZero TextureLoad TextureStore "
    "BufferLoad BufferStore",
    "BufferUpdateCounter CheckAccessFullyMapped GetDimensions TextureGather TextureGatherCmp "
    "Texture2DMSGetSamplePosition "
    "RenderTargetGetSamplePosition RenderTargetGetSampleCount AtomicBinOp AtomicCompareExchange",
    "Barrier CalculateLOD Discard DerivCoarseX DerivCoarseY DerivFineX DerivFineY EvalSnapped "
    "EvalSampleIndex EvalCentroid",
    "SampleIndex Coverage InnerCoverage ThreadId GroupId ThreadIdInGroup FlattenedThreadIdInGroup EmitStream "
    "CutStream EmitThenCutStream",
    "GSInstanceID MakeDouble SplitDouble LoadOutputControlPoint LoadPatchConstant DomainLocation "
    "StorePatchConstant "
    "OutputControlPointID PrimitiveID CycleCounterLegacy",
    "WaveIsFirstLane WaveGetLaneIndex WaveGetLaneCount WaveAnyTrue WaveAllTrue WaveActiveAllEqual "
    "WaveActiveBallot "
    "WaveReadLaneAt WaveReadLaneFirst WaveActiveOp",
    "WaveActiveBit WavePrefixOp QuadReadLaneAt QuadOp BitcastI16toF16 BitcastF16toI16 BitcastI32toF32 "
    "BitcastF32toI32 "
    "BitcastI64toF64 BitcastF64toI64",
    "LegacyF32ToF16 LegacyF16ToF32 LegacyDoubleToFloat LegacyDoubleToSInt32 LegacyDoubleToUInt32 "
    "WaveAllBitCount "
    "WavePrefixBitCount AttributeAtVertex ViewID RawBufferLoad",
    "RawBufferStore InstanceID InstanceIndex HitKind RayFlags DispatchRaysIndex DispatchRaysDimensions "
    "WorldRayOrigin "
    "WorldRayDirection ObjectRayOrigin",
    "ObjectRayDirection ObjectToWorld WorldToObject RayTMin RayTCurrent IgnoreHit AcceptHitAndEndSearch "
    "TraceRay ReportHit CallShader",
    "CreateHandleForLib PrimitiveIndex Dot2AddHalf Dot4AddI8Packed Dot4AddU8Packed WaveMatch "
    "WaveMultiPrefixOp "
    "WaveMultiPrefixBitCount SetMeshOutputCounts EmitIndices",
    "GetMeshPayload StoreVertexOutput StorePrimitiveOutput DispatchMesh WriteSamplerFeedback "
    "WriteSamplerFeedbackBias "
    "WriteSamplerFeedbackLevel WriteSamplerFeedbackGrad AllocateRayQuery RayQuery_TraceRayInline",
    "RayQuery_Proceed RayQuery_Abort RayQuery_CommitNonOpaqueTriangleHit "
    "RayQuery_CommitProceduralPrimitiveHit "
    "RayQuery_CommittedStatus RayQuery_CandidateType RayQuery_CandidateObjectToWorld3x4 "
    "RayQuery_CandidateWorldToObject3x4 "
    "RayQuery_CommittedObjectToWorld3x4 RayQuery_CommittedWorldToObject3x4",
    "RayQuery_CandidateProceduralPrimitiveNonOpaque RayQuery_CandidateTriangleFrontFace "
    "RayQuery_CommittedTriangleFrontFace "
    "RayQuery_CandidateTriangleBarycentrics RayQuery_CommittedTriangleBarycentrics RayQuery_RayFlags "
    "RayQuery_WorldRayOrigin "
    "RayQuery_WorldRayDirection RayQuery_RayTMin RayQuery_CandidateTriangleRayT",
    "RayQuery_CommittedRayT RayQuery_CandidateInstanceIndex RayQuery_CandidateInstanceID "
    "RayQuery_CandidateGeometryIndex "
    "RayQuery_CandidatePrimitiveIndex RayQuery_CandidateObjectRayOrigin RayQuery_CandidateObjectRayDirection "
    "RayQuery_CommittedInstanceIndex RayQuery_CommittedInstanceID RayQuery_CommittedGeometryIndex",
    "RayQuery_CommittedPrimitiveIndex RayQuery_CommittedObjectRayOrigin RayQuery_CommittedObjectRayDirection "
    "GeometryIndex "
    "RayQuery_CandidateInstanceContributionToHitGroupIndex "
    "RayQuery_CommittedInstanceContributionToHitGroupIndex "
    "AnnotateHandle CreateHandleFromBinding CreateHandleFromHeap Unpack4x8",
    "Pack4x8 IsHelperLane QuadVote TextureGatherRaw SampleCmpLevel TextureStoreSample - - - -",
    "- - - - - - - - AllocateNodeOutputRecords GetNodeRecordPtr",
    "IncrementOutputCount OutputComplete GetInputRecordCount FinishedCrossGroupSharing BarrierByMemoryType "
    "BarrierByMemoryHandle BarrierByNodeRecordHandle CreateNodeOutputHandle IndexNodeHandle "
    "AnnotateNodeHandle",
    "CreateNodeInputRecordHandle AnnotateNodeRecordHandle NodeOutputIsValid GetRemainingRecursionLevels "
    "SampleCmpGrad "
    "SampleCmpBias StartVertexLocation StartInstanceLocation AllocateRayQuery2 -",
    "- - HitObject_TraceRay HitObject_FromRayQuery HitObject_FromRayQueryWithAttrs HitObject_MakeMiss "
    "HitObject_MakeNop "
    "HitObject_Invoke MaybeReorderThread HitObject_IsMiss",
    "HitObject_IsHit HitObject_IsNop HitObject_RayFlags HitObject_RayTMin HitObject_RayTCurrent "
    "HitObject_WorldRayOrigin "
    "HitObject_WorldRayDirection HitObject_ObjectRayOrigin HitObject_ObjectRayDirection "
    "HitObject_ObjectToWorld3x4",
    "HitObject_WorldToObject3x4 HitObject_GeometryIndex HitObject_InstanceIndex HitObject_InstanceID "
    "HitObject_PrimitiveIndex "
    "HitObject_HitKind HitObject_ShaderTableIndex HitObject_SetShaderTableIndex "
    "HitObject_LoadLocalRootTableConstant HitObject_Attributes",
    "-",
    "- - - RawBufferVectorLoad RawBufferVectorStore - - - - VectorReduceAnd",
    "VectorReduceOr FDot",
};

static const char experimental_operations[] =
    "ExperimentalNop GetGroupWaveIndex GetGroupWaveCount ClusterID RayQuery_CandidateClusterID "
    "RayQuery_CommittedClusterID "
    "HitObject_ClusterID TriangleObjectPosition RayQuery_CandidateTriangleObjectPosition "
    "RayQuery_CommittedTriangleObjectPosition HitObject_TriangleObjectPosition "
    "LinAlgMatrixMultiplyAccumulate "
    "LinAlgFillMatrix LinAlgCopyConvertMatrix LinAlgMatrixLoadFromDescriptor LinAlgMatrixLoadFromMemory "
    "LinAlgMatrixLength "
    "LinAlgMatrixGetCoordinate LinAlgMatrixGetElement LinAlgMatrixSetElement LinAlgMatrixStoreToDescriptor "
    "LinAlgMatrixStoreToMemory LinAlgMatrixQueryAccumulatorLayout LinAlgMatrixMultiply "
    "LinAlgMatrixAccumulate "
    "LinAlgMatVecMul LinAlgMatVecMulAdd LinAlgMatrixAccumulateToDescriptor LinAlgMatrixAccumulateToMemory "
    "LinAlgMatrixOuterProduct LinAlgConvert LinAlgVectorAccumulateToDescriptor";

Str dx_operation_name(uint32_t opcode) {
  if (opcode >= DX_EXPERIMENTAL)
    return word_at(experimental_operations, opcode - DX_EXPERIMENTAL);
  return opcode / 10 < COUNT_OF(dx_operations) ? word_at(dx_operations[opcode / 10], opcode % 10) : (Str){0};
}
