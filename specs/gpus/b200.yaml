name: B200
aliases: [B200-HGX]
arch: sm_100
default-for: [sm_100, sm_101, sm_103, sm_110]
sms: 148
clock-mhz: 1965
dram-gb-per-s: 7672
l2-mib: 126.5
l1-kib: 256
peak-tflops:
  fp64: 37.2
  tensor_fp64: 37.2
  fp32: 74.4
  fp16: 74.4
  bf16: 74.4
  tensor_tf32: 1125
  tensor_fp16: 2250
  tensor_bf16: 2250
  tensor_fp8: 4500
  tensor_fp4: 9000
  tensor_int8: 4500
calculated: [dram-gb-per-s, fp64, tensor_fp64, fp32]
unverified: [fp16, bf16]
note: Bandwidth follows from the memory clock; 8000 GB/s is advertised.
sources:
  - "openxla/xla: GPU target specs"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "glennklockwood.com/garden/processors"
