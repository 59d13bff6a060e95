#include "model/program/Costs.h"

#include "model/time/ExpectedTime.h"

namespace roofline {

double hostCallSeconds() { return TimeConstants().HostCallSeconds; }

double secondsToMove(Movement Kind, double Bytes, bool IsPageable,
                     const Gpu &On) {
  const TimeConstants With;
  double Rate = On.SustainedDramBytesPerSecond > 0
                    ? On.SustainedDramBytesPerSecond
                    : On.DramBytesPerSecond * With.DramShare;
  if (Kind == Movement::OnDevice) {
    Rate /= 2;
  } else if (Kind != Movement::Fill) {
    Rate =
        With.HostLinkShare * (On.HostBytesPerSecond > 0 ? On.HostBytesPerSecond
                                                        : With.UsualHostLink);
    if (IsPageable)
      Rate = std::min(Rate, With.PageableRate);
  }
  return With.CopySeconds + Bytes / Rate;
}

GemmRoof roofOfGemm(double Flops, double Bytes, Precision Best, const Gpu &On) {
  Precision Unit = Best;
  if (On.Peak[Unit] == 0)
    Unit = Best == TensorFp64   ? Fp64
           : Best == TensorFp16 ? Fp16
           : Best == TensorBf16 ? Bf16
           : Best == TensorTf32 ? Fp32
                                : TensorFp16;
  if (On.Peak[Unit] == 0)
    Unit = Fp32;
  double Computing = Flops / On.Peak[Unit],
         Moving = Bytes / On.DramBytesPerSecond;
  return {Unit, Computing > Moving ? Boundedness::Compute : Boundedness::Memory,
          std::max(Computing, Moving)};
}

} // namespace roofline
