"""Records a script's Triton launches for `roofline predict`, with no GPU.

driver.py takes the place of Triton's CUDA driver, and pytorch.py that of torch.cuda.
Kernels are compiled and never run. trace.py writes them and their launches to the trace's folder.
"""
