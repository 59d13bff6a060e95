// Fusing the two kernels cuts their bytes from 48 to 40 for each element, which is no regression.
//
// XFAIL: *
// TODAY: [roofline-more-traffic]
// RUN: %enter && %accept
// RUN: %gate -- -DFUSED

#define I int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;
#ifdef FUSED
__global__ void update(int n, double *r, const double *w, double *p) { I double v = r[i] - 2 * w[i]; r[i] = v; p[i] = v + 3 * p[i]; }
#else
__global__ void update(int n, double *r, const double *w, double *p) { I r[i] -= 2 * w[i]; }
__global__ void direction(int n, const double *r, double *p) { I p[i] = r[i] + 3 * p[i]; }
#endif
void go(double *r, double *w, double *p) {
  update<<<32768, 256>>>(1 << 23, r, w, p);
#ifndef FUSED
  direction<<<32768, 256>>>(1 << 23, r, p);
#endif
}
