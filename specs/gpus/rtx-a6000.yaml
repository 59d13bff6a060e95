name: RTX-A6000
aliases: [A6000]
arch: sm_86
sms: 84
threads-per-sm: 1536
blocks-per-sm: 16
clock-mhz: 1800
max-clock-mhz: 2100
memory-gib: 48
host-gb-per-s: 31.5
dram-gb-per-s: 768
l2-mib: 6
peak-tflops:
  fp64: 0.605
  fp32: 38.7
  fp16: 38.7
  bf16: 38.7
  tensor_tf32: 77.4
  tensor_fp16: 154.8
  tensor_bf16: 154.8
  tensor_int8: 309.7
calculated: [fp64]
unverified: [fp16, bf16, max-clock-mhz]
sources:
  - "CUDA 13.0: resident threads and blocks, as ptxas accepts them in launch bounds"
  - "openxla/xla at 4336d12e0706: GPU target specs"
  - "NVlabs/SOLAR: hardware profiles, citing NVIDIA's GA102 white paper"
