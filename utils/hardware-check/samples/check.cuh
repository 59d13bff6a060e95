#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(Call) checkStatus(Call, #Call)

inline void checkStatus(cudaError_t Status, const char *Call) {
  if (Status == cudaSuccess) return;
  std::fprintf(stderr, "%s: %s\n", Call, cudaGetErrorString(Status));
  std::exit(1);
}

inline float *zeroedFloats(size_t Count) {
  float *Floats = nullptr;
  CHECK(cudaMalloc((void **)&Floats, Count * sizeof(float)));
  CHECK(cudaMemset(Floats, 0, Count * sizeof(float)));
  CHECK(cudaDeviceSynchronize());
  return Floats;
}
