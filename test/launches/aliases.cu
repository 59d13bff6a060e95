// RUN: %expect %s --builtin-headers
// Sizes that are changed under another name must not be exact. Their near misses must be.
#define SCALE(name) __global__ void name(float *x, int n) { \
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) x[i] *= 2.0f; }
#define LAUNCH(name, n) name<<<64, 256>>>(x, n)
void keep(int *), parse();

SCALE(beside_pointer) SCALE(beside_lambda) SCALE(beside_itself) SCALE(copy_beside_pointer)
static void by_pointer(float *x, const int &n, int *p) { *p = 50; LAUNCH(beside_pointer, n); }
static void by_value(float *x, int n, int *p) { *p = 50; LAUNCH(copy_beside_pointer, n); }
template <class F> void by_lambda(float *x, const int &n, F set) { set(); LAUNCH(beside_lambda, n); }
struct Job {
  int n;
  void run(float *x, Job *other) const { other->n = 50; LAUNCH(beside_itself, n); }
};
void one_call(float *x) {
  int a = 100, b = 100, c = 100;
  Job job{100};
  // COUNTS beside_pointer: accuracy == 'AAA'
  by_pointer(x, a, &a);
  // COUNTS beside_lambda: accuracy == 'AAA'
  by_lambda(x, b, [&] { b = 50; });
  // COUNTS beside_itself: accuracy == 'AAA'
  job.run(x, &job);
  // COUNTS copy_beside_pointer: fp32 == 100; assumed == set()
  by_value(x, c, &c);
}

SCALE(registered) SCALE(not_registered) SCALE(registered_in_member) SCALE(registered_in_base)
SCALE(points_into_itself) SCALE(in_option_table)
struct Options { int n, m; Options() { keep(&n); } };
struct Program { Options options; };
struct Preset : Options { Preset() { n = 100; parse(); } };
struct Cursor { int n, *at = &n; };
struct Option { const char *name; void *target; };
void parse(Option *);
void constructors(float *x) {
  Options options;
  Program program;
  Cursor cursor;
  options.n = options.m = program.options.n = cursor.n = 100;
  parse();
  *cursor.at = 50;
  // COUNTS registered: accuracy == 'AAA'
  LAUNCH(registered, options.n);
  // COUNTS not_registered: fp32 == 100; assumed == set()
  LAUNCH(not_registered, options.m);
  // COUNTS registered_in_member: accuracy == 'AAA'
  LAUNCH(registered_in_member, program.options.n);
  // COUNTS points_into_itself: accuracy == 'AAA'
  LAUNCH(points_into_itself, cursor.n);
  Preset preset;
  // COUNTS registered_in_base: accuracy == 'AAA'
  LAUNCH(registered_in_base, preset.n);

  int n = 100;
  Option table[] = {{"n", &n}};
  parse(table);
  // COUNTS in_option_table: accuracy == 'AAA'
  LAUNCH(in_option_table, n);
}

SCALE(base_twice) SCALE(base_once)
struct Extent { int n; };
struct Rows : Extent {};
struct Columns : Extent {};
struct Shape : Rows, Columns {};
void bases(float *x) {
  Shape shape;
  shape.Rows::n = 100;
  shape.Columns::n = 50;
  // COUNTS base_twice: accuracy == 'AAA'
  LAUNCH(base_twice, shape.Rows::n);
  Rows rows;
  rows.n = 100;
  // COUNTS base_once: fp32 == 100; assumed == set()
  LAUNCH(base_once, rows.n);
}
