// RUN: %expect %s --builtin-headers
// RUN: %if cuda %{ %expect %s %}
// Sizes that host code works out. Each has near misses, which must not be exact.
#include <cstdlib>
#include <vector>
#define SCALE(name) __global__ void name(float *x, int n) { \
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) x[i] *= 2.0f; }
#define LAUNCH(name, n) name<<<64, 256>>>(x, n)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
int unknown();
void keep(void *);

SCALE(clamped) SCALE(stepped) SCALE(chained) SCALE(clamp_is_tied) SCALE(tail_is_tied) SCALE(by_macro)
SCALE(both_arms) SCALE(else_default) SCALE(loop_in_arm) SCALE(arm_in_loop) SCALE(set_in_test)
SCALE(chosen_target) SCALE(indexed) SCALE(any_element)
void branches(float *x) {
  int n = 5000;
  if (n > 3000) n = 3000;
  if (n < 10) n = 10;
  // COUNTS clamped: fp32 == 3000; assumed == set()
  LAUNCH(clamped, n);
  int blocks = n / 256;
  if (n % 256) blocks++;
  // COUNTS stepped: (gx, n) == (12, 3000); assumed == set()
  stepped<<<blocks, 256>>>(x, n);
  int a, b, c;
  a = b = 30;
  if (!a) c = 1; else if (a == b) { c = 2; c *= a + b; } else c = 3;
  // COUNTS chained: fp32 == 120
  LAUNCH(chained, c);
  int least = MIN(a, c);
  // COUNTS by_macro: fp32 == 30 + 30 + 120
  LAUNCH(by_macro, least + a + c);
  int sizes[] = {10, 20, 30}, which = 1;
  // COUNTS indexed: fp32 == 30
  LAUNCH(indexed, sizes[which + 1]);

  int m = unknown(), grid = (m + 255) / 256;
  if (grid > 100) grid = 100;
  // COUNTS clamp_is_tied: accuracy == 'AAA'; gx == 100; n > 25600
  clamp_is_tied<<<grid, 256>>>(x, m);
  grid = m / 1000;
  if (m % 1000 != 0) ++grid;
  // COUNTS tail_is_tied: accuracy == 'AAA'; gx == ceil(n, 1000); n >= 2**20
  tail_is_tied<<<grid, 1000>>>(x, m);

  if (unknown()) a = 100; else a = 200;
  // COUNTS both_arms: accuracy == 'AAA'
  LAUNCH(both_arms, a);
  int d;
  if (unknown()) d = unknown(); else d = 7000000;
  // COUNTS else_default: accuracy == 'AAA'; n == 7000000
  else_default<<<(d + 255) / 256, 256>>>(x, d);
  if (n) while (unknown()) b += 1;
  // COUNTS loop_in_arm: accuracy == 'AAA'
  LAUNCH(loop_in_arm, b);
  int e = 100;
  // COUNTS arm_in_loop: accuracy == 'AAA'
  while (unknown()) { if (e < 150) e += 10; LAUNCH(arm_in_loop, e); }
  int f = 100;
  if (false && (f = 5)) f = 6;
  if ((f = unknown()), false) f = 7;
  // COUNTS set_in_test: accuracy == 'AAA'
  LAUNCH(set_in_test, f);
  int g = 100, h = 100;
  (unknown() ? g : h) += 1;
  // COUNTS chosen_target: accuracy == 'AAA'
  LAUNCH(chosen_target, g);
  sizes[unknown()] = 5;
  // COUNTS any_element: accuracy == 'AAA'
  LAUNCH(any_element, sizes[0]);
}

SCALE(built_up) SCALE(keeps_constants)
__global__ void below_zero(float *x, unsigned n) { if (unsigned i = blockIdx.x * 64 + threadIdx.x; i < n) x[i] *= 2.0f; }
__global__ void cancels(float *x, int steps) { for (int k = 0; k < steps; ++k) x[k * 64 + threadIdx.x] *= 2.0f; }
void guesses(float *x) {
  int n = 16;
  while (n < unknown()) n += 16;
  // COUNTS built_up: accuracy == 'AAA'; n >= 2**20
  built_up<<<n / 16, 16>>>(x, n);
  int rows = unknown(), done = unknown();
  // COUNTS keeps_constants: accuracy == 'AAA'; (gx, bx) == (40, 250); assumed == {'n'}
  keeps_constants<<<40, 250>>>(x, rows - done - 1);
  // COUNTS below_zero: accuracy == 'AAA'; 1 < n < 2**31
  below_zero<<<1000, 64>>>(x, unsigned(rows) - done - 1);
  // COUNTS cancels: accuracy == 'AAA'; bound == 'memory'; steps > 0
  cancels<<<1, 64>>>(x, rows - done);
}

SCALE(returns) SCALE(return_in_loop) SCALE(recursive) SCALE(lent) SCALE(out_parameter) SCALE(assigned_last)
SCALE(left_early) SCALE(leaked) SCALE(given_back) SCALE(given_twice) SCALE(two_names) SCALE(parsed)
SCALE(lent_global) SCALE(through_member) SCALE(renamed) SCALE(left_in_loop)
struct Shape { int rows, cols; };
struct View { Shape *shape; };
int round_up(int n, int to) { int left = n % to; if (left == 0) return n; else return n + to - left; }
int first_above(int n) { for (int p = 1; p < 4096; p *= 2) if (p > n) return p; return 9; }
int halvings(int n) { if (n <= 1) return 0; return 1 + halvings(n / 2); }
void widen(Shape &s) { s.cols = 2 * s.rows; }
void split(int n, int &blocks, int &threads) { threads = n < 64 ? 32 : 64; blocks = (n + threads - 1) / threads; }
int bump(int &n) { n += 1; return 77; }
void maybe(int &n) { if (unknown()) return; n = 9; }
void leak(int &n) { keep(&n); }
int &same(int &n) { return n; }
void both(int &a, int &b) { b = 20; a = 10; }
void set_other(float *x, int &a, int &b) { b = 20; LAUNCH(two_names, a); }
void parse(int &n) { while (unknown()) n = unknown(); }
int shared_size;
void set_then_call(float *x, int &n) { n = 50; unknown(); LAUNCH(lent_global, n); }
void helpers(float *x) {
  int n = 1000;
  // COUNTS returns: fp32 == 1024 + 1000
  LAUNCH(returns, round_up(n, 256) + round_up(n, 100));
  // COUNTS return_in_loop: accuracy == 'AAA'
  LAUNCH(return_in_loop, first_above(n));
  // COUNTS recursive: accuracy == 'AAA'; (gx, bx) == (64, 256)
  recursive<<<64, 256>>>(x, halvings(n));
  Shape s{40, 0};
  widen(s);
  // COUNTS lent: fp32 == 40 + 80
  LAUNCH(lent, s.rows + s.cols);
  int blocks, threads;
  split(n, blocks, threads);
  // COUNTS out_parameter: (gx, bx, fp32) == (16, 64, 1000); assumed == set()
  out_parameter<<<blocks, threads>>>(x, n);
  n = bump(n);
  // COUNTS assigned_last: fp32 == 77
  LAUNCH(assigned_last, n);

  int a = 100, b = 100, c = 100, d = 100, e = 100, f = 6000000, g = 100, h = 100;
  maybe(a);
  // COUNTS left_early: accuracy == 'AAA'
  LAUNCH(left_early, a);
  leak(b);
  b = 5;
  unknown();
  // COUNTS leaked: accuracy == 'AAA'
  LAUNCH(leaked, b);
  same(c) = 5;
  // COUNTS given_back: accuracy == 'AAA'
  LAUNCH(given_back, c);
  both(d, d);
  // COUNTS given_twice: accuracy == 'AAA'
  LAUNCH(given_twice, d);
  // COUNTS two_names: accuracy == 'AAA'
  set_other(x, e, e);
  parse(f);
  // COUNTS parsed: accuracy == 'AAA'; n == 6000000
  parsed<<<(f + 255) / 256, 256>>>(x, f);
  // COUNTS lent_global: accuracy == 'AAA'
  set_then_call(x, shared_size);
  Shape seen{10, 10};
  View view{&seen};
  seen.rows = 20;
  // COUNTS through_member: accuracy == 'AAA'
  LAUNCH(through_member, view.shape->rows);
  [&other = g] { other = 5; }();
  // COUNTS renamed: accuracy == 'AAA'
  LAUNCH(renamed, g);
  // COUNTS left_in_loop: accuracy == 'AAA'
  while (unknown()) { h = 5; unknown(); LAUNCH(left_in_loop, h); keep(&h); }
}

SCALE(getter) SCALE(in_method) SCALE(after_setter) SCALE(inherited) SCALE(overridden) SCALE(registered)
SCALE(no_caller) SCALE(on_heap) SCALE(deferred) SCALE(own_default)
class Matrix {
public:
  Matrix(int r, int c) : rows(r) { cols = c; count = rows * cols; }
  explicit Matrix(int side) : Matrix(side, side) {}
  int size() { return count + padding; }
  void pad(int by) { padding = by; }
  void run(float *x) const { LAUNCH(in_method, rows + cols); }
  void orphan(float *x) { rows = 5; unknown(); LAUNCH(no_caller, rows); }
  auto later(float *x) { return [this, x] { LAUNCH(deferred, padding); }; }
  int rows, cols, count, padding = 3;
};
struct Square : Matrix { Square() : Matrix(12) {} };
struct Base { virtual int size() const { return 10; } };
struct Derived : Base { int size() const override { return 20; } };
struct Listed { int n = 10; Listed() { keep(this); } };
struct Inner { int n = 1, twice = 2 * n; };
struct Outer { int n = 50; void run(float *x) { Inner inner{n + 1}; LAUNCH(own_default, inner.twice); } };
void objects(float *x) {
  Matrix m(20, 30);
  // COUNTS getter: fp32 == 603
  LAUNCH(getter, m.size());
  // COUNTS in_method: fp32 == 50
  m.run(x);
  m.pad(100);
  // COUNTS after_setter: fp32 == 700
  LAUNCH(after_setter, m.size());
  Square square;
  // COUNTS inherited: fp32 == 147
  LAUNCH(inherited, square.size());

  Derived derived;
  // COUNTS overridden: accuracy == 'AAA'
  LAUNCH(overridden, static_cast<const Base &>(derived).size());
  Listed listed;
  unknown();
  // COUNTS registered: accuracy == 'AAA'
  LAUNCH(registered, listed.n);
  // COUNTS no_caller: accuracy == 'AAA'
  Matrix *heap = &square;
  heap->count = 9;
  // COUNTS on_heap: accuracy == 'AAA'
  LAUNCH(on_heap, heap->size());
  Matrix kept(1, 1);
  auto call = kept.later(x);
  kept.pad(8);
  // COUNTS deferred: accuracy == 'AAA'
  call();
  // COUNTS own_default: accuracy == 'AAA'
  Outer().run(x);
}

SCALE(length) SCALE(listed_length) SCALE(length_is_tied) SCALE(grown) SCALE(swapped) SCALE(grown_by_helper)
void append(std::vector<float> &v) { v.push_back(1); }
void zero(std::vector<float> &v) { for (float &each : v) each = 0; }
void vectors(float *x) {
  std::vector<float> v(900, 1.0f), w(unknown());
  v[3] = 2;
  keep(v.data());
  zero(v);
  // COUNTS length: fp32 == 900
  LAUNCH(length, v.size());
  std::vector<int> list{900, 1};
  // COUNTS listed_length: fp32 == 2
  LAUNCH(listed_length, list.size());
  // COUNTS length_is_tied: accuracy == 'AAA'; gx == ceil(n, 100); n >= 2**20
  length_is_tied<<<(w.size() + 99) / 100, 100>>>(x, w.size());

  std::vector<float> a(10), b(10), c(10);
  a.resize(20);
  // COUNTS grown: accuracy == 'AAA'
  LAUNCH(grown, a.size());
  std::swap(b, v);
  // COUNTS swapped: accuracy == 'AAA'
  LAUNCH(swapped, b.size());
  append(c);
  // COUNTS grown_by_helper: accuracy == 'AAA'
  LAUNCH(grown_by_helper, c.size());
}

SCALE(file_static) SCALE(external) SCALE(written) SCALE(pointed_at) SCALE(in_template) SCALE(first_call)
static int fixed_size = 400;
namespace { dim3 fixed_block(128); }
int open_size = 400;
static int written_size = 400, pointed_size = 400, template_size = 400;
int *const alias = &pointed_size;
void configure() { written_size = 5; }
template <int N> void configure_as() { template_size = N; }
template void configure_as<5>();
static void once(float *x, int n) { static const int kept = n; LAUNCH(first_call, kept); }
void globals(float *x) {
  // COUNTS file_static: (bx, fp32) == (128, 400); assumed == set()
  file_static<<<4, fixed_block>>>(x, fixed_size);
  // COUNTS external: accuracy == 'AAA'
  LAUNCH(external, open_size);
  // COUNTS written: accuracy == 'AAA'
  LAUNCH(written, written_size);
  // COUNTS pointed_at: accuracy == 'AAA'
  LAUNCH(pointed_at, pointed_size);
  // COUNTS in_template: accuracy == 'AAA'
  LAUNCH(in_template, template_size);
  // COUNTS first_call: accuracy == 'AAA'
  once(x, 100);
}
