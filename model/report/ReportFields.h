#ifndef ROOFLINE_MODEL_REPORT_REPORTFIELDS_H
#define ROOFLINE_MODEL_REPORT_REPORTFIELDS_H

// The JSON keys of the report's plain records, which writing and reading share.
// Each function calls Field(Key, Member) for every member.

#include "model/report/AnyReport.h"

#include <concepts>

namespace roofline {

template <typename T, typename Record>
concept Is = std::same_as<std::remove_const_t<T>, Record>;

void forEachField(Is<Location> auto &R, auto &&Field) {
  Field("file", R.File);
  Field("line", R.Line);
  Field("column", R.Column);
}

void forEachField(Is<Note> auto &R, auto &&Field) {
  forEachField(R.Where, Field);
  Field("message", R.Message);
}

void forEachField(Is<Fix> auto &R, auto &&Field) {
  forEachField(R.Begin, Field);
  Field("end", R.End);
  Field("text", R.Text);
}

void forEachField(Is<Finding> auto &R, auto &&Field) {
  Field("rule", R.Rule);
  forEachField(R.Where, Field);
  Field("message", R.Message);
  Field("notes", R.Notes);
  Field("fixes", R.Fixes);
  Field("speed_up", R.SpeedUp);
  Field("estimated", R.RestsOnEstimate);
}

void forEachField(Is<Suppression> auto &R, auto &&Field) {
  Field("rule", R.Rule);
  forEachField(R.Where, Field);
  Field("reason", R.Reason);
  Field("used", R.IsUsed);
}

void forEachField(Is<GateIssue> auto &R, auto &&Field) {
  Field("level", R.Level);
  Field("kernel", R.Kernel);
  Field("gpu", R.GpuName);
  using Base =
      std::conditional_t<std::is_const_v<std::remove_reference_t<decltype(R)>>,
                         const Finding, Finding>;
  forEachField(static_cast<Base &>(R), Field);
  Field("fingerprint", R.Fingerprint);
}

void forEachField(Is<Change> auto &R, auto &&Field) {
  Field("kernel", R.Kernel);
  Field("gpu", R.GpuName);
  Field("launch", R.Launch);
  Field("figure", R.Figure);
  Field("before", R.Before);
  Field("after", R.After);
  Field("fails", R.Fails);
}

void forEachField(Is<GateOutcome> auto &R, auto &&Field) {
  Field("passes", R.Passes);
  Field("baseline", R.BaselinePath);
  Field("issues", R.Issues);
  Field("changes", R.Changes);
}

void forEachField(Is<SurveyScope> auto &R, auto &&Field) {
  Field("files", R.Files);
  Field("flags", R.FlagDigests);
  Field("whole", R.IsWhole);
  Field("shard", R.Shard);
  Field("shards", R.Shards);
}

void forEachField(Is<HostCall> auto &R, auto &&Field) {
  Field("file", R.File);
  Field("function", R.Function);
  Field("branch", R.Branch);
  Field("loop", R.Loop);
  Field("copies", R.Copies);
  Field("times", R.Times);
}

void forEachField(Is<Coverage> auto &R, auto &&Field) {
  Field("judged", R.Judged);
  Field("guessed", R.Guessed);
  Field("unknown", R.Unknown);
  Field("skipped", R.Skipped);
  Field("launches_left_out", R.LaunchesLeftOut);
}

void forEachField(Is<PointerTarget> auto &R, auto &&Field) {
  Field("array", R.Array);
  Field("offset", R.Offset);
  Field("may_overlap", R.MayOverlap);
  Field("assumes_overlap", R.AssumesOverlap);
  Field("assumes_alignment", R.AssumesAlignment);
}

void forEachField(Is<Traffic> auto &R, auto &&Field) {
  Field("read", R.Read);
  Field("write", R.Write);
}

void forEachField(Is<PlausibleRange> auto &R, auto &&Field) {
  Field("least_flops", R.LeastFlops);
  Field("most_flops", R.MostFlops);
  Field("least_dram_bytes", R.LeastDramBytes);
  Field("most_dram_bytes", R.MostDramBytes);
}

void forEachField(Is<SampleSize> auto &R, auto &&Field) {
  Field("warps", R.Warps);
  Field("all_warps", R.AllWarps);
  Field("error", R.Error);
  Field("on_data", R.HadData);
}

void forEachField(Is<KnownPart> auto &R, auto &&Field) {
  Field("bound", R.Side);
  Field("intensity", R.Intensity);
  Field("minimum_seconds", R.MinimumSeconds);
  Field("expected_seconds", R.ExpectedSeconds);
}

void forEachField(Is<Roof> auto &R, auto &&Field) {
  Field("name", R.Name);
  Field("seconds", R.Seconds);
  Field("estimated_ceiling", R.IsEstimate);
}

void forEachField(Is<TimeShare> auto &R, auto &&Field) {
  Field("cause", R.Cause);
  Field("seconds", R.Seconds);
}

void forEachField(Is<Occupancy> auto &R, auto &&Field) {
  Field("registers", R.Registers);
  Field("shared_bytes", R.SharedBytes);
  Field("spill_bytes", R.SpillBytes);
  Field("estimated", R.IsEstimate);
  Field("blocks_per_sm", R.BlocksPerSm);
  Field("warps_per_sm", R.WarpsPerSm);
  Field("most_warps_per_sm", R.MostWarpsPerSm);
  Field("limited_by", R.LimitedBy);
  Field("just_past_step", R.IsJustPastStep);
  Field("from_llvm", R.IsFromLlvm);
  Field("packed_fp32", R.PackedFp32);
}

void forEachField(Is<AccessCost> auto &R, auto &&Field) {
  forEachField(R.Where, Field);
  Field("called_from", R.CalledFrom);
  Field("array", R.Array);
  Field("memory", R.Space);
  Field("write", R.IsWrite);
  Field("requests", R.Requests);
  Field("transactions", R.Transactions);
  Field("transactions_needed", R.Needed);
  Field("width", R.Width);
  Field("stride", R.Stride);
  Field("on_data", R.OnData);
}

void forEachField(Is<ArrayTraffic> auto &R, auto &&Field) {
  Field("name", R.Name);
  Field("memory", R.Space);
  Field("requested_bytes", R.Requested);
  Field("l1_bytes", R.L1Bytes);
  if (R.Space == Storage::Global)
    Field("unique_bytes", R.Unique);
  Field("l2_bytes", R.L2Bytes);
  Field("dram_bytes", R.DramBytes);
}

void forEachField(Is<LineCost> auto &R, auto &&Field) {
  forEachField(R.Where, Field);
  Field("called_from", R.CalledFrom);
  Field("flops", R.Flops);
  Field("global_bytes", R.GlobalBytes);
  Field("shared_bytes", R.SharedBytes);
  Field("warp_instructions", R.WarpInstructions);
}

void forEachField(Is<Formula> auto &R, auto &&Field) {
  Field("of", R.Of);
  Field("formula", R.Text);
  Field("exact", R.IsExact);
  Field("fixed", R.Fixed);
}

void forEachField(Is<Crossover> auto &R, auto &&Field) {
  Field("argument", R.Argument);
  Field("from", R.Value);
  Field("bound", R.Above);
}

void forEachField(Is<Advice> auto &R, auto &&Field) {
  Field("kind", R.Kind);
  Field("message", R.Message);
}

void forEachField(Is<ProfiledCeilings> auto &R, auto &&Field) {
  Field("flops_per_second", R.FlopsPerSecond);
  Field("dram_bytes_per_second", R.DramBytesPerSecond);
  Field("l2_bytes_per_second", R.L2BytesPerSecond);
  Field("sms", R.Sms);
  Field("clock_hz", R.ClockHz);
  Field("l2_size_bytes", R.L2Bytes);
}

void forEachField(Is<CountedLevel> auto &R, auto &&Field) {
  Field("name", R.Name);
  Field("intensity", R.Intensity);
  Field("transactions", R.Transactions);
  Field("instruction_intensity", R.InstructionIntensity);
  Field("instruction_roof", R.InstructionRoof);
}

void forEachField(Is<Measurement> auto &R, auto &&Field) {
  Field("calls", R.Calls);
  Field("time_ns", R.TimeNs);
  Field("p10_ns", R.LowNs);
  Field("p90_ns", R.HighNs);
  Field("total_ns", R.TotalNs);
  Field("counted_calls", R.CountedCalls);
  Field("flops_per_second", R.FlopsPerSecond);
  Field("dram_bytes_per_second", R.DramBytesPerSecond);
  Field("compute_efficiency", R.ComputeShare);
  Field("memory_efficiency", R.MemoryShare);
  Field("roof", R.RoofName);
  Field("roof_share", R.RoofShare);
  Field("lost_ns", R.LostNs);
  Field("verdict", R.Position);
  Field("next_step", R.NextStep);
  Field("time_is_mean", R.TimeIsMean);
  Field("sizes_unknown", R.SizesUnknown);
  Field("id", R.Id);
  Field("flops", R.Flops);
  Field("estimated", R.Estimated);
  Field("flops_gap", R.FlopsGap);
  Field("dram_bytes", R.DramBytes);
  Field("l2_bytes", R.L2Bytes);
  Field("l1_bytes", R.L1Bytes);
  Field("thread_instructions", R.ThreadInstructions);
  Field("warp_instructions", R.WarpInstructions);
  Field("global_sectors", R.GlobalSectors);
  Field("shared_wavefronts", R.SharedWavefronts);
  Field("precision", R.Dominant);
  Field("intensity", R.Intensity);
  Field("bound", R.Bound);
  Field("instructions_per_second", R.InstructionsPerSecond);
  Field("levels", R.Levels);
  Field("static_ratios", R.StaticRatios);
  Field("ceilings", R.Ceilings);
}

/// Its accuracies stand with those of the counts.
void forEachField(Is<Geometry> auto &R, auto &&Field) {
  Field("warp_size", R.WarpSize);
  Field("sector_bytes", R.SectorBytes);
  Field("line_bytes", R.LineBytes);
  Field("wavefront_bytes", R.WavefrontBytes);
  Field("widest_access_bytes", R.WidestAccess);
}

void forEachField(Is<Breakdown> auto &R, auto &&Field) {
  Field("global_requests", R.GlobalRequests);
  Field("global_sectors", R.GlobalSectors);
  Field("shared_requests", R.SharedRequests);
  Field("shared_wavefronts", R.SharedWavefronts);
  Field("l1_bytes", R.L1Bytes);
  Field("l2_bytes", R.L2Bytes);
  Field("warp_instructions", R.Instructions);
  Field("overhead_instructions", R.OverheadInstructions);
  Field("special_functions", R.SpecialFunctions);
  Field("fp64_conversions", R.Fp64Conversions);
  Field("serial_atomics", R.SerialAtomics);
  Field("arrays", R.Arrays);
  Field("accesses", R.Accesses);
  Field("lines", R.Lines);
}

void forEachField(Is<KernelTotal> auto &R, auto &&Field) {
  Field("symbol", R.Symbol);
  Field("name", R.Name);
  Field("calls", R.Calls);
  Field("calls_after_read_back", R.CallsAfterReadBack);
  Field("extrapolated_calls", R.ExtrapolatedCalls);
  Field("untimed_calls", R.UntimedCalls);
  Field("seconds", R.Seconds);
  Field("best_finding", R.BestFinding);
  Field("program_speed_up", R.ProgramSpeedUp);
}

void forEachField(Is<LibraryTotal> auto &R, auto &&Field) {
  Field("name", R.Name);
  Field("calls", R.Calls);
  Field("shape", R.Shape);
  Field("precision", R.Unit);
  Field("bound", R.Bound);
  Field("flops", R.Flops);
  Field("bytes", R.Bytes);
  Field("roofline_seconds", R.RooflineSeconds);
}

void forEachField(Is<CopyTotal> auto &R, auto &&Field) {
  Field("kind", R.Kind);
  Field("calls", R.Calls);
  Field("bytes", R.Bytes);
  Field("seconds", R.Seconds);
}

void forEachField(Is<Fusion> auto &R, auto &&Field) {
  Field("kernels", R.Kernels);
  Field("labels", R.Labels);
  Field("arrays", R.Arrays);
  Field("calls", R.Calls);
  Field("saved_bytes", R.SavedBytes);
  Field("saved_seconds", R.SavedSeconds);
}

void forEachField(Is<NeedlessCopy> auto &R, auto &&Field) {
  Field("array", R.Array);
  Field("kernel", R.Kernel);
  Field("kind", R.Why);
  Field("calls", R.Calls);
  Field("bytes", R.Bytes);
  Field("seconds", R.Seconds);
  Field("only_zeros", R.OnlyZeros);
}

void forEachField(Is<Tuning> auto &R, auto &&Field) {
  Field("kernel", R.Kernel);
  Field("key", R.Key);
  Field("configuration", R.Configuration);
  Field("expected_seconds", R.Seconds);
}

void forEachField(Is<TimelineRow> auto &R, auto &&Field) {
  Field("name", R.Name);
  Field("busy", R.Busy);
}

void forEachField(Is<Program> auto &R, auto &&Field) {
  Field("seconds", R.Seconds);
  Field("kernel_seconds", R.KernelSeconds);
  Field("library_seconds", R.LibrarySeconds);
  Field("copy_seconds", R.CopySeconds);
  Field("fill_seconds", R.FillSeconds);
  Field("launch_seconds", R.LaunchSeconds);
  Field("devices", R.Devices);
  Field("peak_bytes", R.PeakBytes);
  Field("capacity_bytes", R.CapacityBytes);
  Field("whole", R.IsWhole);
  Field("totals", R.Kernels);
  Field("libraries", R.Libraries);
  Field("copies", R.Copies);
  Field("fusions", R.Fusions);
  Field("needless_copies", R.NeedlessCopies);
  Field("step_seconds", R.StepSeconds);
  Field("timeline", R.Timeline);
  Field("autotune", R.Tunings);
}

template <typename T>
concept PlainRecord =
    requires(T &Record) { forEachField(Record, [](auto &&...) {}); };

inline llvm::ArrayRef<llvm::StringRef> namesOf(Storage) { return StorageNames; }
inline llvm::ArrayRef<llvm::StringRef> namesOf(Severity) {
  return SeverityNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Limiter) { return LimiterNames; }
inline llvm::ArrayRef<llvm::StringRef> namesOf(TimeCause) {
  return TimeCauseNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(OccupancyLimit) {
  return OccupancyLimitNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(RoofPosition) {
  return RoofPositionNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Accuracy) {
  return AccuracyNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Precision) {
  return PrecisionNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Boundedness) {
  return BoundednessNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Assumption::Kind) {
  return AssumptionKindNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Movement) {
  return MovementNames;
}
inline llvm::ArrayRef<llvm::StringRef> namesOf(Needless) {
  return NeedlessNames;
}

template <typename T>
concept NamedEnum = requires(T Value) { namesOf(Value); };

} // namespace roofline

#endif
