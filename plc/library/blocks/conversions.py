"""Conversions."""

from plc.library.blocks.define import ANY, ANY_INT, ANY_REAL, Function, Input, Output, convert, operate, type_of
from plc.model.datatypes import LINT, LREAL, SCALARS, TIME, DataType, Kind
from plc.model.values import MILLISECOND


class _Conversion(Function):
    """Converts to a type: `TO_INT`, `TO_REAL` and so on, or with the source named, `REAL_TO_INT`. Integers wrap. A
    real rounds to the nearest integer, ties to even, and stops at the type's limits. A TIME counts as milliseconds."""

    in_ = Input(ANY, "The value")
    out = Output(ANY, "The value in the new type")

    def step(self) -> None:
        source = type_of(self.in_)
        target = type_of(self.out)
        if source == TIME and target != TIME and target.kind != Kind.BOOL:
            self.out = convert(self.in_, LREAL if target.kind == Kind.REAL else LINT) / MILLISECOND
        elif target == TIME and source != TIME:
            self.out = convert(self.in_, LREAL if source.kind == Kind.REAL else LINT) * MILLISECOND
        else:
            self.out = self.in_


class TRUNC(Function):
    """Drops the fraction of a real."""

    in_ = Input(ANY_REAL, "The value")
    out = Output(ANY_INT, "Its whole part, a DINT unless `type` says otherwise")

    def step(self) -> None:
        self.out = operate("trunc", self.in_)


def conversion(name: str) -> type[Function] | None:
    """The block called `TO_B` or `A_TO_B`."""
    source, found, target = name.partition("TO_")
    if not found or target not in SCALARS or (source and (source[-1] != "_" or source[:-1] not in SCALARS)):
        return None
    return _convert_to(SCALARS[target], SCALARS.get(source[:-1]))


def _convert_to(target: DataType, source: DataType | None) -> type[Function]:
    pins = {"in_": Input(source or ANY, "The value"), "out": Output(target, "The value in the new type")}
    return type("Conversion", (_Conversion,), {**pins, "__doc__": _Conversion.__doc__})
