#include <cublasLt.h>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

struct Twice { __device__ float operator()(float x) const { return 2 * x; } };

int main() {
  thrust::device_vector<float> x(1 << 22, 1), y(1 << 22);
  thrust::transform(x.begin(), x.end(), y.begin(), Twice());
  thrust::reduce(y.begin(), y.end());

  float *a = x.data().get(), one = 1, zero = 0;
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_T, 1024, 2048, 512, &one, a, 1024, a, 2048, &zero, a, 1024);
  cublasSgemv(blas, CUBLAS_OP_T, 1000, 3000, &one, a, 1000, a, 1, &one, a, 1);
  cublasSetMathMode(blas, CUBLAS_TF32_TENSOR_OP_MATH);
  cublasSgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 64, 32, 16, &one, a, 64, 0, a, 16, 512, &zero, a, 64, 2048, 10);
  cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 256, 128, 64, &one, a, CUDA_R_16F, 256, a, CUDA_R_16F, 64, &one, a,
               CUDA_R_32F, 256, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
  cublasSaxpy(blas, 100, &one, a, 1, a, 1);

  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t product;
  cublasLtMatrixLayout_t left, right, out;
  cublasOperation_t transpose = CUBLAS_OP_T;
  cublasLtCreate(&lt);
  cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &transpose, sizeof transpose);
  cublasLtMatrixLayoutCreate(&left, CUDA_R_16BF, 96, 300, 96);
  cublasLtMatrixLayoutCreate(&right, CUDA_R_16BF, 96, 200, 96);
  cublasLtMatrixLayoutCreate(&out, CUDA_R_16BF, 300, 200, 300);
  static_assert(sizeof(cublasLtMatmulHeuristicResult_t) == 96);
  cublasLtMatmul(lt, product, &one, a, left, a, right, &zero, a, out, a, out, nullptr, nullptr, 0, 0);
}
