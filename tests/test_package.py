"""The layout's rules: imports run one way, and a fit loads nothing but numpy and scipy."""

import ast
import re
import subprocess
import sys
import tomllib

import pytest

from shrinklab.classroom.course import PACKAGE

MAY_IMPORT = {
    "maths": set(),
    "live": set(),
    "data": {"maths"},
    "figures": {"live", "data", "maths"},
    "exercises": {"data", "maths"},
    "classroom": {"exercises", "figures", "live", "data", "maths"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        depth = len(path.relative_to(PACKAGE).parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level == depth:
                names = [node.module] if node.module else [alias.name for alias in node.names]
                used = {name.split(".")[0] for name in names} & set(MAY_IMPORT)
                assert used <= MAY_IMPORT[layer] | {layer}, path


def test_a_fit_loads_no_plotting_widget_table_or_symbolic_library():
    script = (
        "import sys, shrinklab as sl; d = sl.datasets.swiss();"
        "print(sl.ols(d.X, d.y), sl.cross_validate(d.X, d.y, 'lasso'), *sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], encoding="utf-8")
    assert not {"matplotlib", "ipywidgets", "pandas", "sympy", "lark"} & set(loaded.split())


def test_the_conda_environment_has_the_packages_bounds(pytestconfig):
    root = pytestconfig.rootpath
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = re.findall(r"(?m)^  - (\S+>=\S+)", (root / "environment.yml").read_text())
    assert {entry.replace("-base", "") for entry in listed} <= {
        *project["dependencies"],
        f"python{project['requires-python']}",
    }
