// RUN: %expect %s --builtin-headers

// The host works out x and y from the divisor z, in a loop that is not followed.
__device__ unsigned quotient(unsigned n, uint3 by) { return (__umulhi(n, by.x) + n) >> by.y; }
#define I (blockIdx.x * blockDim.x + threadIdx.x)

// With the divisor alone, it divides by that.
// COUNTS rows: unique_read == 4 * 1000 + 4 * threads / 1000; accuracy[2] == "A"
// roofline: assume grid=1000 block=256 width.z=1000
__global__ void rows(float *y, const float *ofRow, const float *ofColumn, uint3 width) {
  unsigned row = quotient(I, width);
  y[I] = ofRow[row] * ofColumn[I - row * width.z];
}

// A guessed divisor gets the numbers that go with it, so that no column lies past it.
// COUNTS guessed: unique_read == 4 * min(threads, args["width.z"]); 2 ** args["width.y"] == args["width.z"]; accuracy[2] == "A"
// roofline: assume grid=1024 block=256
__global__ void guessed(float *y, const float *ofColumn, uint3 width) {
  y[I] = ofColumn[I - quotient(I, width) * width.z];
}

// What is given stays: these divide by 4.
// COUNTS given: unique_read == threads; accuracy == "EEE"
// roofline: assume grid=1024 block=256 by.x=1 by.y=2 by.z=1000
__global__ void given(float *y, const float *x, uint3 by) { y[I] = x[quotient(I, by)]; }
