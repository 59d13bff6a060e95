// Graphs, by capture or node by node. Their nodes run in the order in which
// they were added, so dependencies need not be kept.

#include "runtime/standin/Copies.h"
#include "runtime/standin/Launches.h"

namespace roofline::standin {

/// A node's handle is its place in the graph, plus one. An executable graph is
/// a copy, so the handle holds there too.
using NodeHandle = uintptr_t;

static cudaError_t addNode(NodeHandle *Node, Graph *Into, Operation Work) {
  Locked Own;
  Into->Nodes.push_back(std::move(Work));
  return give(Node, Into->Nodes.size());
}

static void runNodes(const Graph &Whole, const Stream &On) {
  for (const Operation &Node : Whole.Nodes)
    Node(On);
}

RUNTIME_CALL(cudaStreamBeginCapture, (cudaStream_t Handle)) {
  Locked Own;
  Stream &On = streamOf(Handle);
  if (On.captured())
    return fail(cudaErrorIllegalState);
  On.Capturing = std::make_shared<Capture>(Capture{new Graph});
  return cudaSuccess;
}
RUNTIME_CALL(cudaStreamEndCapture, (cudaStream_t Handle, Graph **Whole)) {
  Locked Own;
  Stream &On = streamOf(Handle);
  if (!On.captured())
    return fail(cudaErrorIllegalState);
  On.Capturing->IsActive = false;
  return give(Whole, On.Capturing->Into);
}
RUNTIME_CALL(cudaStreamIsCapturing,
             (cudaStream_t Handle, cudaStreamCaptureStatus *Status)) {
  Locked Own;
  return give(Status, streamOf(Handle).captured()
                          ? cudaStreamCaptureStatusActive
                          : cudaStreamCaptureStatusNone);
}
RUNTIME_CALL(cudaStreamGetCaptureInfo,
             (cudaStream_t Handle, cudaStreamCaptureStatus *Status,
              unsigned long long *Id, Graph **Whole, void **Dependencies,
              void **Edges, size_t *Count)) {
  Locked Own;
  Graph *Into = streamOf(Handle).captured();
  if (Id)
    *Id = reinterpret_cast<uintptr_t>(Into);
  if (Whole)
    *Whole = Into;
  for (void **List : {Dependencies, Edges})
    if (List)
      *List = nullptr;
  if (Count)
    *Count = 0;
  return cudaStreamIsCapturing(Handle, Status);
}
RUNTIME_CALL(cudaStreamGetCaptureInfo_v2,
             (cudaStream_t Handle, cudaStreamCaptureStatus *Status,
              unsigned long long *Id, Graph **Whole, void **Dependencies,
              size_t *Count)) {
  return cudaStreamGetCaptureInfo(Handle, Status, Id, Whole, Dependencies,
                                  nullptr, Count);
}

RUNTIME_CALL(cudaGraphCreate, (Graph * *Whole)) {
  return give(Whole, new Graph);
}
RUNTIME_CALL(cudaGraphClone, (Graph * *Copy, const Graph *Of)) {
  Locked Own;
  return Of ? give(Copy, new Graph(*Of)) : fail(cudaErrorInvalidValue);
}
RUNTIME_CALL(cudaGraphInstantiate, (Graph * *Copy, const Graph *Of)) {
  return cudaGraphClone(Copy, Of);
}
RUNTIME_CALL(cudaGraphInstantiateWithFlags, (Graph * *Copy, const Graph *Of)) {
  return cudaGraphClone(Copy, Of);
}
RUNTIME_CALL(cudaGraphExecUpdate, (Graph * Copy, const Graph *Of,
                                   cudaGraphExecUpdateResultInfo *Result)) {
  Locked Own;
  if (!Copy || !Of)
    return fail(cudaErrorInvalidValue);
  *Copy = *Of;
  return give(Result, {cudaGraphExecUpdateSuccess});
}
RUNTIME_CALL(cudaGraphDestroy, (Graph * Whole)) {
  delete Whole;
  return cudaSuccess;
}
RUNTIME_CALL(cudaGraphExecDestroy, (Graph * Whole)) {
  return cudaGraphDestroy(Whole);
}

RUNTIME_CALL(cudaGraphLaunch, (const Graph *Whole, cudaStream_t Handle)) {
  if (!Whole)
    return fail(cudaErrorInvalidValue);
  Locked Own;
  Stream &On = streamOf(Handle);
  if (Graph *Into = On.captured()) {
    Into->Nodes.insert(Into->Nodes.end(), Whole->Nodes.begin(),
                       Whole->Nodes.end());
    return cudaSuccess;
  }
  Own->record("graph");
  runNodes(*Whole, On);
  Own->record("graph-end");
  return cudaSuccess;
}

RUNTIME_CALL(cudaGraphGetNodes,
             (const Graph *Whole, NodeHandle *Nodes, size_t *Count)) {
  Locked Own;
  *Count = Nodes ? std::min(*Count, Whole->Nodes.size()) : Whole->Nodes.size();
  for (size_t Index = 0; Nodes && Index < *Count; ++Index)
    Nodes[Index] = Index + 1;
  return cudaSuccess;
}

RUNTIME_CALL(cudaGraphExecKernelNodeSetParams,
             (Graph * In, NodeHandle Node, const cudaKernelNodeParams *Given)) {
  Locked Own;
  std::optional<KernelLaunch> Launch = KernelLaunch::of(*Given);
  if (!Launch || Node == 0 || Node > In->Nodes.size())
    return fail(cudaErrorInvalidValue);
  In->Nodes[Node - 1] = std::move(*Launch);
  return cudaSuccess;
}
RUNTIME_CALL(cudaGraphAddEmptyNode, (NodeHandle * Node, Graph *Into)) {
  return addNode(Node, Into, [](const Stream &) {});
}
RUNTIME_CALL(cudaGraphAddKernelNode,
             (NodeHandle * Node, Graph *Into, void *, size_t,
              const cudaKernelNodeParams *Given)) {
  cudaGraphAddEmptyNode(Node, Into);
  return cudaGraphExecKernelNodeSetParams(Into, *Node, Given);
}
RUNTIME_CALL(cudaGraphAddMemcpyNode, (NodeHandle * Node, Graph *Into, void *,
                                      size_t, const cudaMemcpy3DParms *Given)) {
  return addNode(Node, Into, copyOf(*Given));
}
RUNTIME_CALL(cudaGraphAddMemcpyNode1D,
             (NodeHandle * Node, Graph *Into, void *, size_t, void *To,
              const void *From, size_t Bytes)) {
  return addNode(Node, Into, Copy{To, From, {Bytes, 1, 1}});
}
RUNTIME_CALL(cudaGraphAddMemsetNode, (NodeHandle * Node, Graph *Into, void *,
                                      size_t, const cudaMemsetParams *Given)) {
  return addNode(Node, Into,
                 Fill{{Given->dst, Given->pitch},
                      static_cast<int>(Given->value),
                      {Given->width * Given->elementSize, Given->height, 1}});
}
RUNTIME_CALL(cudaGraphAddHostNode, (NodeHandle * Node, Graph *Into, void *,
                                    size_t, const cudaHostNodeParams *Given)) {
  return addNode(Node, Into,
                 [Call = *Given](const Stream &) { Call.fn(Call.userData); });
}
RUNTIME_CALL(cudaGraphAddChildGraphNode, (NodeHandle * Node, Graph *Into,
                                          void *, size_t, const Graph *Child)) {
  return addNode(Node, Into,
                 [Own = *Child](const Stream &On) { runNodes(Own, On); });
}

NO_EFFECT(cudaGraphAddDependencies)
NO_EFFECT(cudaGraphUpload)
NO_EFFECT(cudaStreamUpdateCaptureDependencies)
NO_EFFECT(cudaThreadExchangeStreamCaptureMode)

} // namespace roofline::standin
