// Describes the first GPU as a line of JSON, or fails if there is none.
#include "check.cuh"

int main() {
  cudaDeviceProp Gpu;
  CHECK(cudaGetDeviceProperties(&Gpu, 0));
  std::printf("{\"name\": \"%s\", \"arch\": \"sm_%d%d\", \"sms\": %d, \"l2_bytes\": %d}\n", Gpu.name,
              Gpu.major, Gpu.minor, Gpu.multiProcessorCount, Gpu.l2CacheSize);
}
