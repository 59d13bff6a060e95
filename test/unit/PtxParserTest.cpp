#include "passes/target/nvptx/Opcodes.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

std::string respelled(llvm::StringRef Asm) {
  std::string Text;
  for (const PtxStatement &S : parsePtx(Asm)) {
    if (!S.Predicate.empty())
      Text += (S.Negated ? "unless " : "if ") + S.Predicate + " ";
    Text += S.Op.str();
    for (const std::string &Operand : S.Operands)
      Text += " " + Operand;
    Text += ";";
  }
  return Text;
}

TEST(PtxParser, DropsAllButInstructions) {
  EXPECT_EQ(
      respelled(
          "{ .reg .pred p; // add.f32 a, b;\n TOP: /* ld; */ @!p bra TOP; }"),
      "unless p#1 bra TOP;");
  EXPECT_EQ(respelled("{{ }}"), "");
}

TEST(PtxParser, TellsShadowedRegistersApart) {
  EXPECT_EQ(respelled("{ .reg .b32 t, r<2>; { .reg .b32 t; mov.b32 t, r1; } "
                      "neg.s32 t, t; }"),
            "mov.b32 t#3 r1#2;neg.s32 t#1 t#1;");
}

TEST(PtxParser, KeepsGroupsTogether) {
  EXPECT_EQ(respelled("ld.global.L2::128B.v2.f32{$0, ${1:f}}, [$2 + 8];"),
            "ld.global.L2::128B.v2.f32 {$0,$1} [$2+8];");
  EXPECT_EQ(respelled("shfl.sync .down.b32 r|p, $1, 1, 31;"),
            "shfl.sync.down.b32 r|p $1 1 31;");
}

TEST(PtxOpcodes, TheLongestPrefixWins) {
  EXPECT_EQ(effectOf(Mnemonic("cp.async.bulk.shared::cluster.global")),
            Effect::BulkCopy);
  EXPECT_EQ(effectOf(Mnemonic("cp.async.bulk.commit_group")), Effect::None);
  EXPECT_EQ(effectOf(Mnemonic("ldx.global")), Effect::NotUnderstood);
}

} // namespace
