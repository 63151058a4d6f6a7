"""numba's compiler without the steps that only cost our kernels time."""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _KernelCode(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's code."""

    def _optimize_functions(self, module: Any) -> None:
        # numba would set LLVM's passes up anew for every function that is only declared.
        defined = [one for one in module.functions if not one.is_declaration]
        module.data_layout = self._codegen._data_layout
        super()._optimize_functions(SimpleNamespace(functions=defined))


class _HelperCode(_KernelCode):
    """A helper's code, which is optimised in each kernel that calls it."""

    def _optimize_final_module(self) -> None:
        pass


class KernelCompiler(Compiler):  # type: ignore[misc]
    """The compiler of kernels."""

    code: Any = _KernelCode

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        (own := self.code(target.codegen(), "kernel")).enable_object_caching()
        super().__init__(typing, target, library or own, *others)


class HelperCompiler(KernelCompiler):
    """The compiler of helpers."""

    code = _HelperCode
