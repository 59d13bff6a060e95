#include "model/report/ReportJson.h"
#include "model/settings/Annotation.h"
#include "support/Units.h"

#include <gtest/gtest.h>

using namespace roofline;

namespace {

Gpu toyGpu() {
  Gpu G{"Toy"};
  G.DramBytesPerSecond = 100;
  G.Peak[Fp32] = 1000;
  G.Peak[Fp64] = 10;
  return G;
}

Verdict verdictOf(int64_t Single, int64_t Double, int64_t Bytes) {
  Counts Work;
  Work.MachineFlops[Fp32] = Single;
  Work.MachineFlops[Fp64] = Double;
  Work.DramBytes = Bytes;
  return judge(Work, toyGpu());
}

std::string annotationError(llvm::StringRef Text) {
  return toString(parseAnnotation(Text, {"k.cu", 1, 1}).takeError());
}

TEST(Verdict, TheSlowestPrecisionDecides) {
  EXPECT_EQ(verdictOf(999, 0, 100).Bound, Boundedness::Memory);
  EXPECT_EQ(verdictOf(1001, 0, 100).Bound, Boundedness::Compute);
  Verdict Mixed = verdictOf(500, 20, 100);
  EXPECT_EQ(Mixed.Bound, Boundedness::Compute);
  EXPECT_EQ(Mixed.Dominant, Fp64);
  EXPECT_DOUBLE_EQ(Mixed.Ridge, 0.1);
  EXPECT_EQ(verdictOf(0, 0, 0).Bound, Boundedness::Unknown);
}

TEST(Verdict, AMissingPrecisionIsNamed) {
  Counts Work;
  Work.MachineFlops[TensorFp8] = 1;
  Verdict V = judge(Work, toyGpu());
  EXPECT_EQ(V.Bound, Boundedness::Unknown);
  EXPECT_EQ(V.Reason, "Toy has no tensor_fp8 peak (it has fp64, fp32)");
}

TEST(Units, KeepThreeDigits) {
  EXPECT_EQ(withUnit(805306368, "B"), "805 MB");
  EXPECT_EQ(withUnit(999700, "B"), "1 MB");
  EXPECT_EQ(withUnit(240.4e-6, "s"), "240 us");
  EXPECT_EQ(withUnit(7200, "s"), "7200 s");
  EXPECT_EQ(rounded(1.0 / 6), "0.17");
  EXPECT_EQ(rounded(19.97), "20");
}

TEST(Annotation, IsToldFromOtherComments) {
  EXPECT_EQ(annotationText("/* Roofline : x */"), " x ");
  EXPECT_FALSE(annotationText("// see roofline: it is fast"));
  EXPECT_FALSE(annotationText("// roofline::Report"));
}

TEST(Annotation, ToleratesSpacing) {
  Annotation Parsed = llvm::cantFail(parseAnnotation(
      "expect = memory assume\tn=1e6, p.m = 0x10 grid=4, 2 block=32 (typical)",
      {}));
  EXPECT_EQ(Parsed.ForKernel.Expected, Boundedness::Memory);
  const LaunchShape &Shape = Parsed.ForKernel.Shapes.at(0);
  EXPECT_EQ(toDouble(Shape.Args.at("n")), 1e6);
  EXPECT_EQ(toDouble(Shape.Args.at("p.m")), 16);
  EXPECT_EQ(Shape.Grid, (Dim3{4, 2, 1}));
}

TEST(Annotation, PointsAtTheMistake) {
  EXPECT_EQ(annotationError("assume n=1 m"),
            "k.cu:1:12: expected NAME=VALUE after 'assume', not 'm'");
  EXPECT_EQ(annotationError("assume grid=1,024"),
            "k.cu:1:8: grid '1,024' is not X, X,Y or X,Y,Z in whole numbers");
  EXPECT_EQ(annotationError("probability=2"),
            "k.cu:1:1: probability takes a number from 0 to 1");
}

TEST(Report, HugeCountsSurviveBetweenProcesses) {
  Report Sent;
  Sent.Kernels.emplace_back().Launches.emplace_back().Work.Flops[Fp32] =
      Integer::powerOfTwo(71) + 1;
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  writeJson(Sent, Out, HugeCounts::AsStrings);
  EXPECT_EQ(llvm::cantFail(readJson(Text))
                .Kernels[0]
                .Launches[0]
                .Work.Flops[Fp32]
                .str(),
            "2361183241434822606849");
}

TEST(Report, OpensWithoutTheFieldsOfTheBreakdown) {
  Report Old = llvm::cantFail(readJson(R"({
    "version": 1, "gpu": "H100-SXM", "skipped": [], "problems": [], "kernels": [{
      "name": "k", "display_name": "k", "symbol": "k", "library": false,
      "file": "k.cu", "line": 2, "column": 17,
      "findings": [{"rule": "r", "file": "k.cu", "line": 2, "column": 17,
                    "message": "m", "notes": []}],
      "launches": [{
        "grid": [1, 1, 1], "block": [32, 1, 1], "args": {}, "assumed": [],
        "flops": {"fp32": 32}, "machine_flops": {"fp32": 32},
        "requested_bytes": {"read": 128, "write": 0}, "unique_bytes": null,
        "shared_bytes": null, "local_bytes": null, "constant_bytes": null,
        "dram_bytes": 128, "assumptions": [], "accuracy": {
          "flops": "exact", "requested_bytes": "exact", "unique_bytes": "exact",
          "shared_bytes": "exact", "local_bytes": "exact",
          "constant_bytes": "exact"},
        "precision": "fp32", "intensity": 0.25, "ridge": 20, "bound": "memory",
        "compute_seconds": 1, "memory_seconds": 3, "limiter": "dram"}]}]})"));
  const LaunchReport &Only = Old.Kernels[0].Launches[0];
  EXPECT_FALSE(Only.Detail);
  EXPECT_EQ(Only.lowestRoof().Name, Limiter::Dram);
  EXPECT_EQ(Only.lowestRoof().Seconds, 3);
  EXPECT_EQ(Old.Kernels[0].Findings[0].Message, "m");
}

} // namespace
