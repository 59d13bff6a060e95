#include "model/rules/Describe.h"
#include "model/rules/advice/Culprits.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace roofline {

std::optional<std::string> adviseKeepInRegisters(const AdviceInput &In) {
  const ArrayTraffic *Local =
      busiestArray(In, Storage::Local, [&](const ArrayTraffic &A) {
        return bytesAt(In.Lowest.Name, A);
      });
  if (!Local)
    return std::nullopt;
  return formatv("keep {0} in registers: make it small, and its subscripts "
                 "constant",
                 describeArray(Local->Name, Local->Space))
      .str();
}

} // namespace roofline
