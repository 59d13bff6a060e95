name: GB300
arch: sm_103
sms: 152
clock-mhz: 2070
memory-gib: 288
host-gb-per-s: 450
dram-gb-per-s: 7928
l2-mib: 129.25
l1-kib: 256
l2-gb-per-s: 25171 # 80 bytes for each SM and clock; 20500 has been measured on a B200
peak-tflops:
  fp64: 1.26
  tensor_fp64: 1.26
  fp32: 80.55
  fp16: 80.55
  bf16: 80.55
  tensor_tf32: 1250
  tensor_fp16: 2500
  tensor_bf16: 2500
  tensor_fp8: 5000
  tensor_fp4: 15000
  tensor_int8: 171
calculated: [dram-gb-per-s, fp64, fp32, tensor_tf32, tensor_fp16, tensor_bf16, tensor_fp8]
unverified: [tensor_fp64, fp16, bf16, tensor_int8, l2-gb-per-s, tensor_fp4]
note: One of the superchip's two GPUs. Its tensor peaks are those of B300, scaled as GB200's are from B200's.
sources:
  - "openxla/xla at 4336d12e0706: GPU target specs"
  - "NVlabs/SOLAR at 1a1bbecac368: B300_SXM.yaml, citing NVIDIA's data sheet"
  - "TileSight (arXiv 2607.22432), table 3: the L2 rate of B200"
