# Parsing these headers is about a quarter of the build, so it is done once for
# the targets that need only LLVM's support library, once for those that use IR,
# and once for the plugin. Each set is a little more than most units include.

set(support_headers
  <cmath> <filesystem> <map> <set> <variant>
  <llvm/ADT/APFloat.h> <llvm/ADT/MapVector.h>
  <llvm/ADT/SetVector.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
  <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h> <llvm/Support/JSON.h>
  <llvm/Support/MemoryBuffer.h> <llvm/Support/Path.h>)
set(ir_headers ${support_headers}
  <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h>
  <llvm/IR/Module.h>)
set(clang_headers ${support_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/ExprCXX.h>
  <clang/AST/RecursiveASTVisitor.h> <clang/Frontend/CompilerInstance.h>
  <clang/Lex/Preprocessor.h> <llvm/IR/Module.h>)

function(roofline_precompile headers owner)
  target_precompile_headers(${owner} PRIVATE ${${headers}})
  # With timestamps in it, ccache could not reuse it in another checkout.
  target_compile_options(${owner} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
  foreach(target IN LISTS ARGN)
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endforeach()
endfunction()

roofline_precompile(support_headers roofline_support
  roofline_specs roofline_model roofline_election roofline_tools)
roofline_precompile(ir_headers roofline_passes roofline_engine RooflinePasses)
roofline_precompile(clang_headers roofline_plugin)
