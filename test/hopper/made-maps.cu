// RUN: %expect %s --gpu H100 -- --cuda-gpu-arch=sm_90a

#define REPLACE(field, bits, operands, ...) \
  asm volatile("tensormap.replace.tile." field ".shared::cta.b1024." bits " [%0], " operands ";" ::"l"(staged), ##__VA_ARGS__)

// Boxes of 32 by 16 floats.
__device__ __forceinline__ void make(char *map, const float *data, int width, int height, long pitch) {
  __shared__ __align__(128) char staged[128];
  REPLACE("global_address", "b64", "%1", "l"(data));
  REPLACE("rank", "b32", "1");
  REPLACE("elemtype", "b32", "7");
  REPLACE("box_dim", "b32", "0, 32");
  REPLACE("box_dim", "b32", "1, 16");
  REPLACE("global_dim", "b32", "0, %1", "r"(width));
  REPLACE("global_dim", "b32", "1, %1", "r"(height));
  REPLACE("global_stride", "b64", "0, %1", "l"(pitch));
  REPLACE("element_stride", "b32", "0, 1");
  REPLACE("element_stride", "b32", "1, 1");
  asm volatile("tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;" ::"l"(map), "l"(staged));
}

__device__ __forceinline__ void store(char *map, int x, int y) {
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map), "r"(x), "r"(y), "r"(0));
}

#define OWN (maps + 128 * (blockIdx.y * gridDim.x + blockIdx.x))

// The last boxes reach past both edges.
// COUNTS whole: write == unique_write == 4 * w * h
// roofline: assume grid=4,7 block=32 w=100 h=100
__global__ void whole(char *maps, float *out, int w, int h) {
  make(OWN, out, w, h, 4l * w);
  store(OWN, 32 * blockIdx.x, 16 * blockIdx.y);
}

// Each row of blocks has a tensor of its own, of 10 rows.
// COUNTS batched: write == unique_write == 4 * w * 10 * gy
// roofline: assume grid=4,7 block=32 w=100
__global__ void batched(char *maps, float *out, int w) {
  make(OWN, out + blockIdx.y * 16 * w, w, 10, 4l * w);
  store(OWN, 32 * blockIdx.x, 0);
}

// COUNTS ragged: write == 4 * 32 * 16 * gx * gy; accuracy[1] == "A"
// roofline: assume grid=4,7 block=32 w=128
__global__ void ragged(char *maps, float *out, const int *heights, int w) {
  make(OWN, out, w, heights[blockIdx.y], 4l * w);
  store(OWN, 32 * blockIdx.x, 16 * blockIdx.y);
}

// COUNTS sometimes: accuracy[1] == "A"
// roofline: assume grid=4,7 block=32 w=100 h=100
__global__ void sometimes(char *maps, float *out, int w, int h) {
  char *map = OWN;
  if (blockIdx.x == 0) make(map, out, w, h, 4l * w);
  store(map, 32 * blockIdx.x, 16 * blockIdx.y);
}

// COUNTS twice: accuracy[1] == "A"
// roofline: assume grid=4,7 block=32 w=100 h=100
__global__ void twice(char *maps, float *out, int w, int h) {
  make(OWN, out, w, h, 4l * w);
  store(OWN, 32 * blockIdx.x, 16 * blockIdx.y);
  make(OWN, out, w, h / 2, 4l * w);
  store(OWN, 32 * blockIdx.x, 16 * blockIdx.y);
}
