// Keeps the clean-up from merging, hoisting or dropping the access before it.
#define FENCE asm volatile("" ::: "memory")

__constant__ float coefficients[64];
__device__ float device_table[64];
__constant__ const int constant_offsets[8] = {0, 1, -3, 21, 4, 4, 9, 2};
__device__ const int device_offsets[8] = {7, 6, 5, -1, 0, 16, 3, 3};
extern __align__(32) __shared__ float dynamic_tile[];

struct Particle {
  float x, y, z, mass;
  int id;
};

struct Filter {
  float weights[4];
};

struct Blend {
  float weight;
  __device__ float operator()(float sum, float item) const {
    return sum * weight + item;
  }
};

struct View {
  const float *data;
  int pitch;
};

__device__ View view(const float *data, int pitch) { return {data, pitch}; }

__device__ int flatten(int row, int column, int pitch) {
  return row * pitch + column;
}

__device__ float element(View matrix, int row, int column) {
  return matrix.data[flatten(row, column, matrix.pitch)];
}

__device__ __noinline__ float strided_sum(const float *data, int count,
                                          int stride, float sum) {
  for (int i = 0; i < count; ++i) {
    sum += data[i * stride];
    FENCE;
  }
  return sum;
}

template <int Count, class Combine>
__device__ float fold(const float *data, float sum, Combine combine) {
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    sum = combine(sum, data[i]);
    FENCE;
  }
  return sum;
}
