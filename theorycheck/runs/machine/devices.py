"""This machine's processor and GPUs. Importing torch takes seconds, so it is avoided where possible."""

import importlib.util
import platform
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from theorycheck.errors import InputError
from theorycheck.missing import is_missing, not_installed


@dataclass(frozen=True)
class Device:
    name: str
    hardware: str
    software: tuple[tuple[str, str], ...] = ()


def processor() -> str:
    try:
        lines = Path("/proc/cpuinfo").read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        lines = []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def require_device(name: str) -> None:
    if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9][0-9]?))?", name):
        raise InputError(f"unknown device {name!r}; choose from auto, cpu, cuda, cuda:N")
    if not name.startswith("cuda"):
        return
    if is_missing("torch"):
        raise InputError(f"--device {name} needs {not_installed('torch')}")
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    if int(name.partition(":")[2] or 0) >= count:
        found = f"finds {count} CUDA device{'s' * (count != 1)}"
        reason = found if torch.backends.cuda.is_built() else "was built without CUDA"
        raise InputError(f"--device {name} needs that GPU, and PyTorch {torch.__version__} {reason}")


def _built_for_cpu() -> bool:
    """As torch/version.py says. If it does not, torch must be asked."""
    spec = importlib.util.find_spec("torch")
    try:
        text = Path(spec.origin).with_name("version.py").read_text("utf-8") if spec and spec.origin else ""
    except OSError:
        return False
    return all(re.search(rf"^{name}\b.*= None$", text, re.MULTILINE) for name in ("cuda", "hip"))


def _no_driver() -> bool:
    """The usual build of torch for Linux has CUDA, whether or not there is a GPU."""
    # NVIDIA's driver, AMD's, WSL's and Jetson's.
    return sys.platform == "linux" and not any(
        any(Path("/dev").glob(pattern)) for pattern in ("nvidia*", "kfd", "dxg", "nvhost*", "nvgpu*")
    )


def device_named(name: str) -> Device:
    """The name "auto" stands for a GPU where there is one."""
    hopeless = name == "auto" and "torch" not in sys.modules and (_built_for_cpu() or _no_driver())
    if name != "cpu" and not hopeless and not is_missing("torch"):
        import torch

        if torch.cuda.is_available():
            device = "cuda" if name == "auto" else name
            toolkit = ("hip", torch.version.hip) if torch.version.hip else ("cuda", str(torch.version.cuda))
            return Device(device, torch.cuda.get_device_name(device), (toolkit,))
    return Device("cpu", processor())
