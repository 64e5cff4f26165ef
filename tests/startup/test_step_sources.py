"""The step compiler finds a function's source by its indentation, and must find what `inspect` does."""

import ast
import importlib
import inspect
import pkgutil
import textwrap

from plc.library import blocks
from plc.library.blocks.step_compiler import source_of


def written_functions():
    for found in pkgutil.iter_modules(blocks.__path__, f"{blocks.__name__}."):
        module = importlib.import_module(found.name)
        own = [each for each in vars(module).values() if getattr(each, "__module__", "") == found.name]
        steps = [vars(each).get("step") for each in own if inspect.isclass(each)]
        yield from (each for each in (*own, *steps) if inspect.isfunction(each) and not hasattr(each, "__wrapped__"))


def test_every_function_of_the_library_is_found_whole():
    functions = [each for each in written_functions() if each.__name__ != "<lambda>"]
    assert len(functions) > 100
    for function in functions:
        expected = textwrap.dedent(inspect.getsource(function))
        assert ast.dump(ast.parse(source_of(function))) == ast.dump(ast.parse(expected)), function
