"""The choices that options offer, apart from the code behind them."""

from typing import Literal

ForceFieldName = Literal["ff19SB", "ff14SB"]
PlatformName = Literal["auto", "CUDA", "HIP", "OpenCL", "CPU"]
