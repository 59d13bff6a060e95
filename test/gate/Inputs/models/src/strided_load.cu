__global__ void gather_t(const float *in, float *out, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
  out[y * n + x] = in[x * n + y];
}
void run(float *a, float *b) { gather_t<<<dim3(32, 8192), 256>>>(a, b, 8192); }
