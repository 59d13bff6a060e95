#include "passes/lattice/CountPoints.h"
#include "passes/lattice/Image.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

using namespace roofline;

namespace {

constexpr int64_t Ample = 10000000;

class RandomShapes {
public:
  int64_t between(int64_t Lo, int64_t Hi) {
    return Lo + static_cast<int64_t>(Engine() % (Hi - Lo + 1));
  }

  Affine form(Var Variables, llvm::ArrayRef<int64_t> Coefficients) {
    Affine Form(between(-9, 9));
    for (Var V = 0; V < Variables; ++V)
      Form.addTerm(V, Coefficients[Engine() % Coefficients.size()]);
    return Form;
  }

  Polytope polytope() {
    Polytope P;
    auto Variables = static_cast<Var>(between(1, 4));
    for (Var V = 0; V < Variables; ++V) {
      int64_t Lo = between(-3, 3);
      P.addVariable({Lo, Lo + between(0, Variables > 2 ? 8 : 60)});
    }
    for (int64_t Constraints = between(0, 3); Constraints > 0; --Constraints) {
      Affine Form = form(Variables, {0, 0, 1, 1, -1, -1, 2, -3, 4, 8, -8, 9});
      if (int64_t Lo = between(-9, 9); between(0, 2) == 0)
        P.require(Form, {Lo, Lo + between(0, 8)});
      else
        P.requireNonNegative(Form);
    }
    P.Tracked.push_back(form(Variables, {0, 1, 4, 4, -4, 8, 12, 36, 40, 400}));
    return P;
  }

private:
  std::mt19937_64 Engine{1};
};

void forEachPoint(Polytope P, llvm::function_ref<void(int64_t)> Visit,
                  Var Next = 0) {
  if (Next == P.Bounds.size()) {
    if (llvm::all_of(P.Constraints, [&](const Constraint &B) {
          return B.Allowed.contains(B.Form.range(P.Bounds));
        }))
      Visit(P.Tracked[0].range(P.Bounds).Lo.toInt64());
    return;
  }
  for (Range Whole = P.Bounds[Next]; !Whole.empty(); ++Whole.Lo) {
    P.Bounds[Next] = {Whole.Lo, Whole.Lo};
    forEachPoint(P, Visit, Next + 1);
  }
}

std::string text(const std::optional<Integer> &Count) {
  return Count ? Count->str() : "gave up";
}

/// 0 <= x[0] <= x[1] <= ... < Size.
Polytope simplex(Var Dimensions, int64_t Size) {
  Polytope P;
  P.Bounds.assign(Dimensions, {0, Size - 1});
  for (Var V = 1; V < Dimensions; ++V)
    P.requireNonNegative(Affine::of(V) - Affine::of(V - 1));
  return P;
}

TEST(Lattice, CountsEqualEnumeration) {
  RandomShapes Random;
  for (int Case = 0; Case < 3000; ++Case) {
    Polytope P = Random.polytope();
    int64_t Points = 0;
    forEachPoint(P, [&](int64_t) { ++Points; });
    Budget Steps(Ample);
    ASSERT_EQ(text(countPoints(P, Steps)), std::to_string(Points)) << Case;
  }
}

TEST(Lattice, UnionsOfImagesEqualEnumeration) {
  RandomShapes Random;
  for (int Case = 0; Case < 1000; ++Case) {
    Image Reached;
    std::set<int64_t> Bytes;
    Budget Steps(Ample);
    for (int64_t Accesses = Random.between(1, 4); Accesses > 0; --Accesses) {
      Polytope P = Random.polytope();
      int64_t Width = int64_t{1} << Random.between(0, 3);
      forEachPoint(P, [&](int64_t Address) {
        for (int64_t Byte = 0; Byte < Width; ++Byte)
          Bytes.insert(Address + Byte);
      });
      ASSERT_TRUE(Reached.add(P, Width, Steps)) << Case;
    }
    ASSERT_EQ(text(Reached.size(Steps)), std::to_string(Bytes.size())) << Case;
  }
}

TEST(Lattice, StepsDoNotGrowWithSize) {
  std::set<int64_t> StepsLeft;
  for (int64_t N : {1000, 1000000000}) {
    Budget Steps(Ample);
    Integer Choose = Integer(N) * (N + 1) * (N + 2) * (N + 3) / 24;
    EXPECT_EQ(text(countPoints(simplex(4, N), Steps)), Choose.str());
    StepsLeft.insert(Steps.left());
  }
  EXPECT_EQ(StepsLeft.size(), 1U);
}

TEST(Lattice, TwoTrianglesMakeASquare) {
  constexpr int64_t N = 1000003;
  Image Reached;
  Budget Steps(10000);
  for (Var Row : {0, 1}) {
    Polytope Triangle = simplex(2, N);
    Triangle.Tracked.push_back(Affine::of(Row, 8 * N).addTerm(1 - Row, 8));
    ASSERT_TRUE(Reached.add(Triangle, 8, Steps));
  }
  EXPECT_EQ(text(Reached.size(Steps)), std::to_string(8 * N * N));
}

TEST(Lattice, GivesUpRatherThanGuess) {
  Budget Steps(3);
  EXPECT_FALSE(countPoints(simplex(6, 1000), Steps));
  EXPECT_NEAR(estimatePoints(simplex(2, 1000), 4096).toDouble(), 500500, 25000);
}

} // namespace
