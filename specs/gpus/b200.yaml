name: B200
aliases: [B200-HGX]
arch: sm_100
default-for: [sm_100]
sms: 148
clock-mhz: 1965
memory-gib: 180
host-gb-per-s: 63
dram-gb-per-s: 7672
sustained-dram-gb-per-s: 7000
l2-mib: 126.5
l1-kib: 256
l2-gb-per-s: 23266 # 80 bytes for each SM and clock; 20500 has been measured on a B200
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
unverified: [fp16, bf16, l2-gb-per-s]
note: Bandwidth follows from the memory clock; 8000 GB/s is advertised.
sources:
  - "openxla/xla: GPU target specs"
  - "stas00/ml-engineering at 744d01e18b79: accelerator tables"
  - "NVIDIA/open-gpu-kernel-modules at df1c9a3de2be: product name table"
  - "glennklockwood.com/garden/processors"
  - "TileSight (arXiv 2607.22432), table 3: the L2 rate of B200"
  - "TileSight, arXiv 2607.22432, table 3: the sustained DRAM rate"
