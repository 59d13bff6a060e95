#include "support/Integer.h"

#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

#include <random>
#include <thread>

using namespace llvm;
using namespace roofline;

namespace {

constexpr unsigned ReferenceBits = 512;

/// Most lie at the edges of the forms that an Integer has.
APInt drawNearPowerOfTwo(std::mt19937_64 &Random) {
  constexpr std::array Exponents{0U,   3U,   31U,  62U,  63U,  64U, 65U,
                                 124U, 125U, 126U, 127U, 128U, 200U};
  APInt Value = APInt::getOneBitSet(ReferenceBits,
                                    Exponents[Random() % Exponents.size()]) +
                Random() % 3 - 1;
  if (Random() % 4 == 0)
    Value += Random();
  return Random() % 2 == 0 ? Value : -Value;
}

void expectSame(const Integer &Got, const APInt &Wanted) {
  EXPECT_EQ(Got.str(), toString(Wanted, 10, true));
  EXPECT_TRUE(Got == Integer::fromBits(Wanted, true)) << Got.str();
  EXPECT_EQ(Got.fitsInt64(), Wanted.isSignedIntN(64));
}

TEST(Integer, AgreesWithWideBits) {
  std::mt19937_64 Random(ReferenceBits);
  for (int Case = 0; Case < 20000 && !HasFailure(); ++Case) {
    APInt X = drawNearPowerOfTwo(Random), Y = drawNearPowerOfTwo(Random);
    Integer A = Integer::fromBits(X, true), B = Integer::fromBits(Y, true);
    expectSame(A + B, X + Y);
    expectSame(A - B, X - Y);
    expectSame(A * B, X * Y);
    EXPECT_EQ(A < B, X.slt(Y));
    EXPECT_EQ(A == B, X == Y);
    EXPECT_EQ(A.toDouble(), std::stod(A.str()));
    auto Width = static_cast<unsigned>(1 + Random() % 130);
    expectSame(A.wrapped(Width, true), X.trunc(Width).sext(ReferenceBits));
    expectSame(A.wrapped(Width, false), X.trunc(Width).zext(ReferenceBits));
    expectSame(gcd(A, B), APIntOps::GreatestCommonDivisor(X.abs(), Y.abs()));
    if (Y.isZero())
      continue;
    expectSame(A / B, X.sdiv(Y));
    expectSame(A % B, X.srem(Y));
    expectSame(floorDiv(A, B),
               APIntOps::RoundingSDiv(X, Y, APInt::Rounding::DOWN));
    expectSame(ceilDiv(A, B),
               APIntOps::RoundingSDiv(X, Y, APInt::Rounding::UP));
  }
}

TEST(Integer, OutlivesItsThread) {
  Integer Made;
  std::thread([&] { Made = Integer::powerOfTwo(300); }).join();
  EXPECT_TRUE(Made == Integer::powerOfTwo(150) * Integer::powerOfTwo(150));
}

} // namespace
