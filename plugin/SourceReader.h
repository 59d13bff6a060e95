#ifndef ROOFLINE_PLUGIN_SOURCEREADER_H
#define ROOFLINE_PLUGIN_SOURCEREADER_H

// The plugin turns clang's AST into a FileModel, and counts nothing itself. It
// has three front ends, each with a SourceReader:
//
//   Plugin.cpp               in the user's compile: asks the model, and warns
//   ModelAction.cpp          for the command: writes the model out
//   editor/EditorAction.cpp  for `roofline clangd`: asks it after each edit
//
//   struct Consumer : SourceReader {
//     void fileWasRead() override {
//       ask(For, Asked, [&] { return makeModel(Read); });
//     }
//   };

#include "engine/FileModel.h"
#include "passes/target/nvptx/NvccSemantics.h"
#include "plugin/DeviceCode.h"
#include "plugin/nvcc/Dialect.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Lex/Preprocessor.h"

namespace roofline {

/// Only takes notes while the file is parsed; all work is done at its end.
class SourceReader : public clang::ASTConsumer, public clang::CommentHandler {
public:
  explicit SourceReader(clang::CompilerInstance &Compiler);

  bool HandleComment(clang::Preprocessor &Reader,
                     clang::SourceRange Comment) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override;
  void HandleInlineFunctionDefinition(clang::FunctionDecl *D) override;
  void HandleTagDeclDefinition(clang::TagDecl *D) override;
  void HandleCXXStaticMemberVarInstantiation(clang::VarDecl *D) override;
  void CompleteTentativeDefinition(clang::VarDecl *D) override;
  void HandleVTable(clang::CXXRecordDecl *D) override;
  void HandleTranslationUnit(clang::ASTContext &Ast) override;

protected:
  virtual void fileWasRead() = 0;

  /// Follows the -fplugin-arg-roofline_nvcc-* flags, which stand for nvcc's.
  /// Only for a clang that roofline has started, and before the parse.
  void followNvccFlags();
  /// See generateDeviceCode(). \p ByHost gets what a parse for the host reads.
  FileModel makeModel(FilesRead &ByHost);

  clang::CompilerInstance &Compiler;
  ParseLog Log;

private:
  template <typename D>
  void defer(void (clang::ASTConsumer::*Event)(D *), D *Declaration);
  template <typename D>
  void deferIfUsed(void (clang::ASTConsumer::*Event)(D *), D *Declaration);

  bool mayGiveCode(const clang::FunctionDecl &Function) const;
  void deferDefinitions(clang::Decl *D);

  std::optional<NvccDialect> Dialect;
  NvccFlags Nvcc;
  std::vector<Note> FlagProblems;
};

bool compilesDeviceCode(const clang::CompilerInstance &Compiler);

/// Makes clang end when the command that started it does. A driver or a wrapper
/// script may lie between the two.
void endWithParent();

} // namespace roofline

#endif
