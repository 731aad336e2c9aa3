target triple = "amdgcn-amd-amdhsa"

define float @rotate(float %angle, ptr %cosine) {
  %sine = call float @_Z6sincosfPf(float %angle, ptr %cosine)
  ret float %sine
}

declare float @_Z6sincosfPf(float, ptr)
