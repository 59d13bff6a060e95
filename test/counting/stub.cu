// RUN: %expect %s --builtin-headers

// What is left of a kernel on a GPU that it is not written for. No size would give it work.
// COUNTS stub: bound == "unknown"; reason == "it does no floating-point work and moves no global memory"; accuracy[0] == "E"
__global__ void stub(float *x, int n) {
  if (threadIdx.x < n) printf("not for this GPU\n");
}

// COUNTS idle: bound == "unknown"; reason.endswith("at the assumed sizes"); accuracy[0] == "E"
__global__ void idle(float *x, int n) {
  if (threadIdx.x < n) printf("not for this size\n");
  if (threadIdx.x < n && n % 1000 == 999) x[threadIdx.x] = 0;
}
