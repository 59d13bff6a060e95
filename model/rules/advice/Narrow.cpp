#include "model/rules/advice/Culprits.h"
#include "specs/Ceilings.h"
#include "support/Units.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

/// Only the arrays that are known to hold the wide type would shrink.
std::optional<std::string> adviseNarrowStorage(const AdviceInput &In) {
  if (total(In.Work.Flops) == 0 || !waitsForDram(In))
    return std::nullopt;
  for (int64_t Bytes : {8, 4}) {
    Integer Wide = 0;
    for (const ArrayTraffic &Array : In.Detail.Arrays)
      if (Array.Space == Storage::Global &&
          any_of(In.Detail.Accesses, [&](const AccessCost &A) {
            return A.Space == Array.Space && A.Array == Array.Name &&
                   A.RealBytes == Bytes;
          }))
        Wide += Array.DramBytes;
    if (Wide != 0 &&
        isAtLeast(Wide, threshold::NarrowableTraffic, In.Work.DramBytes))
      return formatv("narrow the stored type to {0} if accuracy allows; that "
                     "saves {1}% of the bytes",
                     Bytes == 8 ? "float" : "half or bfloat16",
                     rounded(50 * ratio(Wide, In.Work.DramBytes)))
          .str();
  }
  return std::nullopt;
}

std::optional<std::string> adviseNarrowArithmetic(const AdviceInput &In) {
  for (auto [Wide, Narrow] : {std::pair{Fp64, Fp32},
                              {Fp32, Fp16},
                              {TensorFp64, TensorTf32},
                              {TensorTf32, TensorFp16},
                              {TensorFp16, TensorFp8},
                              {TensorBf16, TensorFp8},
                              {TensorFp8, TensorFp4}})
    if (In.Launch.Result.Dominant == Wide &&
        peakGain(In, Narrow) >= threshold::NotableGain)
      return formatv("narrow the type if accuracy allows: the {0} peak is {1} "
                     "times the {2} peak",
                     PrecisionNames[Narrow], rounded(peakGain(In, Narrow)),
                     PrecisionNames[Wide])
          .str();
  return std::nullopt;
}

std::optional<std::string> adviseAvoidConversions(const AdviceInput &In) {
  if (!takesRoofTime(In, In.Detail.Fp64Conversions,
                     Ceilings(In.On).Fp64Conversions.Value))
    return std::nullopt;
  return "conversions to and from double take the time; keep the arithmetic in "
         "one precision";
}

} // namespace roofline
