// A place speaks for the launch that has the most time to gain, wherever that is among them.
//
// RUN: %analyze %s --builtin-headers --gpu A100 | FileCheck %s --implicit-check-not=roofline-uncoalesced
// CHECK: warning: {{.*}}uncoalesced load{{.*}} [roofline-uncoalesced]
// CHECK: note: this launch (step = 4)

__global__ void gather(float *y, const float *x, int step) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  y[i] = x[step * i];
}
void go(float *y, float *x) {
  gather<<<8192, 256>>>(y, x, 8);
  gather<<<262144, 256>>>(y, x, 4);
  gather<<<4096, 256>>>(y, x, 16);
}
