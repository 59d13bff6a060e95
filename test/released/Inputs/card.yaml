name: "Fake GPU"
arch: sm_89
sms: 25
threads-per-sm: 1280
blocks-per-sm: 10
clock-mhz: 1234
l2-mib: 4
dram-gb-per-s: 2048
l2-gb-per-s: 1228.8
l1-gb-per-s: 2048
shared-gb-per-s: 2048
warp-gips: 256
launch-us: 3
peak-tflops:
  fp64: 16.384
  fp32: 16.384
  fp16: 32.768
  bf16: 32.768
  tensor_fp64: 16.384
  tensor_tf32: 65.536
  tensor_fp16: 131.072
  tensor_bf16: 131.072
  tensor_int8: 262.144
  tensor_fp8: 262.144
sources: [roofline measure]
