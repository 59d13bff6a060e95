// RUN: %expect %s --builtin-headers
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// As in nvcc's machine code: two FMAs repeat the product, a stored sign takes an addition, and
// a sine and a cosine share their reduction.
// COUNTS shared_product: fp32 == 3 * threads; machine['fp32'] == 4 * threads
// COUNTS kept_product: machine['fp32'] == 3 * threads
// COUNTS negates: fp64 == 0; machine['fp64'] == threads
// COUNTS rotates: machine['fp32'] == 24 * threads
// roofline: assume grid=100 block=256
__global__ void shared_product(float4 *y) { float4 v = y[I]; float p = v.x * v.y; y[I] = {p + v.z, p + v.w, 0, 0}; }
// roofline: assume grid=100 block=256
__global__ void kept_product(float4 *y) { float4 v = y[I]; float p = v.x * v.y; y[I] = {p + v.z, p + v.w, p, 0}; }
// roofline: assume grid=100 block=256
__global__ void negates(double *y) { y[I] = -y[I]; }
// roofline: assume grid=100 block=256
__global__ void rotates(float2 *y, const float *x) { float a = x[I]; y[I] = {sinf(a), cosf(a)}; }
