// RUN: %expect %s --builtin-headers --gpu H100
// One array that is passed twice, or at an offset. Each launch has N threads, and reads a[i] and b[i].
#include <array>
#include <memory>
#include <vector>
#define INDEX int i = blockIdx.x * blockDim.x + threadIdx.x
#define ADD(name) __global__ void name(float *c, const float *a, const float *b) { INDEX; c[i] = a[i] + b[i]; }
#define COPY(name) __global__ void name(float *c, const float *a) { INDEX; c[i] = 2 * a[i]; }
#define LAUNCH(name, ...) name<<<4, 256>>>(__VA_ARGS__)
#define CHECK(call) do { cudaError_t status = (call); if (status != cudaSuccess) abort(); } while (0)
constexpr int N = 1024;
int unknown();
float *make();
void fill(float **);

ADD(apart) ADD(twice) ADD(shifted) ADD(element) ADD(backwards) ADD(halves) ADD(half_shared) ADD(by_bytes)
ADD(by_integer) ADD(by_copy) ADD(stepped) ADD(two_ways) COPY(in_place) COPY(misaligned) COPY(aligned) ADD(rows)
__global__ void polynomial(float *c, const float *a, const float *b) {
  INDEX; float v = a[i], w = b[i];
  for (int k = 0; k < 100; k++) v = v * w + 1.f;
  c[i] = v;
}
// Quotients in an index do not make it reach the next part of a workspace.
// COUNTS permuted: unique_read == 4 * 3145728; 'pointers' not in globals()
__global__ void permuted(float *c, const float *a) {
  INDEX; c[i] = a[i / 786432 * 2359296 + i % 65536 / 64 * 2304 + i % 786432 / 65536 * 64 + i % 64];
}
void workspace(float *all) { permuted<<<12288, 256>>>(all, all + 103809024); }
void plain(float *c, float *a, float *b, float (*table)[512]) {
  // COUNTS apart: unique_read == 8 * 1024; sectors == 3 * 128; labels == 'EE'
  LAUNCH(apart, c, a, b);
  // COUNTS twice: (read, unique_read, dram) == (8 * 1024, 4 * 1024, 8 * 1024); sectors == 3 * 128; labels == 'EE'
  LAUNCH(twice, c, a, a);
  // A warp that starts 4 bytes into a sector spans five.
  // COUNTS shifted: unique_read == 4 * 1025; sectors == 32 * (4 + 4 + 5); requests == 3 * 32; labels == 'EE'
  LAUNCH(shifted, c, a, a + 1);
  // COUNTS element: unique_read == 4 * 1032; sectors == 3 * 128
  LAUNCH(element, c, &a[8], &a[16]);
  // COUNTS backwards: unique_read == 4 * 1027
  LAUNCH(backwards, c, 1 + a, a - 2u);
  // COUNTS halves: unique_read == 8 * 1024; array('b')['unique_bytes']['read'] == 4 * 1024
  LAUNCH(halves, c, a, a + N);
  // COUNTS half_shared: unique_read == 6 * 1024; array('a/b')['unique_bytes']['read'] == 6 * 1024
  LAUNCH(half_shared, c, a, a + N / 2);
  // COUNTS by_bytes: unique_read == 4 * 1024 + 12
  LAUNCH(by_bytes, c, a, reinterpret_cast<const float *>((char *)(void *)a + 12));
  // COUNTS by_integer: unique_read == 4 * 1024 + 20
  LAUNCH(by_integer, c, a, (float *)((size_t)a + 20));
  const float *copy = a, *next = copy + 2;
  // COUNTS by_copy: unique_read == 4 * 1026
  LAUNCH(by_copy, c, next, a);
  next += 5;
  ++next;
  // COUNTS stepped: unique_read == 4 * 1032
  LAUNCH(stepped, c, a, next);
  // COUNTS rows: unique_read == 4 * (1024 + 512)
  LAUNCH(rows, c, table[1], &table[2][0]);
  // COUNTS two_ways#1: unique_read == 8 * 1024; launches == 2
  // COUNTS two_ways#2: unique_read == 4 * 1024
  LAUNCH(two_ways, c, a, b);
  LAUNCH(two_ways, c, a, a);
  LAUNCH(two_ways, c, b, b);
  // COUNTS in_place: (unique_read, unique_write, dram) == (4096, 4096, 8192); labels == 'EE'
  LAUNCH(in_place, a, a);
  // COUNTS misaligned: sectors == 32 * (5 + 4); dram == 8192 + 32; labels == 'EE'
  LAUNCH(misaligned, c + 3, a);
  // COUNTS aligned: sectors == 32 * 8; labels == 'EE'; launches == 1
  LAUNCH(aligned, c + 64, a + 1024 * unknown());
  LAUNCH(aligned, c, a);
  // 200 FLOPs over 8 bytes, not 12, against a ridge of 20.
  // COUNTS polynomial: bound == 'compute'
  polynomial<<<1 << 18, 256>>>(c, a, a);
}

ADD(allocated) ADD(allocated_twice) ADD(allocated_again) ADD(made) ADD(filled) ADD(filled_copy) ADD(by_global)
float *global;
void allocations(float *c) {
  float *a, *b = nullptr, *d;
  CHECK(cudaMalloc((void **)&a, 8 * N));
  if (cudaMalloc(&b, 8 * N) != cudaSuccess) return;
  // COUNTS allocated: unique_read == 8 * 1024
  LAUNCH(allocated, c, a, b);
  float *old = a;
  // COUNTS allocated_twice: unique_read == 4 * 1024
  LAUNCH(allocated_twice, c, a, old);
  CHECK(cudaMalloc((void **)&a, 8 * N));
  // COUNTS allocated_again: unique_read == 8 * 1024
  LAUNCH(allocated_again, c, a, old);
  // COUNTS made: unique_read == 8 * 1024
  LAUNCH(made, c, make(), make());
  fill(&d);
  // COUNTS filled: unique_read == 4 * 1025
  LAUNCH(filled, c, d, d + 1);
  old = d;
  fill(&d);
  // COUNTS filled_copy: accuracy == 'EEA'
  LAUNCH(filled_copy, c, d, old);
  // COUNTS by_global: unique_read == 4 * 1024
  LAUNCH(by_global, c, global, global);
}

ADD(member) ADD(other_member) ADD(on_heap) ADD(by_getter) ADD(two_objects) ADD(in_method) ADD(by_helper) ADD(returned)
ADD(by_data) ADD(two_vectors) ADD(vector_element) ADD(copied_vector) ADD(by_reference) ADD(smart) ADD(same_slot)
ADD(other_slot) ADD(listed) ADD(by_default) ADD(by_api) ADD(by_filled_array) ADD(by_ex)
struct Pair { const float *a, *b; };
struct Buffer {
  Buffer() { cudaMalloc(&start, 8 * N); }
  float *row(int k) { return start + 16 * k; }
  void run(float *c) { LAUNCH(in_method, c, start, row(1)); }
  float *start;
};
struct Owner { std::vector<float> values; };
struct Lazy { float *start = make(); };
__global__ void in_struct(float *c, Pair p) { INDEX; c[i] = p.a[i] + p.b[i]; }
template <class F> __global__ void for_each(F f) { INDEX; f(i); }
static void helper(float *c, const float *x, const float *y) { LAUNCH(by_helper, c, x, y + 1); }
static void with_vectors(float *c, std::vector<float> &x, std::vector<float> &y) { LAUNCH(by_reference, c, x.data(), y.data()); }
static float *past(float *p, int k) { return &p[k]; }
void objects(float *c, float *a, Pair given, Pair *heap, float **slots, int k) {
  // COUNTS member: unique_read == 4 * 1024
  LAUNCH(member, c, given.a, given.a);
  // COUNTS other_member: unique_read == 8 * 1024
  LAUNCH(other_member, c, given.a, given.b);
  // COUNTS on_heap: unique_read == 4 * 1025
  LAUNCH(on_heap, c, heap->b, heap->b + 1);
  // COUNTS in_struct: unique_read == 4 * 1026
  LAUNCH(in_struct, c, Pair{a, a + 2});
  float *b = a + 3;
  // COUNTS for_each: unique_read == 4 * 1027
  LAUNCH(for_each, [=] __device__(int i) { c[i] = a[i] + b[i]; });
  Buffer one, two;
  // COUNTS by_getter: unique_read == 4 * (1024 + 32)
  LAUNCH(by_getter, c, one.start, one.row(2));
  // COUNTS two_objects: unique_read == 8 * 1024
  LAUNCH(two_objects, c, one.row(0), two.row(0));
  // COUNTS in_method: unique_read == 4 * (1024 + 16)
  one.run(c);
  // COUNTS by_helper: unique_read == 4 * 1025
  helper(c, a, a);
  // COUNTS returned: unique_read == 4 * 1029
  LAUNCH(returned, c, past(a, 5), a);

  std::vector<float> v(2 * N), w(2 * N);
  const float *start = v.data();
  // COUNTS by_data: unique_read == 4 * 1024
  LAUNCH(by_data, c, start, v.data());
  // COUNTS two_vectors: unique_read == 8 * 1024
  LAUNCH(two_vectors, c, v.data(), w.data());
  // COUNTS vector_element: unique_read == 4 * 1031
  LAUNCH(vector_element, c, v.data(), &v[7]);
  // COUNTS by_reference: unique_read == 4 * 1024
  with_vectors(c, v, v);
  Owner first, second = first;
  // COUNTS copied_vector: unique_read == 8 * 1024
  LAUNCH(copied_vector, c, first.values.data(), second.values.data());
  std::unique_ptr<float> held(make());
  // COUNTS smart: unique_read == 4 * 1024
  LAUNCH(smart, c, held.get(), held.get());
  // COUNTS same_slot: unique_read == 4 * 1025
  LAUNCH(same_slot, c, slots[k], slots[k] + 1);
  // COUNTS other_slot: unique_read == 8 * 1024
  LAUNCH(other_slot, c, slots[k], slots[k + 1]);
  float *list[] = {a, make(), a};
  // COUNTS listed: unique_read == 4 * 1024
  LAUNCH(listed, c, list[0], list[2]);
  Lazy lazy[2] = {};
  // COUNTS by_default: unique_read == 8 * 1024
  LAUNCH(by_default, c, lazy[0].start, lazy[1].start);

  void *args[] = {&c, &a, &b}, *later[3];
  // COUNTS by_api: unique_read == 4 * 1027
  cudaLaunchKernel((void *)by_api, 4, 256, args, 0, nullptr);
  later[0] = &c;
  later[1] = later[2] = &a;
  // COUNTS by_filled_array: unique_read == 4 * 1024
  cudaLaunchKernel((void *)by_filled_array, 4, 256, later, 0, nullptr);
  cudaLaunchConfig_t config = {4, 256};
  // COUNTS by_ex: unique_read == 4 * 1025
  cudaLaunchKernelEx(&config, by_ex, c, a, a + 1);
}

ADD(any_distance) ADD(maybe_same) ADD(ping_pong) ADD(swapped) ADD(walking) ADD(same_choice) COPY(any_offset) COPY(in_chunks)
void unknowns(float *c, float *a, float *b, int k, bool odd) {
  // COUNTS any_distance: accuracy == 'EEA'; labels[0] == 'A'; plausible['least_dram_bytes'] == 8 * 1024
  LAUNCH(any_distance, c, a, a + k);
  // COUNTS any_offset: unique_read == 4096; labels[0] == 'A'; len(assumptions) == 1
  LAUNCH(any_offset, c, a + k);
  float *either = b;
  if (odd) either = a;
  // COUNTS maybe_same: accuracy == 'EEA'
  LAUNCH(maybe_same, c, a, either);
  // COUNTS same_choice: unique_read == 4 * 1024
  LAUNCH(same_choice, c, either, either);
  // COUNTS ping_pong: unique_read == 8 * 1024; labels == 'EE'
  LAUNCH(ping_pong, c, k % 2 ? a : b, k % 2 ? b : a);
  float *in = a, *out = b, *at = a, *chunk = a;
  while (unknown()) {
    // COUNTS swapped: unique_read == 8 * 1024; labels == 'EE'
    LAUNCH(swapped, c, in, out);
    std::swap(in, out);
    // COUNTS walking: accuracy == 'EEA'
    LAUNCH(walking, c, a, at++);
    // COUNTS in_chunks: labels == 'EE'
    LAUNCH(in_chunks, c, chunk);
    chunk += N;
  }
}

ADD(copy_of_escaped)
void escapes(float *c, float *a) {
  float *before = a + 1;
  fill(&a);
  // COUNTS copy_of_escaped: accuracy == 'EEA'
  LAUNCH(copy_of_escaped, c, a, before);
}

ADD(in_std_array) ADD(in_std_vector) ADD(handed_on) ADD(variadic)
static void start(const void *kernel, void **args) { cudaLaunchKernel(kernel, 4, 256, args, 0, nullptr); }
template <class... Arguments> void start_with(const void *kernel, Arguments... each) {
  void *args[] = {&each...};
  start(kernel, args);
}
void argument_arrays(float *c, float *a) {
  float *b = a + 1;
  std::array<void *, 3> fixed{&c, &a, &b};
  std::vector<void *> growing{&c, &a, &b};
  void *plain[] = {&c, &a, &b};
  // COUNTS in_std_array: unique_read == 4 * 1025
  cudaLaunchKernel((void *)in_std_array, 4, 256, fixed.data(), 0, nullptr);
  // COUNTS in_std_vector: unique_read == 4 * 1025
  cudaLaunchKernel((void *)in_std_vector, 4, 256, growing.data(), 0, nullptr);
  // COUNTS handed_on: unique_read == 4 * 1025
  start((void *)handed_on, plain);
  // COUNTS variadic: unique_read == 4 * 1026
  start_with((void *)variadic, c, a, a + 2);
}

__global__ void range(float *begin, float *end) { if (INDEX; begin + i < end) begin[i] *= 2; }
__global__ void neighbours(float *c, const float *a, const float *b, int n) { if (INDEX; i < n) c[i] = a[i] + b[i]; }
void sized(float *c, float *a) {
  // COUNTS range: fp32 == 1000
  LAUNCH(range, a, a + 1000);
  int n = 1 << 16;
  // COUNTS neighbours: unique_read == 6 * n; formulas['unique_bytes'] == '10*n'
  neighbours<<<n / 256, 256>>>(c, a, a + n / 2, n);
}

// One given launch cannot stand for sites that place their pointers differently.
// COUNTS disputed: accuracy == 'AAA'; 'different ways' in assumptions[-1]['message']
// roofline: assume grid=64 block=256
ADD(disputed)
void both_ways(float *c, float *a, float *b) {
  disputed<<<4, 256>>>(c, a, a);
  disputed<<<4, 256>>>(c, a, b);
}
