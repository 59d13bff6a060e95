// RUN: %check %s > %t.plain 2>&1
// RUN: FileCheck %s --check-prefix=ONCE -DGPU=H100-SXM < %t.plain
// ONCE: warning: kernel 'scale' is memory-bound on [[GPU]]:
// ONCE-NOT: {{warning:|remark:|error:}}

// The same at any optimisation level, and not promoted by -Werror.
// RUN: %check -O0 -g %s 2>&1 | diff - %t.plain
// RUN: %check -O3 -Werror %s 2>&1 | diff - %t.plain
// RUN: %check -w %s 2>&1 | count 0

// Once, however many architectures.
// RUN: %check --cuda-gpu-arch=sm_80 %s 2>&1 | FileCheck %s --check-prefix=ONCE -DGPU=A100-SXM-80GB
// RUN: %check --offload-arch=sm_80,sm_90,sm_90a,sm_75 %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONCE -DGPU=H100-SXM
// RUN: %check --offload-arch=sm_80,sm_90 %arg-gpu='rtx 3090' %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ONCE -DGPU=RTX-3090

// RUN: not %check %arg-werror %s 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: kernel 'scale' is memory-bound
// RUN: %check %arg-disable=memory-bound %s 2>&1 | count 0
// RUN: echo 'disable: [roofline-memory-bound]' > %t.yaml
// RUN: %check %arg-config=%t.yaml %s 2>&1 | count 0
// RUN: %check %arg-config=%t.yaml %arg-enable=memory-bound %s 2>&1 | diff - %t.plain

// RUN: %check -w %arg-remarks %s 2>&1 | FileCheck %s --check-prefix=REMARKS
// REMARKS: remark: kernel 'scale' is memory-bound
// REMARKS: remark: kernel 'idle' has no verdict on H100-SXM: it does no floating-point work

// RUN: rm -rf %t.json %t.dir
// RUN: %check -w --cuda-gpu-arch=sm_89 %arg-json=%t.json %arg-grid=100000 %arg-block=32 %s
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// RUN: %check -w --cuda-gpu-arch=sm_89 %arg-json=%t.dir/ %arg-grid=100000 %arg-block=32 %s
// RUN: diff %t.json %t.dir/options.cu-*.json
// JSON: "gpu": "RTX-4090",
// JSON-NEXT: "gpu_choice": "the usual part for sm_89"
// JSON: "rule": "roofline-memory-bound"
// JSON: "fp32": 3200000

// A mistake is named, and the compile goes on.
// RUN: %check %arg-remark %arg-disable=memory %arg-json=%t.json/no %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MISTAKES
// MISTAKES: warning: cannot write the report:
// MISTAKES: warning: -fplugin-arg-roofline-remark: unknown option 'remark'; did you mean 'remarks'?
// MISTAKES: warning: -fplugin-arg-roofline-disable=memory: unknown rule 'memory'
// MISTAKES: warning: kernel 'scale'
// RUN: %check -w %arg-json=%t.json/no %s 2>&1 | grep 'cannot write the report'
// RUN: %check %arg-gpu=H10 %s 2>&1 | FileCheck %s --check-prefix=NO-GPU
// NO-GPU: warning: unknown GPU 'H10'; did you mean
// NO-GPU-NOT: warning:

__global__ void scale(float *x) { x[blockIdx.x * blockDim.x + threadIdx.x] *= 2.0f; }
__global__ void idle() {}
