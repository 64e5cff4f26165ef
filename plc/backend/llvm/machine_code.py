"""Turns the IR into an object file for this processor. Objects are cached by their LLVM text."""

from __future__ import annotations

import hashlib
from functools import cache
from typing import Any

import llvmlite

from plc.backend.llvm.module import llvm_text
from plc.ir.assembly import Build
from plc.support import cache as disk_cache
from plc.support.quick_imports import collector_paused
from plc.support.stack import deep_stack

_told_key = 0


@cache
def llvm() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    binding.initialize_native_asmparser()
    # Processors reorder instructions themselves, and this pass would take most of the compile.
    binding.set_option("plc", "-enable-misched=false")
    return binding


@cache
def _processor() -> tuple[str, str]:
    try:
        features = llvm().get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm().get_host_cpu_name(), features


@cache
def target_key() -> int:
    """Stands for all that an object file depends on besides its text. It is not 0, and fits 63 bits."""
    target = repr((llvmlite.__version__, llvm().get_process_triple(), _processor()))
    return int.from_bytes(hashlib.sha256(target.encode()).digest()[:8]) >> 1 | 1


def tell_target_key(key: int) -> None:
    """With the key of the process that will run the code, this one loads LLVM only if the cache lacks something."""
    global _told_key
    _told_key = key


def target_machine() -> Any:
    """A new one each time, since an execution engine takes it over."""
    cpu, features = _processor()
    target = llvm().Target.from_triple(llvm().get_process_triple())
    return target.create_target_machine(cpu=cpu, features=features, opt=1, jit=True)


def compile_object(build: Build, forcing: bool = False) -> bytes:
    """With `forcing` the code honours forced signals, and is slower."""
    return compile_text(_text_of(build, forcing))


def _text_of(build: Build, forcing: bool) -> str:
    with deep_stack(), collector_paused():
        return llvm_text(build.body, len(build.program.memory) if forcing else 0)


def compile_text(text: str) -> bytes:
    key = hashlib.sha256(f"{_told_key or target_key()}\n".encode())
    key.update(text.encode())
    handed_over = [text]  # so that its megabytes are freed before LLVM needs the most memory
    del text
    return disk_cache.cached(f"{key.hexdigest()}.o", lambda: _compile(handed_over.pop()))


def _compile(text: str) -> bytes:
    machine = target_machine()
    context = llvm().create_context()
    module = llvm().parse_assembly(text, context)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    has_cells = " = alloca " in text
    del text
    if has_cells:
        # The only pass that pays: it puts loop counters in registers.
        passes = llvm().create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.run(module, llvm().create_pass_builder(machine, llvm().create_pipeline_tuning_options()))
    code: bytes = machine.emit_object(module)
    module.close()
    return code
