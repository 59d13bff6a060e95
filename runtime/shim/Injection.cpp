// The shim's dealings with the driver and CUPTI. It makes no driver call, so it
// neither synchronises nor adds to a graph that is being captured.

#include "runtime/shim/Recorder.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <thread>
#include <unistd.h>

using namespace std::chrono_literals;

namespace roofline {
namespace {

constexpr size_t BufferBytes = 1 << 20, MostBuffers = 32;

struct Shim {
  explicit Shim(const std::string &Folder)
      : File(Folder),
        Launches(readParameterTable(Folder + "/" + ParametersFile)),
        Records(File, Launches) {}

  TraceFile File;
  LaunchLog Launches;
  Recorder Records;
  const pid_t Process = getpid();
  std::atomic<size_t> BuffersOut = 0;

  std::thread Flusher;
  std::mutex Lock;
  std::condition_variable Ending;
  bool HasEnded = false;
};

/// CUPTI's buffer callbacks take no context. It is never freed, as they may
/// come while the program's own destructors run.
Shim *Active = nullptr;

/// No failure of the shim's, nor its errno, may reach the program.
void harmlessly(auto Action) noexcept {
  int Error = errno;
  try {
    Action();
  } catch (const std::exception &Failure) {
    complain(std::string("the trace is incomplete: ") + Failure.what());
  }
  errno = Error;
}

template <typename Call> LaunchSize sizeOf(const Call &From) {
  return {From.gridDimX,  From.gridDimY,  From.gridDimZ,
          From.blockDimX, From.blockDimY, From.blockDimZ};
}

template <typename Parameters> void noteLaunch(const CUpti_CallbackData &Data) {
  const auto &Call = *static_cast<const Parameters *>(Data.functionParams);
  LaunchArguments Arguments{Call.kernelParams, nullptr};
  if constexpr (requires { Call.extra; })
    Arguments.Extra = Call.extra;
  LaunchSize Size;
  if constexpr (requires { Call.config; })
    Size = Call.config ? sizeOf(*Call.config) : LaunchSize();
  else
    Size = sizeOf(Call);
  Active->Launches.noteLaunch(Data.correlationId, Data.symbolName, Size,
                              Arguments);
}

/// The runtime API launches through these too, however it is linked.
constexpr std::pair<CUpti_CallbackId, void (*)(const CUpti_CallbackData &)>
    LaunchCalls[] = {
#define LAUNCH_CALL(Name)                                                      \
  {CUPTI_DRIVER_TRACE_CBID_##Name, noteLaunch<Name##_params>}
        LAUNCH_CALL(cuLaunchKernel),
        LAUNCH_CALL(cuLaunchKernel_ptsz),
        LAUNCH_CALL(cuLaunchKernelEx),
        LAUNCH_CALL(cuLaunchKernelEx_ptsz),
        LAUNCH_CALL(cuLaunchCooperativeKernel),
        LAUNCH_CALL(cuLaunchCooperativeKernel_ptsz),
#undef LAUNCH_CALL
};

void CUPTIAPI onCall(void *, CUpti_CallbackDomain Domain, CUpti_CallbackId Id,
                     const void *Details) {
  harmlessly([&] {
    // A context's records go with it.
    if (Domain == CUPTI_CB_DOMAIN_RESOURCE) {
      cuptiActivityFlushAll(0);
      return;
    }
    // On the way in, so that no record can arrive before its arguments.
    const auto &Data = *static_cast<const CUpti_CallbackData *>(Details);
    if (Data.callbackSite != CUPTI_API_ENTER || !Data.symbolName)
      return;
    for (auto [Wanted, Note] : LaunchCalls)
      if (Id == Wanted)
        Note(Data);
  });
}

/// With no buffer, CUPTI drops records and counts them.
void CUPTIAPI onBufferWanted(uint8_t **Buffer, size_t *Bytes,
                             size_t *MostRecords) {
  *Buffer = ++Active->BuffersOut <= MostBuffers
                ? static_cast<uint8_t *>(std::malloc(BufferBytes))
                : nullptr;
  if (!*Buffer)
    --Active->BuffersOut;
  *Bytes = *Buffer ? BufferBytes : 0;
  *MostRecords = 0;
}

size_t takeDropped() {
  size_t Dropped = 0;
  return cuptiActivityGetNumDroppedRecords(nullptr, 0, &Dropped) ==
                 CUPTI_SUCCESS
             ? Dropped
             : 0;
}

void CUPTIAPI onBufferDone(CUcontext, uint32_t, uint8_t *Buffer, size_t,
                           size_t ValidBytes) {
  if (!Buffer)
    return;
  harmlessly(
      [&] { Active->Records.addBuffer(Buffer, ValidBytes, takeDropped()); });
  std::free(Buffer);
  --Active->BuffersOut;
}

/// CUPTI's own periodic flush returns only full buffers, so a kill would lose
/// all of a short run.
void flushUntilEnd() {
  std::unique_lock Held(Active->Lock);
  while (
      !Active->Ending.wait_for(Held, 200ms, [] { return Active->HasEnded; })) {
    Held.unlock();
    cuptiActivityFlushAll(0);
    Held.lock();
  }
}

void onExit() {
  // A forked child has neither the thread nor the GPU.
  if (getpid() != Active->Process)
    return;
  harmlessly([] {
    {
      std::scoped_lock Held(Active->Lock);
      Active->HasEnded = true;
    }
    Active->Ending.notify_one();
    if (Active->Flusher.joinable())
      Active->Flusher.join();
    // A buffer stays out while one of its kernels runs. Waiting a little gives
    // the last launches their times, and cannot hang as synchronising could.
    auto Deadline = std::chrono::steady_clock::now() + 1s;
    while (cuptiActivityFlushAll(0) == CUPTI_SUCCESS &&
           Active->BuffersOut != 0 &&
           std::chrono::steady_clock::now() < Deadline)
      std::this_thread::sleep_for(2ms);
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    Active->Records.finish(takeDropped());
  });
}

/// The thread takes no signal that is meant for the program.
void startFlusher() {
  sigset_t All, Before;
  sigfillset(&All);
  pthread_sigmask(SIG_SETMASK, &All, &Before);
  harmlessly([] { Active->Flusher = std::thread(flushUntilEnd); });
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
}

bool succeeds(CUptiResult Result) {
  if (Result == CUPTI_SUCCESS)
    return true;
  const char *Reason = "an unknown error of CUPTI";
  cuptiGetResultString(Result, &Reason);
  if (Result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED)
    Reason = "another profiler is attached";
  complain(std::string("cannot trace: ") + Reason +
           "; the program goes on without it");
  return false;
}

bool enable(CUpti_SubscriberHandle Subscriber) {
  if (!succeeds(cuptiActivityRegisterCallbacks(onBufferWanted, onBufferDone)) ||
      !succeeds(
          cuptiEnableCallback(1, Subscriber, CUPTI_CB_DOMAIN_RESOURCE,
                              CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING)))
    return false;
  for (auto [Id, Note] : LaunchCalls)
    if (!succeeds(
            cuptiEnableCallback(1, Subscriber, CUPTI_CB_DOMAIN_DRIVER_API, Id)))
      return false;
  // The kind KERNEL would run the program's kernels one at a time.
  return succeeds(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_DEVICE)) &&
         succeeds(cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL));
}

void start() {
  CUpti_SubscriberHandle Subscriber = nullptr;
  if (!succeeds(cuptiSubscribe(&Subscriber, onCall, nullptr)))
    return;
  const char *Folder = std::getenv(TraceVariable);
  Active = new Shim(Folder && *Folder ? Folder : DefaultTraceFolder);
  if (!Active->File.isOpen() || !enable(Subscriber)) {
    cuptiUnsubscribe(Subscriber);
    return;
  }
  startFlusher();
  std::atexit(onExit);
}

} // namespace

/// The driver calls this as it starts, in the library that
/// CUDA_INJECTION64_PATH names.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  static std::once_flag Started;
  harmlessly([] { std::call_once(Started, start); });
  return 1;
}

} // namespace roofline
