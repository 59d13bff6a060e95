__global__ void conv(const float *in, float *out) {
  for (int each = 0; each < EACH; ++each) {
    int at = (blockIdx.y * BY + threadIdx.y) * 4096 + (blockIdx.x * EACH + each) * BX + threadIdx.x;
    out[at] = in[at] + in[at + 1];
  }
}
