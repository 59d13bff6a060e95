#ifndef ROOFLINE_TOOLS_CHECK_EDITS_H
#define ROOFLINE_TOOLS_CHECK_EDITS_H

#include "tools/check/Project.h"

namespace roofline {

/// The lines that the change under review edits: what git sees since the merge
/// base with a revision, or else since the last commit. There are none unless
/// the baseline is known to be older than they are.
class Edits {
public:
  Edits(const Project &In, std::string Revision)
      : In(In), Revision(Revision.empty() ? "HEAD" : std::move(Revision)) {}

  /// \p File is from the root.
  bool touch(const std::string &File, unsigned FirstLine, unsigned LastLine);

private:
  /// The first and the last line of each edit.
  using Hunks = std::vector<std::pair<unsigned, unsigned>>;

  const Hunks &hunksOf(const std::string &File);
  bool followBaseline();

  const Project &In;
  std::string Revision;
  std::optional<bool> FollowBaseline;
  std::map<std::string, Hunks> Known;
};

} // namespace roofline

#endif
