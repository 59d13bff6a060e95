// A mesh that the host gives by its lower and upper bounds should be guessed to be large.
//
// RUN: %expect %s --builtin-headers --gpu A100
// COUNTS copy_cells: nx * ny > 10**6; accuracy

__global__ void copy_cells(int x0, int y0, int nx, int ny, int pitch, const double *in, double *out) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  if (t >= nx * ny) return;
  int x = x0 + t % nx, y = y0 + t / nx;
  out[x + y * pitch] = 2.0 * in[x + y * pitch];
}
void step(int xlo, int xhi, int ylo, int yhi, int pitch, const double *in, double *out) {
  int nx = xhi - xlo + 1, ny = yhi - ylo + 1;
  copy_cells<<<(nx * ny + 255) / 256, 256>>>(xlo, ylo, nx, ny, pitch, in, out);
}
