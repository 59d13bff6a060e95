// A memory-bound warning says what there is to gain, and leaves tiny launches alone.
//
// RUN: %check %arg-gpu=A100 %arg-disable=uncoalesced %s 2>&1 | FileCheck %s --implicit-check-not=warning:

// CHECK: warning: kernel 'streams' {{.*}}; nothing to gain unless it moves fewer bytes [
__global__ void streams(float *x) { x[blockIdx.x * 256 + threadIdx.x] *= 2; }
// Each sector of 32 bytes carries 4 that are used, so a stream would move an eighth.
// CHECK: warning: kernel 'strides' {{.*}}; streaming its bytes once would be about {{[78](\.[0-9])?}} times faster [
__global__ void strides(float *x) { x[8 * (blockIdx.x * 256L + threadIdx.x)] *= 2; }
__global__ void tiny(float *x) { x[blockIdx.x * 256 + threadIdx.x] *= 2; }

void run(float *x) {
  streams<<<65536, 256>>>(x);
  strides<<<262144, 256>>>(x);
  tiny<<<16, 256>>>(x);
}
