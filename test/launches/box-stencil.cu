// The guessed extents, strides and origins of a box should make one mesh, in which each cell is
// read once and written once.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS laplace: dram / (fp64 / 7) < 20; accuracy

struct View { double *p; long sj, sk; int x0, y0, z0;
  __device__ double &operator()(int i, int j, int k) const { return p[(i - x0) + (j - y0) * sj + (k - z0) * sk]; } };
struct Cells { long count, plane, row; int x0, y0, z0; };
__global__ void laplace(Cells c, View u, View v) {
  long t = blockIdx.x * (long)blockDim.x + threadIdx.x;
  if (t >= c.count) return;
  int k = c.z0 + t / c.plane, j = c.y0 + t % c.plane / c.row, i = c.x0 + t % c.row;
  v(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
}
