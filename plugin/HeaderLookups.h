#ifndef ROOFLINE_PLUGIN_HEADERLOOKUPS_H
#define ROOFLINE_PLUGIN_HEADERLOOKUPS_H

#include <set>
#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
class SourceManager;
} // namespace clang

namespace roofline {

struct FilesRead;

/// Every path at which a compile looks for a file. Its result rests on the
/// misses too: a header that appears at one would hide another, or turn a
/// __has_include.
class HeaderLookups {
public:
  /// Call it before the first include. The result lasts as long as the compile.
  static const HeaderLookups &watch(clang::CompilerInstance &Compiler);

  /// \p Read may have another pass's already.
  void addTo(FilesRead &Read, const clang::SourceManager &Sources) const;
  std::vector<std::string> absentFromUserFolders() const;
  bool isInSystemFolder(const std::string &Path) const;

private:
  class Recorder;

  /// A missing folder stands for all that would be in it.
  std::set<std::string> Found, Absent;
  std::vector<std::string> SystemFolders;
};

/// The main file and its headers, without the system's.
std::vector<std::string> userFilesRead(const clang::SourceManager &Sources);

} // namespace roofline

#endif
