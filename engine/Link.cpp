#include "engine/Link.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

namespace roofline {

/// No file of the user's defines these, so none is searched for them.
static bool comesWithToolkit(const Function &F) {
  return F.isIntrinsic() || F.getName().starts_with("roofline.") ||
         Target::of(F).isRuntimeFunction(F);
}

static bool isKernelOf(const FileModel &Model, const Function &F) {
  return any_of(Model.Kernels,
                [&](const SourceKernel &Kernel) { return Kernel.Body == &F; });
}

LinkSymbols symbolsOf(const FileModel &Model) {
  LinkSymbols Symbols{.IsIncomplete = Model.HasErrors || !Model.Ir};
  if (!Model.Ir)
    return Symbols;
  // Only those that the user has declared. A constant's value may be elsewhere.
  for (const KernelInput &Scalar : Model.Variables)
    if (Scalar.Offset == 0 &&
        cast<GlobalVariable>(Scalar.Holder)->isDeclaration())
      Symbols.Undefined.push_back(Scalar.Holder->getName().str());
  for (const GlobalVariable &Variable : Model.Ir->globals())
    if (Variable.hasExternalLinkage() && !Variable.isDeclaration())
      Symbols.Variables.push_back(Variable.getName().str());
  for (const Function &F : *Model.Ir)
    if (F.isDeclaration()) {
      if (!F.use_empty() && !comesWithToolkit(F))
        Symbols.Undefined.push_back(F.getName().str());
    } else if (!F.isDiscardableIfUnused() && !isKernelOf(Model, F)) {
      (F.hasExternalLinkage() ? Symbols.Strong : Symbols.Weak)
          .push_back(F.getName().str());
    }
  return Symbols;
}

/// Leaves \p Other with nothing that \p Code has, so that linking replaces only
/// declarations and renames nothing.
static void keepApart(FileModel &Other, const LinkedFile &Wanted,
                      const StringSet<> &TakenElsewhere, const Module &Code) {
  for (SourceKernel &Kernel : Other.Kernels)
    Kernel.Body->deleteBody();
  // The linker refuses files that differ in such things as flushing denormals.
  if (NamedMDNode *Flags = Other.Ir->getModuleFlagsMetadata())
    Flags->eraseFromParent();
  for (GlobalValue &Own : Other.Ir->global_values()) {
    std::string Name = Own.getName().str();
    if (auto *Object = dyn_cast<GlobalObject>(&Own))
      Object->setComdat(nullptr);
    if (Own.hasLocalLinkage()) {
      while (Code.getNamedValue(Own.getName()))
        Own.setName(Own.getName() + ".1");
      continue;
    }
    const GlobalValue *Present = Code.getNamedValue(Name);
    bool IsTaken =
        (Present && !Present->isDeclaration()) ||
        (TakenElsewhere.contains(Name) && !Wanted.Symbols.contains(Name));
    if (!IsTaken || Own.isDeclaration() || Own.hasAppendingLinkage() ||
        Own.hasLinkOnceLinkage())
      continue;
    if (isa<GlobalVariable>(Own)) {
      Own.setLinkage(GlobalValue::LinkOnceODRLinkage);
    } else {
      // Its own file goes on calling it.
      Own.setLinkage(GlobalValue::InternalLinkage);
      while (Code.getNamedValue(Own.getName()) || Own.getName() == Name)
        Own.setName(Own.getName() + ".1");
    }
  }
}

static Error linkOne(FileModel &Model, FileModel Other,
                     const LinkedFile &Wanted, const StringSet<> &AllWanted) {
  for (const auto &[Name, Doubt] : Wanted.Symbols)
    for (const std::string &Reason : {Doubt, Other.Caveat})
      if (Function *Callee = Other.Ir->getFunction(Name);
          Callee && !Reason.empty())
        addCaveat(*Callee, Reason);
  keepApart(Other, Wanted, AllWanted, *Model.Ir);

  // A definition takes the place of a declaration, and its name.
  std::vector<std::pair<KernelInput, std::string>> Variables;
  for (const KernelInput &Input :
       concat<const KernelInput>(Model.Variables, Other.Variables))
    Variables.emplace_back(Input, Input.Holder->getName());
  if (Linker::linkModules(*Model.Ir, std::move(Other.Ir)))
    return inputError("the device code of other files cannot be linked to it");

  Model.Variables.clear();
  std::set<std::pair<const Value *, uint64_t>> Seen;
  for (auto &[Input, Holder] : Variables)
    if (Input.Holder = Model.Ir->getNamedGlobal(Holder);
        Input.Holder && Seen.emplace(Input.Holder, Input.Offset).second)
      Model.Variables.push_back(std::move(Input));
  Model.Hints.merge(Other.Hints);
  const auto &[Libraries, Promotions] = *Other.Functions;
  Model.Functions->Libraries.insert(Libraries.begin(), Libraries.end());
  Model.Functions->Promotions.insert(Promotions.begin(), Promotions.end());
  return Error::success();
}

Error linkModels(FileModel &Model, ArrayRef<LinkedFile> Others) {
  StringSet<> AllWanted;
  for (const LinkedFile &Wanted : Others)
    for (StringRef Name : make_first_range(Wanted.Symbols))
      AllWanted.insert(Name);
  for (const LinkedFile &Wanted : Others) {
    Expected<FileModel> Other =
        loadModel(Wanted.Contents, Model.Ir->getContext());
    if (!Other)
      return Other.takeError();
    if (Error Wrong = linkOne(Model, std::move(*Other), Wanted, AllWanted))
      return Wrong;
  }
  return Error::success();
}

} // namespace roofline
