#ifndef ROOFLINE_TOOLS_INSTALLEDGPU_H
#define ROOFLINE_TOOLS_INSTALLEDGPU_H

#include "support/Input.h"
#include "support/Process.h"

namespace roofline {

/// What nvidia-smi says of the first GPU, such as its "name".
inline llvm::Expected<std::string> askDriver(const std::string &Field) {
  llvm::Expected<std::string> Lines =
      outputOf({"nvidia-smi", "--query-gpu=" + Field, "--format=csv,noheader"});
  std::string Cause = "nvidia-smi lists none";
  if (!Lines)
    Cause = llvm::toString(Lines.takeError());
  else if (llvm::StringRef First =
               llvm::StringRef(*Lines).split('\n').first.trim();
           !First.empty())
    return First.str();
  return inputError("cannot detect the GPU, as " + Cause +
                    "; name it with --gpu");
}

} // namespace roofline

#endif
