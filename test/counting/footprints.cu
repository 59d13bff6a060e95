// RUN: %expect %s --builtin-headers
#define I int(blockIdx.x * blockDim.x + threadIdx.x)
#define J int(blockIdx.y * blockDim.y + threadIdx.y)

// roofline: assume w=7919 h=6007 pitch=8000 r=7 grid=248,751 block=32,8
// COUNTS clamped: read == 4*w*h*(2*r+1)**2; unique_read == 4*w*h
__global__ void clamped(const float *in, float *out, int w, int h, int pitch, int r) {
  if (I >= w || J >= h) return;
  float sum = 0.0f;
  for (int dy = -r; dy <= r; ++dy)
    for (int dx = -r; dx <= r; ++dx)
      sum += in[min(max(J + dy, 0), h - 1) * pitch + min(max(I + dx, 0), w - 1)];
  out[J * pitch + I] = sum;
}

// roofline: assume w=7919 h=6007 r=2 grid=248,751 block=32,8
// COUNTS padded: fp32 == (w*(2*r+1) - r*(r+1))*(h*(2*r+1) - r*(r+1)); unique_read == 4*w*h
__global__ void padded(const float *in, float *out, int w, int h, int r) {
  if (I >= w || J >= h) return;
  float sum = 0.0f;
  for (int y = J - r; y <= J + r; ++y)
    for (int x = I - r; x <= I + r; ++x)
      if (x >= 0 && x < w && y >= 0 && y < h) sum += in[y * w + x];
  out[J * w + I] = sum;
}

// roofline: assume w=7919 h=6007 grid=185819 block=256
// COUNTS periodic: read == 16*w*h; unique_read == 4*w*h
__global__ void periodic(const float *in, float *out, int w, int h) {
  if (I >= w * h) return;
  int x = I % w, y = I / w;
  out[I] = in[y * w + (x + 1) % w] + in[y * w + (x + w - 1) % w] +
           in[(y + 1) % h * w + x] + in[(y + h - 1) % h * w + x];
}

// roofline: assume n=31 c=67 h=113 w=127 grid=116435 block=256
// COUNTS permute: unique_read == 4*n*c*h*w + 4*c; unique_write == 4*n*c*h*w
__global__ void permute(const float *in, const float *bias, float *out, int n, int c, int h, int w) {
  int i = I;
  if (i >= n * c * h * w) return;
  int x = i % w, y = i / w % h, k = i / (w * h) % c, b = i / (w * h * c);
  out[((b * h + y) * w + x) * c + k] = in[i] + bias[k];
}

// roofline: assume planes=960 h=224 w=226 grid=1000 block=256
// COUNTS pool: fp32 == 9*planes*(h//2-1)*(w//2-1); unique_read == 4*planes*(h-1)*(w-1)
__global__ void pool(const float *in, float *out, int planes, int h, int w) {
  int oh = h / 2 - 1, ow = w / 2 - 1;
  for (int i = I; i < planes * oh * ow; i += gridDim.x * blockDim.x) {
    int x = i % ow, y = i / ow % oh, p = i / ow / oh;
    float sum = 1.0f;
    for (int dy = 0; dy < 3; ++dy)
      for (int dx = 0; dx < 3; ++dx) sum += in[(p * h + 2 * y + dy) * w + 2 * x + dx];
    out[i] = sum;
  }
}

// roofline: assume grid=60000 block=250
// COUNTS two_strides: unique_read == 4*(2*threads - threads//5); write == 4*threads
__global__ void two_strides(const float *in, float *out) { out[I] = in[3 * I] + in[5 * I]; }

// roofline: assume bit=4096 grid=65536 block=256
// COUNTS butterfly: read == 4*threads; unique_read == unique_write == 4*threads
__global__ void butterfly(float *x, int bit) {
  if (int partner = I ^ bit; partner > I) {
    float a = x[I], b = x[partner];
    x[I] = a + b;
    x[partner] = a - b;
  }
}

// roofline: assume pitch=40448 w=10007 h=5003 grid=313,626 block=32,8
// COUNTS byte_pitch: unique_read == 4*w*h; dram == 2*h*32*ceil(4*w, 32)
__global__ void byte_pitch(char *image, size_t pitch, int w, int h) {
  if (I < w && J < h) reinterpret_cast<float *>(image + J * pitch)[I] *= 2.0f;
}

// roofline: assume n=16001 grid=126 block=128
// COUNTS symmetric: unique_read == 8*(n*(n+1)//2 + n); fp64 == 2*n*n
__global__ void symmetric(const double *a, const double *x, double *y, int n) {
  if (I >= n) return;
  double sum = 0.0;
  for (int j = 0; j < n; ++j) sum += a[max(I, j) * n + min(I, j)] * x[j];
  y[I] = sum;
}

// roofline: assume w=4001 grid=125,4000 block=32
// COUNTS by_table: read == 16*threads; unique_read == 4*((4000*w + 1) + 2*4000)
__global__ void by_table(const float *in, float *out, int w) {
  const int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
  float sum = 0.0f;
  for (int k = 0; k < 4; ++k) sum += in[(J + dy[k]) * w + I + dx[k]];
  out[J * w + I] = sum;
}

struct Record { float field[16]; };
// roofline: assume grid=1000 block=128
// COUNTS one_field: unique_read == 4*threads; dram == (32 + 4)*threads
__global__ void one_field(const Record *in, float *out) { out[I] = in[I].field[3]; }

// roofline: assume magic=613566757 shift=3 grid=70000 block=256
// COUNTS fast_division_by_7: unique_read == 4*threads//7
__global__ void fast_division_by_7(const float *in, float *out, unsigned magic, unsigned shift) {
  out[I] = in[(__umulhi(I, magic) + I) >> shift];
}

// roofline: assume level=9 grid=65536 block=256
// COUNTS spread_bits: unique_read == unique_write == 8*threads
__global__ void spread_bits(float *x, int level) {
  int low = (I >> level << (level + 1)) | (I & ((1 << level) - 1)), high = low | 1 << level;
  float a = x[low], b = x[high];
  x[low] = a + b;
  x[high] = a - b;
}

// roofline: assume n=100000007 grid=1056 block=256
// COUNTS unrolled_with_tail: fp32 == n; unique_read == 4*n
__global__ void unrolled_with_tail(const float *x, float *out, size_t n) {
  size_t i = I, step = gridDim.x * blockDim.x;
  float sum = 0.0f;
  for (; i + 3 * step < n; i += 4 * step) sum += x[i] + x[i + step] + x[i + 2 * step] + x[i + 3 * step];
  for (; i < n; i += step) sum += x[i];
  out[I] = sum;
}
