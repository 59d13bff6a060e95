// The descriptor gives m = 128, n = 256 and fp16 operands, for which k is 16.
//
// XFAIL: *
// TODAY: 256 * 16 is false
// RUN: %expect %s --builtin-headers --gpu B200
// COUNTS multiply: tensor_fp16 == gx * 2 * 128 * 256 * 16; accuracy

__global__ void multiply(unsigned sums, unsigned long long a, unsigned long long b) {
  constexpr unsigned descriptor = 1 << 4 | 256 / 8 << 17 | 128 / 16 << 24;
  if (threadIdx.x == 0)
    asm volatile("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, %3, 1;" ::"r"(sums), "l"(a), "l"(b), "r"(descriptor));
}
void go() { multiply<<<148, 128>>>(0, 0, 0); }
