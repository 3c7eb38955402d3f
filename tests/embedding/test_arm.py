"""The kernels compile for 64-bit ARM, as in Apple's processors. Nothing here runs them there."""

import os
import re

import llvmlite.binding as llvm
import pytest
from projects import python

PRINT_THE_KERNELS = """
from catelab.embedding.kernels.sweep import _walk as sweep
from catelab.embedding.passes import compile_kernels

compile_kernels()
print(sweep.inspect_llvm(sweep.signatures[0]))
"""


def test_the_sweep_compiles_to_neon(tmp_path):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        target = llvm.Target.from_triple("arm64-apple-macosx")
    except RuntimeError:
        pytest.skip("This build of llvmlite has no ARM target.")
    any_processor = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    code, errors = python(PRINT_THE_KERNELS, env=os.environ | any_processor | {"NUMBA_OPT": "0"}).communicate()
    assert "define" in code, errors
    assert "llvm.x86" not in code
    machine, module = target.create_target_machine("apple-m1", opt=1), llvm.parse_assembly(code)
    module.triple, module.data_layout = target.triple, str(machine.target_data)
    assert re.search(r"fmla\.4s", machine.emit_assembly(module))  # four fused multiply-adds at once
