"""Fields that come back from strict JSON equal to what went in."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, WithJsonSchema

T = TypeVar("T")

Many = Annotated[Sequence[T], AfterValidator(tuple)]

# Containers take one object for equal to itself, even if it is NaN.
Real = Annotated[
    float,
    AfterValidator(lambda number: math.nan if math.isnan(number) else number),
    WithJsonSchema({"anyOf": [{"type": "number"}, {"enum": ["inf", "-inf", "nan"]}]}),
]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, populate_by_name=True, use_attribute_docstrings=True)


def strict(data: Any) -> Any:
    """Plain JSON data, in which a number that is not finite is "inf", "-inf" or "nan"."""
    if isinstance(data, BaseModel):
        return strict(data.model_dump(by_alias=True))
    if isinstance(data, Mapping):
        return {str(key): strict(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [strict(value) for value in data]
    if isinstance(data, float):
        return float(data) if math.isfinite(data) else str(data)
    return data
