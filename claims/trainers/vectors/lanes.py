"""The vector registers of this processor."""

from llvmlite import binding
from numba import config


def _registers() -> tuple[int, int]:
    """Lanes in a vector register and the number of registers; (1, 16) without a known vector FMA unit."""
    features = config.CPU_FEATURES
    if features is None:
        try:
            features = binding.get_host_cpu_features().flatten()
        except RuntimeError:
            features = ""
    present = features.split(",")
    if "+avx512f" in present:
        return 8, 32
    if "+fma" in present:
        return 4, 16
    return (2, 32) if binding.get_process_triple().startswith(("aarch64", "arm64")) else (1, 16)


LANES, REGISTERS = _registers()
