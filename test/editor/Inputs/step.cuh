#pragma once

__device__ inline float step(float v) { return v * 3.0f; }
