// The reference executor counts inline PTX as worked out by hand.
//
// clang-format off
// RUN: %clang %builtin --cuda-device-only -S -emit-llvm -O0 -g -fno-discard-value-names %s -o %t.ll
// RUN: sed -n 's|^// LAUNCH: ||p' %s | paste -sd, | sed 's/.*/[&]/' > %t.json
// RUN: roofline-reference %t.ll %t.json | FileCheck %s

#define SHARED(pointer) (unsigned)(size_t)(__attribute__((address_space(3))) void *)(pointer)

// 1 + 1 + 2 + 1 + 1 + 1 in fp32 and 2 + 1 in fp64; the comments and the maximum are free.
// LAUNCH: {"kernel": "arithmetic", "grid": [1], "block": [1]}
// CHECK: {"flops":{"fp32":7,"fp64":3},{{.*}}"kernel":"arithmetic"
__global__ void arithmetic(float x, double y) {
  asm("add.f32 %0, %0, 0f3F800000; // add.f32 %0, %0, %0;\n mul.rn.f32 %0, %0, 2.0; /* ; } */"
      "fma.rn.f32 %0, %0, %0, %0; div.rn.f32 %0, %0, %0; sqrt.rn.f32 %0, %0;"
      "ex2.approx.ftz.f32 %0, %0; max.f32 %0, %0, %0;"
      "fma.rn.f64 %1, %1, %1, %1; sub.f64 %1, %1, %1;" : "+f"(x), "+d"(y));
}

// Threads 0 to 4 load 16 bytes and the other 27 store 8; the inner p hides the outer.
// LAUNCH: {"kernel": "guards", "grid": [1], "block": [32]}
// CHECK: "kernel":"guards","requested_bytes":{"read":80,"write":216},{{.*}}"unique_bytes":{"read":80,"write":8}}
__global__ void guards(const float4 *in, float *out) {
  asm volatile("{ .reg .pred p; .reg .f32 v<4>; setp.lt.s32 p, %0, 0;"
               "{ .reg .pred p; setp.eq.s32 p, 0, 1; }"
               "@p ld.global.nc.v4.f32 {v0, v1, v2, v3}, [%1+16];"
               "@!p st.global.v2.f32 [%2+-8], {v0, v1}; }"
               :: "r"(threadIdx.x - 5), "l"(in + threadIdx.x), "l"(out));
}

// Lanes below 8 read element 2(3 lane + 1) & 15, which is each even one, and the others element -1.
// LAUNCH: {"kernel": "addresses", "grid": [1], "block": [16, 4]}
// CHECK: "kernel":"addresses","requested_bytes":{"read":256,"write":0},{{.*}}"unique_bytes":{"read":36,"write":0}}
__global__ void addresses(const float *in) {
  asm volatile("{ .reg .b32 lane, t; .reg .b64 at; .reg .pred p; mov.u32 lane, %%laneid;"
               "mad.lo.s32 t, lane, 3, 1; shl.b32 t, t, 1; and.b32 t, t, 0xf;"
               "setp.lo.u32 p, lane, 8; selp.s32 t, t, -1, p; cvt.s64.s32 at, t;"
               "mul.lo.s64 at, at, 4; add.s64 at, at, %0; ld.f32 t, [at]; }" :: "l"(in));
}

// Each of 3 threads updates 4 + 8 + 4 global bytes and 4 shared ones.
// LAUNCH: {"kernel": "atomics", "grid": [1], "block": [3]}
// CHECK: {"flops":{"fp16":6,"fp32":3,"fp64":3},{{.*}}"kernel":"atomics","requested_bytes":{"read":48,"write":48},"shared_bytes":{"read":12,"write":12},{{.*}}"unique_bytes":{"read":16,"write":16}}
__global__ void atomics(char *data, float x) {
  __shared__ int tile[2];
  asm volatile("atom.global.add.f32 %0, [%1], %0; red.add.f64 [%1+8], 1.0;"
               "red.global.add.noftz.f16x2 [%1+4], %2; red.shared.max.s32 [%2+4], 1;"
               : "+f"(x) : "l"(data), "r"(SHARED(tile)));
}

// Up by 4 leaves 28 lanes; down by 3 in segments of 8 leaves 20.
// LAUNCH: {"kernel": "scan", "grid": [1], "block": [32]}
// CHECK: {"flops":{"fp32":48,"fp64":0},{{.*}}"kernel":"scan"
__global__ void scan(float x) {
  asm volatile("{ .reg .f32 v; .reg .pred p;"
               "shfl.sync.up.b32 v|p, %0, 4, 0, -1; @p add.f32 %0, %0, v;"
               "shfl.sync.down.b32 v|p, %0, 3, 0x181f, -1; @p add.f32 %0, %0, v; }" : "+f"(x));
}

// Each of 4 threads writes 8 + 16 + 4 bytes and reads 8 + 4t; only thread 0 reads the last 4.
// LAUNCH: {"kernel": "copies", "grid": [1], "block": [4]}
// CHECK: "kernel":"copies","requested_bytes":{"read":60,"write":0},"shared_bytes":{"read":0,"write":112},{{.*}}"unique_bytes":{"read":12,"write":0}}
__global__ void copies(const char *in) {
  __shared__ float4 tile;
  asm volatile("{ cp.async.ca.shared.global [%0], [%1], 8; cp.async.cg.shared.global [%0], [%1], 16, %2;"
               ".reg .pred skip; setp.ne.u32 skip, %2, 0; cp.async.ca.shared.global [%0], [%1], 4, skip;"
               "cp.async.commit_group; cp.async.wait_group 0; }"
               :: "r"(SHARED(&tile)), "l"(in), "r"(4 * threadIdx.x));
}

// Each of 2 threads brings in n bytes and sends out 32.
// LAUNCH: {"kernel": "bulk", "grid": [1], "block": [2], "args": {"n": 48}}
// CHECK: "kernel":"bulk","requested_bytes":{"read":96,"write":64},"shared_bytes":{"read":64,"write":96},{{.*}}"unique_bytes":{"read":48,"write":32}}
__global__ void bulk(char *data, int n) {
  __shared__ float4 tile[4];
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%0+48];"
               "cp.async.bulk.global.shared::cta.bulk_group [%1], [%0], 32;"
               :: "r"(SHARED(tile)), "l"(data), "r"(n));
}

// Each of 2 warps loads 4 + 1 matrices of 128 bytes and stores 2.
// LAUNCH: {"kernel": "rows", "grid": [1], "block": [64]}
// CHECK: "kernel":"rows",{{.*}}"shared_bytes":{"read":1280,"write":512}
__global__ void rows() {
  __shared__ float4 tile[64];
  asm volatile("{ .reg .b32 r<4>; ldmatrix.sync.aligned.m8n8.x4.shared.b16 {r0, r1, r2, r3}, [%0];"
               "ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {r0}, [%0];"
               "stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {r0, r1}; }" :: "r"(SHARED(tile + threadIdx.x)));
}

// Four warps do 2mnk each, and 4 times that for m8n8k4 in f16; together they do one wgmma.
// The operands are left out, since the count does not rest on them.
// LAUNCH: {"kernel": "products", "grid": [1], "block": [128]}
// CHECK: {"flops":{"fp32":0,"fp64":0,"tensor_bf16":32768,"tensor_fp16":8192,"tensor_fp4":65536,"tensor_fp64":2048,"tensor_fp8":65536,"tensor_int8":16384,"tensor_tf32":24576},{{.*}}"kernel":"products"
__global__ void products() {
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f32.f16.f16.f32;"
               "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64;"
               "mma.sp.sync.aligned.m16n8k32.row.col.f32.bf16.bf16.f32;"
               "mma.sync.aligned.m8n8k32.row.col.s32.u4.s4.s32;"
               "mma.sync.aligned.m16n8k32.row.col.f16.e4m3.e5m2.f16;"
               "mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e2m1.f32;"
               "mma.sync.aligned.m16n8k64.row.col.kind::mxf4.block_scale.f32.e2m1.e2m1.f32.ue8m0;"
               "wgmma.mma_async.sync.aligned.m64n24k8.f32.tf32.tf32;");
}
