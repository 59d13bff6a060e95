#include "plugin/KernelNames.h"

#include "model/report/Labels.h"
#include "plugin/Libraries.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace roofline {

static std::string displayNameOf(const NamedDecl &D, bool Qualified = true) {
  PrintingPolicy Short = D.getASTContext().getPrintingPolicy();
  Short.SuppressUnwrittenScope = true;
  Short.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  D.getNameForDiagnostic(Out, Short, Qualified);
  return Name;
}

static Location definitionOf(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return placeOf(Function.getASTContext().getSourceManager(),
                 (Pattern ? *Pattern : Function).getLocation());
}

/// The array of an element such as `a[i]` or `fields.rho(i, j)`, unless it is
/// the lambda's own.
static StringRef arrayOf(const Expr &Element, const CXXMethodDecl &Lambda) {
  const Expr *Bare = Element.IgnoreParenImpCasts();
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Bare))
    return arrayOf(*Subscript->getBase(), Lambda);
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(Bare))
    return arrayOf(*Call->getArg(0), Lambda);
  if (const auto *Operator = dyn_cast<UnaryOperator>(Bare))
    return arrayOf(*Operator->getSubExpr(), Lambda);
  if (const auto *Member = dyn_cast<MemberExpr>(Bare);
      Member && Member->getMemberDecl()->getIdentifier()) {
    StringRef Holder = arrayOf(*Member->getBase(), Lambda);
    bool IsOfElement = isa<ArraySubscriptExpr, CXXOperatorCallExpr>(
        Member->getBase()->IgnoreParenImpCasts());
    return Holder.empty() || IsOfElement ? Holder
                                         : Member->getMemberDecl()->getName();
  }
  if (isa<CXXThisExpr>(Bare))
    return "this";
  const auto *Name = dyn_cast<DeclRefExpr>(Bare);
  return Name && Name->getDecl()->getIdentifier() &&
                 !Lambda.Encloses(Name->getDecl()->getDeclContext())
             ? Name->getDecl()->getName()
             : "";
}

static StringRef firstArrayWritten(const Stmt *In,
                                   const CXXMethodDecl &Lambda) {
  if (!In)
    return "";
  const auto *Plain = dyn_cast<BinaryOperator>(In);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(In);
  if (const Expr *Target = Plain && Plain->isAssignmentOp() ? Plain->getLHS()
                           : Overloaded && Overloaded->isAssignmentOp()
                               ? Overloaded->getArg(0)
                               : nullptr)
    if (StringRef Name = arrayOf(*Target, Lambda); !Name.empty())
      return Name;
  for (const Stmt *Child : In->children())
    if (StringRef Name = firstArrayWritten(Child, Lambda); !Name.empty())
      return Name;
  return "";
}

/// The text that a call of a library begins with.
static std::string labelIn(const CallExpr *Call) {
  const Stmt *First =
      Call && Call->getNumArgs() > 0 ? Call->getArg(0) : nullptr;
  while (isa_and_nonnull<CastExpr, CXXConstructExpr, MaterializeTemporaryExpr,
                         CXXBindTemporaryExpr, ParenExpr>(First) &&
         !First->children().empty())
    First = *First->child_begin();
  const auto *Text = dyn_cast_or_null<StringLiteral>(First);
  std::string Label = Text && Text->isOrdinary() ? Text->getString().str() : "";
  llvm::erase_if(Label, [](unsigned char C) { return std::iscntrl(C) != 0; });
  return Label;
}

static std::string capturesOf(const CXXRecordDecl &Class) {
  SmallVector<std::string> Names;
  if (Class.isLambda()) {
    for (const LambdaCapture &Each : Class.captures())
      Names.push_back(Each.capturesVariable()
                          ? Each.getCapturedVar()->getNameAsString()
                          : "this");
  } else {
    for (const FieldDecl *Field : Class.fields())
      Names.push_back(Field->getNameAsString());
  }
  llvm::sort(Names);
  return "(" + llvm::join(Names, ", ") + ")";
}

/// What tells it from the other kernels of its function or class.
static std::string purposeOf(const UserCode &Origin) {
  if (!Origin.Callable)
    return Origin.Call->getDirectCallee()->getNameAsString();
  if (Origin.isLambda())
    return firstArrayWritten(Origin.Callable->getBody(), *Origin.Callable)
        .str();
  // Kokkos picks among a functor's operators by a tag.
  const CXXRecordDecl *Tag = Origin.Callable->param_empty()
                                 ? nullptr
                                 : Origin.Callable->getParamDecl(0)
                                       ->getType()
                                       .getNonReferenceType()
                                       ->getAsCXXRecordDecl();
  return Tag && Tag->hasDefinition() && Tag->isEmpty()
             ? displayNameOf(*Tag, false)
             : "";
}

static const NamedDecl *namesakeOf(const UserCode &Origin) {
  if (Origin.Callable && !Origin.isLambda())
    return Origin.Callable->getParent();
  if (const FunctionDecl *Function = Origin.enclosingFunction())
    return Function;
  return Origin.Callable
             ? dyn_cast_or_null<NamedDecl>(
                   Origin.Callable->getParent()->getLambdaContextDecl())
             : nullptr;
}

static void describe(const UserCode &Origin, KernelInfo &Into) {
  // Nobody has typed a longer name into a setting.
  constexpr size_t LongestAlias = 256;
  const FunctionDecl &Kernel = *Origin.Kernel;
  Into.Name = Kernel.getNameAsString();
  Into.DisplayName = displayNameOf(Kernel);
  Into.Where = definitionOf(Kernel);
  Into.InLibrary = isInLibrary(Kernel);
  if (std::string Qualified = Kernel.getQualifiedNameAsString();
      Qualified != Into.Name)
    Into.Aliases.push_back(Qualified);
  if (!Origin.Callable && !Origin.Call)
    return;
  if (Into.DisplayName.size() <= LongestAlias)
    Into.Aliases.push_back(Into.DisplayName);
  const NamedDecl *Namesake = namesakeOf(Origin);
  Into.DisplayName = Namesake ? displayNameOf(*Namesake) : "lambda";
  if (Namesake)
    llvm::append_values(Into.Aliases,
                        withoutArguments(Namesake->getNameAsString()),
                        withoutArguments(Into.DisplayName), Into.DisplayName);
  Into.Where = Origin.Callable
                   ? definitionOf(*Origin.Callable)
                   : placeOf(Kernel.getASTContext().getSourceManager(),
                             Origin.Call->getBeginLoc());
  Into.InLibrary =
      Origin.IsSpare || (Origin.Callable && isInLibrary(*Origin.Callable));
  Into.Captures =
      Origin.Callable ? capturesOf(*Origin.Callable->getParent()) : "()";
}

void nameKernels(ArrayRef<UserCode> Origins,
                 MutableArrayRef<SourceKernel> Kernels) {
  struct Entry {
    const UserCode *Origin;
    KernelInfo *Info;
    std::string Function;
  };
  std::vector<Entry> Entries;
  for (auto [Origin, Kernel] : llvm::zip(Origins, Kernels)) {
    KernelInfo &Info = Kernel.Report;
    describe(Origin, Info);
    if (!Info.Captures.empty())
      Entries.push_back({&Origin, &Info, Info.DisplayName});
    if (std::string Label = labelIn(Origin.Call); !Label.empty())
      Info.Aliases.push_back(Info.DisplayName = Label);
  }
  auto ForEachName =
      [&](llvm::function_ref<void(ArrayRef<Entry>, const std::set<Location> &)>
              Visit) {
        std::map<std::string, std::vector<Entry>> ByName;
        for (const Entry &Each : Entries)
          ByName[Each.Info->DisplayName].push_back(Each);
        for (const std::vector<Entry> &Alike :
             llvm::make_second_range(ByName)) {
          std::set<Location> Places;
          for (const Entry &Each : Alike)
            Places.insert(Each.Info->Where);
          Visit(Alike, Places);
        }
      };
  // A setting keeps its kernel when the function gets another.
  auto Extend = [](KernelInfo &Info, const std::string &Suffix, bool Shows) {
    if (Suffix.empty())
      return;
    std::string Bare = withoutArguments(Info.DisplayName + "/" + Suffix);
    llvm::append_values(
        Info.Aliases,
        Bare.substr(StringRef(Bare)
                        .take_until([](char C) { return C == '/'; })
                        .rfind(':') +
                    1),
        Bare);
    Info.DisplayName += Shows ? "/" + Suffix : "";
  };
  ForEachName([&](ArrayRef<Entry> Alike, const std::set<Location> &Places) {
    std::vector<std::string> Purposes;
    for (const Entry &Each : Alike)
      Purposes.push_back(purposeOf(*Each.Origin));
    for (auto [Each, Purpose] : llvm::zip(Alike, Purposes))
      Extend(*Each.Info, Purpose,
             Places.size() > 1 ||
                 (Each.Origin->Callable && !llvm::all_equal(Purposes)));
  });
  ForEachName([&](ArrayRef<Entry> Alike, const std::set<Location> &Places) {
    if (Places.size() > 1)
      for (const Entry &Each : Alike)
        Extend(*Each.Info,
               llvm::itostr(std::distance(Places.begin(),
                                          Places.find(Each.Info->Where)) +
                            1),
               true);
  });
  // One piece of code may be in several kernels.
  auto AddWhereAlike =
      [&](llvm::function_ref<std::string(const Entry &)> Context) {
        ForEachName([&](ArrayRef<Entry> All, const std::set<Location> &) {
          std::set<std::string> OfAll, OfUsers;
          for (const Entry &Each : All) {
            OfAll.insert(Context(Each));
            if (!Each.Info->InLibrary)
              OfUsers.insert(Context(Each));
          }
          for (const Entry &Each : All)
            if ((Each.Info->InLibrary ? OfAll : OfUsers).size() > 1)
              Each.Info->DisplayName += " in " + Context(Each);
        });
      };
  AddWhereAlike([](const Entry &Each) { return Each.Function; });
  AddWhereAlike(
      [](const Entry &Each) { return displayNameOf(*Each.Origin->Kernel); });
  for (const Entry &Each : Entries) {
    llvm::SetVector<std::string, std::vector<std::string>,
                    std::set<std::string>>
        Distinct(Each.Info->Aliases.begin(), Each.Info->Aliases.end());
    Each.Info->Aliases = Distinct.takeVector();
  }
}

} // namespace roofline
