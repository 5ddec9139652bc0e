"""What a run really cost. It only keeps the engine from asking for a run that the machine could not bear."""

import sys
import time
from dataclasses import dataclass, field


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


@dataclass(frozen=True)
class Meter:
    seconds: float = field(default_factory=time.process_time)
    peak: int = field(default_factory=_peak_bytes)
    modules: int = field(default_factory=lambda: len(sys.modules))

    def read(self) -> list[float]:
        """Nothing if a library was imported meanwhile, which costs more than most runs do."""
        if len(sys.modules) > self.modules:
            return []
        return [round(time.process_time() - self.seconds, 3), float(_peak_bytes() - self.peak)]
