import subprocess
import sys

KERNEL = """
from project.layer.callee import answer

def kernel():
    return answer()
"""
CALLEE = """
from shatterkit.runtime.compiler import jitable

@jitable
def answer():
    return {}
"""
SCRIPT = """
from project.layer.kernel import kernel
from shatterkit.runtime.compiler import compiled

print(compiled(kernel)(), len(compiled(kernel).stats.cache_hits))
"""


def test_the_cache_serves_a_kernel_until_a_callee_changes(tmp_path):
    layer = tmp_path / "project" / "layer"
    layer.mkdir(parents=True)
    (layer / "kernel.py").write_text(KERNEL)

    def answer_and_hits(answer):
        (layer / "callee.py").write_text(CALLEE.format(answer))
        return subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True).strip()

    assert [answer_and_hits(answer) for answer in (1, 1, 22)] == ["1 0", "1 1", "22 0"]
