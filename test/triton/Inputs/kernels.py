"""An ordinary script, for a machine that has Triton and PyTorch."""

import io
from concurrent.futures import ThreadPoolExecutor

import torch
import triton
import triton.language as tl
from torch.utils.checkpoint import checkpoint


@triton.autotune([triton.Config({"SIDE": side}) for side in (16, 64)], key=["n"])
@triton.jit
def square(a, c, n, SIDE: tl.constexpr):
    rows = tl.program_id(0) * SIDE + tl.arange(0, SIDE)
    columns = tl.program_id(1) * SIDE + tl.arange(0, SIDE)
    total = tl.zeros((SIDE, SIDE), tl.float32)
    for start in range(0, n, SIDE):
        inner = start + tl.arange(0, SIDE)
        left = tl.load(a + rows[:, None] * n + inner)
        total = tl.dot(left, tl.load(a + inner[:, None] * n + columns), total)
    tl.store(c + rows[:, None] * n + columns, total)


N = 2048
a = torch.empty(N, N, dtype=torch.half, device="cuda")


# By PyTorch's lists for CUDA. The processor has no rule for the last three.
with torch.autocast("cuda"):
    weight, small = torch.ones(4, 4, device="cuda", requires_grad=True), a[:4, :4]
    assert torch.is_autocast_enabled() and (small @ weight).dtype == (small + 1).dtype == torch.half
    assert torch.conv1d(small, weight[..., None]).dtype == torch.half
    assert (
        small.exp().dtype == small.softmax(1).dtype == (small @ weight).sum().dtype == torch.float
    )
    assert torch.nn.LSTM(4, 4).cuda()(weight)[0].dtype == torch.half
    assert (torch.ones(4, 4) @ torch.ones(4, 4)).dtype == torch.float
    total = (small @ weight).sum()
total.backward()
assert weight.grad is not None and small.exp().dtype == torch.half


# A move to the GPU is a dense copy. Where a tensor is outlasts a file and a thread.
host = torch.ones(4, 5)
moved = host[:, 1:].cuda()
assert moved.is_contiguous() and host.cuda().data_ptr() != host.data_ptr() and moved.cuda() is moved
assert not any(x.is_cuda for x in (host, host + 1, moved.cpu(), torch.from_numpy(host.numpy())))
assert all(x.is_cuda for x in (moved + 1, host.to(0), host.type_as(moved), weight.grad))
with torch.device("cuda"):
    assert torch.ones(1).is_cuda and not torch.ones(1, device="cpu").is_cuda
assert ThreadPoolExecutor().submit(lambda: torch.ones(1, device="cuda").is_cuda).result()
torch.save([host, moved], saved := io.BytesIO())
for place, wanted in ((None, [False, True]), ("cuda", [True, True]), ("cpu", [False, False])):
    saved.seek(0)
    assert [x.is_cuda for x in torch.load(saved, map_location=place)] == wanted
checkpoint(torch.nn.Linear(4, 4).cuda(), weight, use_reentrant=False).sum().backward()


class Backward(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x.clone()

    @staticmethod
    def backward(context, x):
        assert x.is_cuda and x.device.type == "cuda"
        square[lambda tile: (N // tile["SIDE"],) * 2](a, torch.empty(N, N, device="cuda"), N)
        return x


with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
    Backward.apply(torch.ones(1, device="cuda", requires_grad=True)).backward()
for _ in range(3):
    graph.replay()
