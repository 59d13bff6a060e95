// The search for formulas runs out of steps here; the launch's own counts stand.
// RUN: roofline analyze %s --builtin-headers | FileCheck %s
#define FENCE asm volatile("" ::: "memory")
struct Args { const float *a; float *out, *io; float alpha; size_t ny; const float *b; };

// A division and a multiply-add in each of 47 threads.
// CHECK: flops 141 FLOP fp32 (exact)
// roofline: assume p.ny=2 nx=47 grid=2 block=48
__global__ void scatter_to_squares(int nx, Args p) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  if (x < nx) {
    float acc = p.b[x]; FENCE;
    for (int i = 0; i < 3; ++i) { p.io[x * x] = acc; FENCE; }
    acc = fmaf(acc / 3.0f, p.alpha, p.a[x * p.ny + (x * p.ny + x)]); FENCE;
    p.io[x] = acc; FENCE;
    p.out[x] = acc; FENCE;
  }
}
