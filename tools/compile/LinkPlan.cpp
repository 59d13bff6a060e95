#include "tools/compile/LinkPlan.h"

#include "tools/compile/BuildFlags.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace roofline {

bool isRelocatable(const Compilation &Job) {
  return is_contained(Job.CompilerFlags, "-fgpu-rdc") ||
         is_contained(Job.CompilerFlags, "-fcuda-rdc");
}

void DefinitionIndex::add(const Compilation &Job, const StoredModel &Model) {
  for (const std::string &Name : Model.Symbols.Strong)
    ByName[Name].push_back({&Job, &Model, false});
  for (const std::string &Name : Model.Symbols.Weak)
    ByName[Name].push_back({&Job, &Model, true});
}

/// Greater for a file that is more likely to be in one program with \p Caller.
static auto likelihoodOf(const Compilation &Job, const Compilation &Caller) {
  std::string A = absolutePath(Job.File), B = absolutePath(Caller.File);
  auto [Own, Other] = std::mismatch(sys::path::begin(A), sys::path::end(A),
                                    sys::path::begin(B), sys::path::end(B));
  return std::tuple(std::distance(sys::path::begin(A), Own),
                    Job.CompilerFlags == Caller.CompilerFlags,
                    -std::distance(Own, sys::path::end(A)), A,
                    Job.CompilerFlags);
}

std::vector<Dependency>
DefinitionIndex::dependenciesOf(const Compilation &Job,
                                const StoredModel &Model) const {
  std::vector<Dependency> Found;
  SetVector<StringRef> Needed;
  Needed.insert(Model.Symbols.Undefined.begin(), Model.Symbols.Undefined.end());
  for (size_t Next = 0; Next < Needed.size(); ++Next) {
    StringRef Name = Needed[Next];
    auto Known = ByName.find(Name);
    if (Known == ByName.end() || is_contained(Model.Symbols.Strong, Name) ||
        is_contained(Model.Symbols.Weak, Name))
      continue;
    const Definition &Chosen = *max_element(
        Known->second, [&](const Definition &A, const Definition &B) {
          return std::pair(!A.IsWeak, likelihoodOf(*A.Job, Job)) <
                 std::pair(!B.IsWeak, likelihoodOf(*B.Job, Job));
        });
    bool HasRival = any_of(Known->second, [&](const Definition &Other) {
      // The instantiations of a template are the same in every file.
      return !Other.IsWeak && Other.Model->Contents != Chosen.Model->Contents;
    });

    auto Entry = find_if(Found, [&](const Dependency &Earlier) {
      return Earlier.Model == Chosen.Model;
    });
    if (Entry == Found.end()) {
      Entry = Found.insert(Entry, {Chosen.Job, Chosen.Model});
      const std::vector<std::string> &More = Chosen.Model->Symbols.Undefined;
      Needed.insert(More.begin(), More.end());
    }
    Entry->Functions[Name.str()] =
        HasRival ? "the build defines '" + demangle(Name) +
                       "' more than once; the one in '" +
                       sys::path::filename(Chosen.Job->File).str() +
                       "' nearest to the caller is taken"
                 : "";
  }
  return Found;
}

} // namespace roofline
