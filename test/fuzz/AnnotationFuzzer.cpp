#include "model/settings/Annotation.h"

extern "C" int LLVMFuzzerTestOneInput( // NOLINT(readability-identifier-naming)
    const uint8_t *Data, size_t Size) {
  using namespace roofline;
  llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  llvm::consumeError(
      parseAnnotation(annotationText(Text).value_or(Text), {}).takeError());
  return 0;
}
