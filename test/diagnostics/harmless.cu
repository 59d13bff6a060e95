// The user's output is the same to the byte.
// DEFINE: %{compile} = %clang %builtin --cuda-gpu-arch=sm_90 -cuid=same -S %s
// RUN: for flags in '-O0 -g --cuda-device-only' '-O3 --cuda-device-only' '-O2 --cuda-host-only'; do \
// RUN:   %{compile} $flags -o %t.without && %{compile} $flags %plugin -o %t.with && \
// RUN:   cmp %t.without %t.with || exit 1; done

// A crash in the analysis costs one kernel's verdict, even with werror.
// RUN: rm %t.with
// RUN: env ROOFLINE_CRASH_IN=first %{compile} --cuda-device-only %plugin -Werror -o %t.with 2>&1 \
// RUN:   | FileCheck %s --check-prefix=CRASH
// RUN: %{compile} --cuda-device-only -o - | cmp - %t.with
// RUN: env ROOFLINE_CRASH_IN=first %check %arg-werror %arg-kernel=first %s
// CRASH: warning: the analysis of kernel 'first' failed: Aborted [roofline]
// CRASH: warning: kernel 'second' is memory-bound

// Errors are the compiler's alone, and plain C++ is left alone.
// RUN: not %check -DBROKEN %s 2>&1 | FileCheck %s --check-prefix=BROKEN --implicit-check-not=roofline-
// BROKEN: error: use of undeclared identifier 'missing'
// RUN: echo '// roofline: nonsense' | %clang %plugin %arg-nonsense -xc++ -fsyntax-only - 2>&1 | count 0

static __device__ int calls;
__global__ void first(float *x) { x[threadIdx.x] += calls++; }
__global__ void second(float *x) {
  auto twice = [](float v) { return v + v; };
  x[blockIdx.x * 32 + threadIdx.x] = twice(x[blockIdx.x * 32 + threadIdx.x]);
#ifdef BROKEN
  missing();
#endif
}
void run(float *x) { second<<<65536, 32>>>(x); }
