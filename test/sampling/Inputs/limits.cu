// Programs that a sample alone would get wrong. The argument chooses one.
#include <string>
#include <vector>

template <typename T> T *upload(const std::vector<T> &values) {
  T *to;
  cudaMalloc(&to, values.size() * sizeof(T));
  cudaMemcpy(to, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return to;
}

__global__ void repeat(const int *trips, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = x[i];
  for (int k = 0; k < trips[i]; k++) sum += 1;
  x[i] = sum;
}

__global__ void advance(int *state, float *x) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  x[i] += 1;
  if (i == 0) state[0] = ++state[1] < 200;
}

__global__ void claim(const int *count, int *owner, float *x) {
  for (int k = 0; k < count[0]; k++)
    if (owner[k] == 0 && atomicCAS(owner + k, 0, 1) == 0) x[k] += 1;
}

__constant__ int secret[4];
__global__ void lookUp(float *x) {
  for (int k = 0; k < secret[threadIdx.x % 4] % 10; k++) x[threadIdx.x] += 1;
}

#ifndef BLOCK
#define BLOCK 32, 8
#endif
__constant__ int offsets[3];
__global__ void pull(float *out, const float *in, int side) {
  int i = (blockIdx.y * blockDim.y + threadIdx.y) * side + blockIdx.x * blockDim.x + threadIdx.x;
  for (int l = 0; l < 3; l++)
    if (int p = i - offsets[l]; p >= 0 && p < side * side) out[l * side * side + i] = 2 * in[p];
}

int main(int, char **words) {
  std::string which = words[1];
  float *x = upload(std::vector<float>(1 << 16));
  if (which == "loop") {
    int *state = upload<int>({1, 0});
    for (int more = 1; more; cudaMemcpy(&more, state, 4, cudaMemcpyDeviceToHost)) advance<<<256, 256>>>(state, x);
  } else if (which == "burst") {
    for (int call = 0; call < 100; call++) repeat<<<1, 32>>>(upload(std::vector(32, call == 42 ? 1000 : 1)), x);
  } else if (which == "alone" || which == "crowd") {
    claim<<<which == "alone" ? 1 : 65536, 1>>>(upload<int>({5000}), upload(std::vector<int>(5000)), x);
  } else if (which == "pull") {
    int values[3] = {-1, 0, 1}, side = 256;
    cudaMemcpyToSymbol(offsets, values, sizeof(values));
    dim3 block(BLOCK);
    pull<<<dim3(side / block.x, side / block.y), block>>>(upload(std::vector<float>(3 << 16)), x, side);
  } else if (which == "table") {
    int values[4] = {91827363, 91827363, 91827363, 91827363};
    cudaMemcpyToSymbol(secret, values, sizeof(values));
    lookUp<<<1, 32>>>(x);
  }
}
