name: L40S
arch: sm_89
sms: 142
threads-per-sm: 1536
blocks-per-sm: 24
clock-mhz: 2520
memory-gib: 48
host-gb-per-s: 31.5
dram-gb-per-s: 864
l2-mib: 96
peak-tflops:
  fp64: 1.43
  fp32: 91.6
  fp16: 91.6
  bf16: 91.6
  tensor_tf32: 183
  tensor_fp16: 362
  tensor_bf16: 362
  tensor_fp8: 733
  tensor_int8: 733
unverified: [bf16]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "deviceQuery listings published by users"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "resellers' copies of NVIDIA's tables"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
