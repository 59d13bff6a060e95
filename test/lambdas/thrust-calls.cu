// A call of Thrust is one kernel, with the size that the call gives.
//
// REQUIRES: cuda
// RUN: %expect %s --gpu A100 -- -std=c++17
// RUN: roofline analyze %s --gpu A100 -- -std=c++17 | grep -c ' assumed$' | grep -x 3

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

// COUNTS dot: bound == "memory"; 16 * 2**24 <= unique_read < 16.1 * 2**24; accuracy
double dot(const double *a, const double *b) { return thrust::inner_product(thrust::device, a, a + (1 << 24), b, 0.0); }

// COUNTS Square: bound == "memory"; unique_read == 4 * even_share_num_items >= 2**25; accuracy
struct Square { __host__ __device__ float operator()(float x) const { return x * x; } };
float norm(thrust::device_vector<float> &a) { return thrust::transform_reduce(a.begin(), a.end(), Square(), 0.f, cuda::std::plus<float>()); }

// COUNTS twice: fp32 == 1000; read == write == 4000; accuracy
void twice(float *p) {
  thrust::for_each(thrust::device, thrust::counting_iterator<int>(0), thrust::counting_iterator<int>(1000), [=] __device__(int i) { p[i] *= 2; });
}
