// Launches each example kernel once. The sizes are constants, so that `roofline analyze` reads the
// very launches that ncu counts.
#include "../examples/gemm.cu"
#include "../examples/quiet.cu"
#include "../examples/saxpy.cu"
#include "../examples/transpose.cu"
#include "check.cuh"

int main() {
  constexpr int Floats = 1 << 26, Bodies = 1 << 14, Side = 2048;
  float *A = zeroedFloats(Floats), *B = zeroedFloats(Floats), *C = zeroedFloats(Side * Side);
  run(A, B);
  transpose(B, A);
  linear<<<dim3(Side / Tile, Side / Tile), dim3(Tile, Tile)>>>(A, B, C, Side, Side, Side);
  potential<<<Bodies / 256, 256>>>((const float4 *)A, B, Bodies);
  scale<<<4096, 256>>>(A, 0.5f, Floats);
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
}
