#include "model/rules/advice/Culprits.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

static bool resemblesMatrixProduct(const Counts &Work,
                                   const Breakdown &Detail) {
  const Integer &Operands = Work.Bytes[UniqueBytes].Read;
  // A load that only fills shared memory is not a use.
  Integer Uses = Work.Bytes[RequestedBytes].Read +
                 Work.Bytes[SharedBytes].Read - Work.Bytes[SharedBytes].Write;
  return Operands != 0 && isAtLeast(Uses, threshold::MatrixReuse, Operands) &&
         isMoreThan(total(Work.Flops), threshold::MatrixFlopsPerSpecialFunction,
                    Detail.SpecialFunctions);
}

std::optional<std::string> adviseTensorCores(const AdviceInput &In) {
  bool UsesThem = any_of(AllPrecisions, [&](Precision P) {
    return isTensor(P) && In.Work.Flops[P] != 0;
  });
  const Verdict &V = In.Launch.Result;
  if (UsesThem || V.side() != Boundedness::Compute ||
      !resemblesMatrixProduct(In.Work, In.Detail))
    return std::nullopt;
  for (auto [Plain, Tensor] : {std::pair{Fp64, TensorFp64},
                               {Fp32, TensorTf32},
                               {Fp16, TensorFp16},
                               {Bf16, TensorBf16}})
    if (V.Dominant == Plain && peakGain(In, Tensor) >= threshold::NotableGain)
      return formatv("use tensor cores if this is a matrix product: the {0} "
                     "peak is {1} times the {2} peak",
                     PrecisionNames[Tensor], rounded(peakGain(In, Tensor)),
                     PrecisionNames[Plain])
          .str();
  return std::nullopt;
}

} // namespace roofline
