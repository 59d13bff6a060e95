name: B300
aliases: [B300-HGX, B300 SXM6 AC]
arch: sm_103
default-for: [sm_103]
sms: 148
clock-mhz: 2032
memory-gib: 288
host-gb-per-s: 126
dram-gb-per-s: 7672
l2-mib: 126.5
l1-kib: 256
l2-gb-per-s: 24059 # 80 bytes for each SM and clock; 20500 has been measured on a B200
peak-tflops:
  fp64: 1.2
  tensor_fp64: 1.2
  fp32: 76.99
  fp16: 76.99
  bf16: 76.99
  tensor_tf32: 1125
  tensor_fp16: 2250
  tensor_bf16: 2250
  tensor_fp8: 4500
  tensor_fp4: 13500
  tensor_int8: 153.5
calculated: [dram-gb-per-s, fp32]
unverified: [fp16, bf16, l2-gb-per-s]
note: Bandwidth follows from the memory clock.
sources:
  - "device read-outs published by users"
  - "NVlabs/SOLAR at 1a1bbecac368: B300_SXM.yaml, citing NVIDIA's data sheet"
  - "TileSight (arXiv 2607.22432), table 3: the L2 rate of B200"
