// `samples SCENARIO` launches kernels in one way, and prints a line of JSON for each launch.
// No two scenarios share a kernel and a grid, so that one report can cover them all.
#include "check.cuh"
#include "kernels.cu"

#include <chrono>
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>
#include <thread>

namespace {

// About a millisecond, which dwarfs what the events themselves take.
constexpr int LongSteps = 500000;
// The median of these is free of the first launch's loading.
constexpr int Repeats = 7;
constexpr unsigned Threads = 128;
float *Out;

struct Launch {
  const char *Name;
  void (*Kernel)(float *, int, float);
  dim3 Grid;
  int Steps;
  float Scale = 0.5f;
  dim3 Block = Threads;

  void start(cudaStream_t Stream = 0) const {
    Kernel<<<Grid, Block, 0, Stream>>>(Out, Steps, Scale);
    CHECK(cudaGetLastError());
  }
  void print(double EventNs = 0) const {
    std::printf("{\"kernel\": \"%s\", \"grid\": [%u, %u, %u], \"block\": [%u, %u, %u], "
                "\"args\": {\"out\": 1, \"steps\": %d, \"scale\": %.17g}, \"event_ns\": %.0f}\n",
                Name, Grid.x, Grid.y, Grid.z, Block.x, Block.y, Block.z, Steps, Scale, EventNs);
  }
};

/// Queues all repeats before it waits, so that the host's delays stay out of the times.
template <typename Start, typename Print>
void timeRepeats(cudaStream_t Stream, Start StartOne, Print PrintOne) {
  cudaEvent_t Marks[Repeats + 1];
  for (cudaEvent_t &Mark : Marks) CHECK(cudaEventCreate(&Mark));
  CHECK(cudaEventRecord(Marks[0], Stream));
  for (int Done = 1; Done <= Repeats; ++Done) {
    StartOne();
    CHECK(cudaEventRecord(Marks[Done], Stream));
  }
  CHECK(cudaStreamSynchronize(Stream));
  for (int Index = 0; Index < Repeats; ++Index) {
    float Ms = 0;
    CHECK(cudaEventElapsedTime(&Ms, Marks[Index], Marks[Index + 1]));
    PrintOne(Ms * 1e6);
  }
}

template <typename Start> void timeAs(const Launch &Call, cudaStream_t Stream, Start StartOne) {
  timeRepeats(Stream, StartOne, [&](double Ns) { Call.print(Ns); });
}

void timePlain(const Launch &Call) {
  timeAs(Call, 0, [&] { Call.start(); });
}

cudaStream_t newStream() {
  cudaStream_t Stream;
  CHECK(cudaStreamCreateWithFlags(&Stream, cudaStreamNonBlocking));
  return Stream;
}

void printPadded(unsigned Blocks, int Tag, double Scale, Range Span, double EventNs) {
  std::printf("{\"kernel\": \"padded\", \"grid\": [%u, 1, 1], \"block\": [%u, 1, 1], \"args\": "
              "{\"tag\": %d, \"scale\": %.17g, \"range.first\": %d, \"range.last\": %lld, "
              "\"out\": 1}, \"event_ns\": %.0f}\n",
              Blocks, Threads, Tag, Scale, Span.first, Span.last, EventNs);
}

void plain() {
  timePlain({"spin", spin, 1, LongSteps, 0.25f});
  timePlain({"spin", spin, 1, 2 * LongSteps, -0.75f});
  timePlain({"spin", spin, dim3(2, 3, 2), LongSteps / 4, 0.125f, dim3(16, 4, 2)});
  Range Span{-300, LongSteps};
  timeRepeats(
      0,
      [&] {
        padded<<<1, Threads>>>(-5, 0.1, Span, Out);
        CHECK(cudaGetLastError());
      },
      [&](double Ns) { printPadded(1, -5, 0.1, Span, Ns); });
}

void names() {
  timePlain({"internal", internal, 2, LongSteps + 1});
  timePlain({"anonymous", anonymous, 2, LongSteps + 2});
  timePlain({"unmangled", unmangled, 2, LongSteps + 3});
}

void graph() {
  const Launch Nodes[] = {{"spin", spin, 3, LongSteps},
                          {"spin", spin, 4, 2 * LongSteps},
                          {"internal", internal, 3, 3 * LongSteps}};
  cudaStream_t Stream = newStream();
  // The strictest mode: an unsafe call from any thread, the shim's too, ends the capture.
  CHECK(cudaStreamBeginCapture(Stream, cudaStreamCaptureModeGlobal));
  for (const Launch &Node : Nodes) Node.start(Stream);
  // Long enough for the shim to flush meanwhile.
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  cudaGraph_t Graph;
  CHECK(cudaStreamEndCapture(Stream, &Graph));
  size_t Found = 0;
  CHECK(cudaGraphGetNodes(Graph, nullptr, &Found));
  std::printf("{\"nodes_put\": %zu, \"nodes_found\": %zu}\n", sizeof(Nodes) / sizeof(*Nodes), Found);
  cudaGraphExec_t Ready;
  CHECK(cudaGraphInstantiateWithFlags(&Ready, Graph, 0));
  timeRepeats(
      Stream, [&] { CHECK(cudaGraphLaunch(Ready, Stream)); },
      [&](double Ns) {
        for (const Launch &Node : Nodes) Node.print();
        std::printf("{\"replay_ns\": %.0f}\n", Ns);
      });
}

void streams() {
  const Launch Calls[] = {{"spin", spin, 5, 20 * LongSteps}, {"spin", spin, 6, 21 * LongSteps}};
  const cudaStream_t Streams[] = {newStream(), newStream()};
  // Loading a kernel waits for the GPU, which would part the two.
  cudaFuncAttributes Loaded;
  CHECK(cudaFuncGetAttributes(&Loaded, (const void *)spin));
  for (int Index : {0, 1}) Calls[Index].start(Streams[Index]);
  CHECK(cudaDeviceSynchronize());
  for (const Launch &Call : Calls) Call.print();
}

void threads() {
  std::thread Workers[4];
  int Steps = 1000;
  // One shape, so that only the arguments tell the threads' launches apart.
  for (std::thread &Worker : Workers)
    Worker = std::thread([Call = Launch{"spin", spin, 7, Steps += 100}] {
      for (int Left = Call.Steps / 10; Left > 0; --Left) {
        Call.start();
        Call.print();
      }
      CHECK(cudaStreamSynchronize(0));
    });
  for (std::thread &Worker : Workers) Worker.join();
}

void cooperative() {
  Launch Call{"spin", spin, 8, LongSteps + 4};
  void *Arguments[] = {&Out, &Call.Steps, &Call.Scale};
  timeAs(Call, 0, [&] {
    CHECK(cudaLaunchCooperativeKernel((const void *)spin, Call.Grid, Call.Block, Arguments, 0, 0));
  });
}

void config() {
  Launch Call{"spin", spin, 9, LongSteps + 5};
  void *Arguments[] = {&Out, &Call.Steps, &Call.Scale};
  cudaLaunchConfig_t Config{};
  Config.gridDim = Call.Grid;
  Config.blockDim = Call.Block;
  timeAs(Call, 0, [&] { CHECK(cudaLaunchKernelExC(&Config, (const void *)spin, Arguments)); });
}

void driver() {
  // Looked up, so that the program links where there is no driver.
  auto LaunchKernel =
      (decltype(&cuLaunchKernel))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel");
  cudaFunction_t Function;
  CHECK(cudaGetFuncBySymbol(&Function, (const void *)padded));
  struct {
    signed char Tag;
    double Scale;
    Range Span;
    float *To;
  } Packed{-7, 0.3, {-200, LongSteps}, Out};
  size_t Bytes = sizeof(Packed);
  void *Extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &Packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &Bytes,
                   CU_LAUNCH_PARAM_END};
  cudaStream_t Stream = newStream();
  timeRepeats(
      Stream,
      [&] {
        // The two APIs number their errors alike.
        CHECK((cudaError_t)LaunchKernel(Function, 10, 1, 1, Threads, 1, 1, 0, Stream, nullptr, Extra));
      },
      [&](double Ns) { printPadded(10, Packed.Tag, Packed.Scale, Packed.Span, Ns); });
}

void reset() {
  timePlain({"spin", spin, 11, LongSteps + 6});
  CHECK(cudaDeviceReset());
  Out = zeroedFloats(Threads);
  timePlain({"spin", spin, 12, LongSteps + 7});
  CHECK(cudaDeviceReset());
}

void exitAtOnce() {
  Launch Call{"spin", spin, 13, 10 * LongSteps};
  Call.print();
  Call.start();
  std::exit(0);
}

void status() {
  timePlain({"spin", spin, 14, LongSteps + 8});
  std::exit(7);
}

/// By the host's clock, so that the shim's work on either side counts.
void overhead(int BlocksPerSm, int ClocksPerStep) {
  constexpr int WarmUp = 2000, Timed = 5000;
  int Sms = 0, Khz = 0;
  CHECK(cudaDeviceGetAttribute(&Sms, cudaDevAttrMultiProcessorCount, 0));
  CHECK(cudaDeviceGetAttribute(&Khz, cudaDevAttrClockRate, 0));
  int ClocksIn100Us = Khz / 10;
  Launch Call{"spin", spin, unsigned(Sms * BlocksPerSm), ClocksIn100Us / ClocksPerStep};
  auto Run = [&](int Count) {
    auto Start = std::chrono::steady_clock::now();
    for (int Done = 0; Done < Count; ++Done) Call.start();
    CHECK(cudaDeviceSynchronize());
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - Start);
  };
  Run(WarmUp);
  std::printf("{\"launches\": %d, \"ns_per_launch\": %.1f}\n", WarmUp + Timed,
              Run(Timed).count() / Timed);
}

const struct {
  const char *Name;
  void (*Run)();
} Scenarios[] = {{"plain", plain},
                 {"names", names},
                 {"graph", graph},
                 {"streams", streams},
                 {"threads", threads},
                 {"cooperative", cooperative},
                 {"config", config},
                 {"driver", driver},
                 {"reset", reset},
                 {"exit", exitAtOnce},
                 {"status", status},
                 // CUPTI's cost on the GPU grows with the number of blocks. A multiply-add takes
                 // four clocks alone, and one of its scheduler's in a crowd.
                 {"few-blocks", [] { overhead(1, 4); }},
                 {"many-blocks", [] { overhead(128, 128); }}};

} // namespace

int main(int Argc, char **Argv) {
  for (const auto &Scenario : Scenarios)
    if (Argc == 2 && std::strcmp(Argv[1], Scenario.Name) == 0) {
      Out = zeroedFloats(Threads);
      Scenario.Run();
      return 0;
    }
  std::fputs("usage: samples SCENARIO\n", stderr);
  return 2;
}
