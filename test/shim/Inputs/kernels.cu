#define I (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void saxpy(int n, float a, const float *x, float *y) {
  if (I < n) y[I] += a * x[I];
}

struct Problem {
  int step;
  float *data;
  int n, rounds;
};
static __global__ void iterate(char unused, Problem p) {
  if (I >= p.n) return;
  float v = p.data[I] + p.step;
  for (int k = 0; k < p.rounds; ++k) v = v * v + 1.0f;
  p.data[I] = v;
}

namespace {
__global__ void strided(float *y, const float *bias) { y[I * 8] = bias ? bias[I] : 0; }
} // namespace

extern "C" __global__ void f(float *y, int n) {
  if (I < n) y[I] *= 2;
}

void run(float *x) {
  iterate<<<1, 1>>>(0, {});
  strided<<<1, 1>>>(x, x);
}
