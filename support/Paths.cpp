#include "support/Paths.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>

using namespace llvm;

namespace roofline {

std::string absolutePath(StringRef Path, StringRef Directory) {
  namespace fs = std::filesystem;
  fs::path Whole = fs::absolute(
      fs::path(Directory.empty() ? "." : Directory.str()) / Path.str());
  // After a link, ".." is not where it seems to be.
  std::error_code Failure;
  if (is_contained(Whole, ".."))
    if (fs::path Real = fs::canonical(Whole, Failure);
        !Failure && !fs::equivalent(Real, Whole.lexically_normal(), Failure))
      return Real;
  std::string Normal = Whole.lexically_normal();
  return Normal.size() > 1 ? StringRef(Normal).rtrim('/').str() : Normal;
}

std::string realPath(StringRef Path) {
  std::error_code Failure;
  std::string Whole = absolutePath(Path),
              Real = std::filesystem::weakly_canonical(Whole, Failure);
  return Failure ? Whole : Real;
}

std::string shortPath(StringRef Path) {
  Path.consume_front(absolutePath(".") + "/");
  return Path.str();
}

} // namespace roofline
