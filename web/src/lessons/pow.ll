target triple = "amdgcn-amd-amdhsa"

define float @powers(float %x) {
  %known = call float @_Z3cosf(float 0.0)
  %square = call float @_Z3powff(float %x, float 2.0)
  %stays = call float @_Z3powff(float %x, float 5.0)
  %fifth = call fast float @_Z3powff(float %x, float 5.0)
  ret float %fifth
}

declare float @_Z3cosf(float)
declare float @_Z3powff(float, float)
