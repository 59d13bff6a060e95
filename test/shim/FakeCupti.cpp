#include "test/shim/FakeCupti.h"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <set>
#include <thread>
#include <utility>

namespace roofline {
namespace {

using Clock = std::chrono::steady_clock;

struct Buffer {
  uint8_t *Data = nullptr;
  size_t Size = 0, Used = 0;
  std::vector<std::pair<KernelRecord *, Clock::time_point>> Running;
  /// As from CUPTI 13 on, each thread fills its own. None once it is full.
  std::thread::id Filler = std::this_thread::get_id();
};

struct State {
  CUpti_CallbackFunc Subscriber = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> Callbacks;
  std::set<CUpti_ActivityKind> Kinds;
  CUpti_BuffersCallbackRequestFunc Request = nullptr;
  CUpti_BuffersCallbackCompleteFunc Complete = nullptr;
  std::atomic<uint32_t> Correlation = 0;
  std::atomic<size_t> Dropped = 0;
  std::mutex Lock;
  std::vector<Buffer> Buffers;
  /// Keeps the leak checker quiet about what the rival never gives back.
  std::vector<uint8_t *> Stolen;
  bool Holds = false;
  std::atomic<bool> FailsToFlush = false, HasRival = false, HasEnded = false;
};
State &Fake = *new State;

void deliver(bool Forced, bool OnlyFull) {
  std::vector<Buffer> Ready;
  {
    std::scoped_lock Held(Fake.Lock);
    std::erase_if(Fake.Buffers, [&](Buffer &Each) {
      std::erase_if(Each.Running,
                    [](auto &Kernel) { return Kernel.second <= Clock::now(); });
      if ((OnlyFull && Each.Filler != std::thread::id()) ||
          (!Forced && (Fake.Holds || !Each.Running.empty())))
        return false;
      Ready.push_back(Each);
      return true;
    });
  }
  for (Buffer &Each : Ready) {
    for (auto [Record, Done] : Each.Running)
      Record->start = Record->end = 0;
    if (Fake.HasRival)
      Fake.Stolen.push_back(Each.Data);
    else
      Fake.Complete(nullptr, 0, Each.Data, Each.Size, Each.Used);
  }
}

template <typename Record>
void append(const Record &New, std::chrono::milliseconds Running) {
  if (!Fake.Kinds.contains(New.kind) || Fake.HasRival || Fake.HasEnded)
    return;
  std::unique_lock Held(Fake.Lock);
  auto Own = std::ranges::find(Fake.Buffers, std::this_thread::get_id(),
                               &Buffer::Filler);
  bool IsFull =
      Own != Fake.Buffers.end() && Own->Used + sizeof(New) > Own->Size;
  if (IsFull)
    Own->Filler = {};
  if (size_t MostRecords = 0; IsFull || Own == Fake.Buffers.end()) {
    Own = Fake.Buffers.emplace(Fake.Buffers.end());
    Fake.Request(&Own->Data, &Own->Size, &MostRecords);
    // As CUPTI before 12.9 does.
    if (!Own->Data)
      std::abort();
  }
  Buffer &Last = *Own;
  void *Place = std::memcpy(Last.Data + Last.Used, &New, sizeof(New));
  Last.Used += sizeof(New);
  if (Running.count() != 0)
    Last.Running.emplace_back(static_cast<KernelRecord *>(Place),
                              Clock::now() + Running);
  Held.unlock();
  if (IsFull)
    deliver(false, true);
}

} // namespace

uint32_t callDriver(CUpti_CallbackId Id, const char *Symbol,
                    const void *Parameters, CUresult Result) {
  CUpti_CallbackData Data{};
  Data.functionParams = Parameters;
  Data.symbolName = Symbol;
  Data.correlationId = ++Fake.Correlation;
  if (Fake.Subscriber &&
      Fake.Callbacks.contains({CUPTI_CB_DOMAIN_DRIVER_API, Id}))
    for (CUpti_ApiCallbackSite Site : {CUPTI_API_ENTER, CUPTI_API_EXIT}) {
      Data.callbackSite = Site;
      Data.functionReturnValue = Site == CUPTI_API_EXIT ? &Result : nullptr;
      Fake.Subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, Id, &Data);
    }
  return Data.correlationId;
}

void destroyContext() {
  constexpr CUpti_CallbackId Id = CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING;
  if (CUpti_ResourceData Data{};
      Fake.Callbacks.contains({CUPTI_CB_DOMAIN_RESOURCE, Id}))
    Fake.Subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, Id, &Data);
}

void emit(const KernelRecord &Record, std::chrono::milliseconds Running) {
  append(Record, Running);
}
void emit(const CUpti_ActivityDevice5 &Record) { append(Record, {}); }

void emit(const CopyRecord &Record) { append(Record, {}); }

void holdBuffers(bool Holds) {
  std::scoped_lock Held(Fake.Lock);
  Fake.Holds = Holds;
}

void inflict(const std::string &Trouble) {
  if (Trouble == "drop") {
    ++Fake.Dropped;
  } else if (Trouble == "flush" || Trouble == "rival") {
    (Trouble == "flush" ? Fake.FailsToFlush : Fake.HasRival) = true;
  } else {
    CUpti_CallbackId Id = Trouble == "fatal"   ? CUPTI_CBID_STATE_FATAL_ERROR
                          : Trouble == "error" ? CUPTI_CBID_STATE_ERROR
                                               : CUPTI_CBID_STATE_WARNING;
    CUpti_StateData Data{};
    Data.notification = {CUPTI_ERROR_OUT_OF_MEMORY,
                         Trouble == "error" ? nullptr : "made-up\ntrouble"};
    if (Fake.Callbacks.contains({CUPTI_CB_DOMAIN_STATE, Id}))
      Fake.Subscriber(nullptr, CUPTI_CB_DOMAIN_STATE, Id, &Data);
    Fake.HasEnded = Trouble == "fatal";
  }
}

} // namespace roofline

// The program's own definitions come before those of libcupti.
using roofline::Fake;
#pragma GCC visibility push(default)

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *,
                           CUpti_CallbackFunc Callback, void *) {
  if (std::getenv("FAKE_OTHER_PROFILER"))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  Fake.Subscriber = Callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle) {
  Fake.Subscriber = nullptr;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle,
                                CUpti_CallbackDomain Domain,
                                CUpti_CallbackId Id) {
  Fake.Callbacks.emplace(Domain, Id);
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc Request,
                               CUpti_BuffersCallbackCompleteFunc Complete) {
  Fake.Request = Request;
  Fake.Complete = Complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind Kind) {
  Fake.Kinds.insert(Kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext, uint32_t,
                                              size_t *Dropped) {
  *Dropped = Fake.Dropped.exchange(0);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t Flags) {
  if (Fake.FailsToFlush)
    return CUPTI_ERROR_UNKNOWN;
  roofline::deliver(Flags == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED, false);
  return CUPTI_SUCCESS;
}

#pragma GCC visibility pop
