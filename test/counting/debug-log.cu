// ROOFLINE_DEBUG names a file that is told how each count came about.
//
// RUN: rm -rf %t && mkdir %t
// RUN: %analyze %s --gpu H100 --format json > %t/plain.json
//
// The answer is in the cache by now, and is worked out again all the same.
// RUN: env ROOFLINE_DEBUG=%t/log %analyze %s --gpu H100 --format json > %t/logged.json
// RUN: diff %t/plain.json %t/logged.json
// RUN: FileCheck %s < %t/log
//
// RUN: not env ROOFLINE_DEBUG=%t/missing/log %analyze %s --gpu H100 2>&1 | FileCheck --check-prefix=UNWRITABLE %s
// UNWRITABLE: ROOFLINE_DEBUG: cannot write '{{.*}}/missing/log'

// 1000 of the 1024 threads take 8 trips, each with 2 FLOPs and a float of x, and then store one float.
// CHECK-LABEL: == rows({{.*}}): grid 4, block 256, n = 1000
// CHECK: -- normalised IR
// CHECK: fmul
// CHECK: -- loops
// CHECK-NEXT: (line [[#@LINE+16]]): closed form, [[K:i[0-9]+]] in 0..7
// CHECK-NEXT: last iteration: 7
// CHECK-NEXT: steps by 1
// CHECK: -- blocks
// CHECK-NEXT: runs 8000 times: threadIdx.x + 256*blockIdx.x in 0..999{{$}}
// CHECK-NEXT: +16000 fp32 FLOPs: 2 each time
// CHECK-NEXT: +32000 bytes: reads 4 bytes of global memory at 32*threadIdx.x + 8192*blockIdx.x + 4*[[K]] + 256*&x
// CHECK-NEXT: runs 1000 times
// CHECK-NEXT: +4000 bytes: writes 4 bytes of global memory at 4*threadIdx.x + 1024*blockIdx.x + 256*&y
// CHECK-NEXT: -- totals
// CHECK-NEXT: flops: 16000, exact
// CHECK-NEXT: requested_bytes: 36000, exact
// CHECK-NEXT: unique_bytes: 36000, exact
// roofline: assume grid=4 block=256 n=1000
__global__ void rows(float *y, const float *x, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) { float sum = 0;
    for (int k = 0; k < 8; k++) sum += x[8 * i + k] * 3.0f;
    y[i] = sum;
  }
}

// Half of the 64 threads are taken to multiply. The shared bytes rest on nothing.
// CHECK-LABEL: == positive(
// CHECK: -- variables
// CHECK: [[R:random[0-9]+]] in 0..999: depends on data
// CHECK: runs 32 times: [[R]] in 0..499
// CHECK-NEXT: +32 fp32 FLOPs
// CHECK: flops: 32, assumed
// CHECK-NEXT: rests on line [[#@LINE+5]]: this condition depends on data; taken to hold 50% of the time
// CHECK: shared_bytes: 0, exact
// CHECK-NEXT: local_bytes
// roofline: assume grid=1 block=64
__global__ void positive(float *x) {
  if (float v = x[threadIdx.x]; v > 0) x[threadIdx.x] = v * v;
}

// The stride takes the values 16, 8, 4, 2 and 1, and 16 trips are taken where data end a loop.
// CHECK-LABEL: == loops(
// CHECK: -- loops
// CHECK-NEXT: (line [[#@LINE+4]]): unrolled, 5 iterations
// CHECK-NEXT: (line [[#@LINE+4]]): trip count assumed, i{{[0-9]+}} in 0..15
// roofline: assume grid=1 block=32
__global__ void loops(float *x, const int *next) {
  for (int s = 16; s > 0; s /= 2) x[threadIdx.x + s] += 1.0f;
  for (int j = next[threadIdx.x]; j >= 0; j = next[j]) x[j] += 1.0f;
}
