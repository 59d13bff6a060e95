#ifndef ROOFLINE_ENGINE_ENGINE_H
#define ROOFLINE_ENGINE_ENGINE_H

// The engine puts questions to the model of a file. A warning, a hover, the
// gate and a measured verdict differ only in their Question. The work is done
// in a forked process, so a crash or a hang costs one kernel and becomes a
// problem in the report.
//
//   Question Asked{.KernelName = "saxpy"};
//   cantFail(Asked.Shape.setArg("n=1e8"));
//   Answer Given = askStored({"k.cu", "sm_80", "A100"}, Asked,
//                            {Stored.Contents}, &Disk);
//
// The plugin asks a model that it has in memory. The command asks a
// StoredModel, which it gets from the Cache or from a run of clang.

#include "engine/Link.h"
#include "engine/Question.h"

namespace roofline {

class Cache;

/// Runs in the forked process, and may change whatever it likes there.
using MakeModel = llvm::function_ref<FileModel()>;

/// \p Declines gets the architecture of the GPU that the user has named, if
/// any. If it returns true, there is no answer.
std::optional<Answer>
ask(const Setup &For, const Question &Asked, MakeModel Make,
    llvm::function_ref<bool(llvm::StringRef ChosenArch)> Declines = nullptr);

/// A file's model, with the files that it calls into.
struct LinkedModel {
  /// From saveModel.
  llvm::StringRef Contents;
  std::vector<LinkedFile> Others;

  /// Equal for equal contents.
  std::string digest() const;
};

/// The kernels that had to be normalised are kept in \p Disk for the next
/// question. It may be null.
Answer askStored(const Setup &For, const Question &Asked,
                 const LinkedModel &Stored, const Cache *Disk);

/// The answer of an analysis that failed as a whole.
Answer failedAnswer(const Setup &For, llvm::StringRef Cause);

} // namespace roofline

#endif
