#ifndef ROOFLINE_TOOLS_CHECK_SURVEY_H
#define ROOFLINE_TOOLS_CHECK_SURVEY_H

#include "model/gate/GateReport.h"
#include "tools/check/Project.h"

namespace roofline {

/// Analyses the selected files, and counts the launches that have changed again
/// at the baseline's sizes.
llvm::Expected<Survey> survey(const CheckOptions &Options, const Project &In,
                              std::vector<Compilation> Sources);

/// Likewise from the JSON reports of earlier runs, which must have every shard.
llvm::Expected<Survey> mergeSurveys(llvm::ArrayRef<std::string> Paths);

/// Whether a survey has seen every kernel of a file.
class SurveyCoverage {
public:
  SurveyCoverage(const SurveyScope &Of, std::string Root)
      : Files(Of.Files.begin(), Of.Files.end()), Root(std::move(Root)),
        IsWhole(Of.IsWhole && Of.Shards <= 1) {}
  bool operator()(const std::string &File) const;

private:
  std::set<std::string> Files;
  std::string Root;
  bool IsWhole;
};

} // namespace roofline

#endif
