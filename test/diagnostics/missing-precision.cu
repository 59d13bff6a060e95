// RUN: %check %arg-gpu=A100 %s 2>&1 | FileCheck %s
// RUN: %check %arg-gpu=H100 %s 2>&1 | count 0
// CHECK: :[[@LINE+1]]:17: warning: kernel 'eight_bit' has no verdict on A100-SXM-80GB: A100-SXM-80GB has no tensor_fp8 peak (it has
__global__ void eight_bit() {
  asm volatile("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 {d}, {a}, {b}, {c};");
}
