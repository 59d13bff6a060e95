// Halos, lower bounds, placeholders and the device's properties get the values that their uses suggest.
//
// RUN: %expect %s --builtin-headers --gpu A100

#define I int i = blockIdx.x * blockDim.x + threadIdx.x
// COUNTS from_halo: fp64 > 2**20; accuracy
__global__ void from_halo(int x, int y, int halo, double *a) {
  I, k = i % x, j = i / x;
  if (j >= halo && j < y - 1 && k >= halo && k < x - 1) a[i] *= 2;
}
// The host takes it off both sides, so it is narrow though the kernel multiplies by it.
// COUNTS inner: fp64 > 2**20; unique_read == 8 * fp64; accuracy
__global__ void inner(int xi, int yi, int halo, double *a) {
  I, x = xi + 2 * halo;
  if (i < xi * yi) a[halo * (x + 1) + i % xi + i / xi * x] *= 2;
}
void step(int x, int y, int halo, double *a) {
  int xi = x - 2 * halo, yi = y - 2 * halo;
  inner<<<(xi * yi + 255) / 256, 256>>>(xi, yi, halo, a);
}

// COUNTS rows: fp64 > 2**20; accuracy
__global__ void rows(int n, int m, double *a) {
  I;
  if (i < n) for (int j = 0; j < m; ++j) a[i + j * n] *= 2;
}
void parse(int *, int *, int *);
void derived(double *a) {
  int n = -1, m = -1, all = -1;
  parse(&n, &m, &all);
  if (m == -1) m = all / n;
  if (n == -1) n = all / m;
  rows<<<(n + 255) / 256, 256>>>(n, m, a);
}

// COUNTS persistent: gx == 2 * 108; accuracy
int sms = 0;
void setUp() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); sms = p.multiProcessorCount; }
__global__ void persistent(float *x) { I; x[i] *= 2; }
void fill(float *x) { persistent<<<2 * sms, 256>>>(x); }
