"""What imports what."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """But for type annotations."""
    packages = ("domain", "projections", "infrastructure", "rouleau")
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    # It raises `CycleError`, which names the modules.
    assert len(list(TopologicalSorter(imports).static_order())) > 200


def test_showing_a_sheet_does_not_load_every_command(tmp_path):
    def modules_loaded_by(*arguments):
        program = [sys.executable, "-X", "importtime", "-m", "rouleau"]
        run = [*program, *arguments, "--db", tmp_path / "rouleau.db"]
        return subprocess.run(run, check=True, capture_output=True, text=True).stderr

    modules_loaded_by("new", "Ford", "--system", "tianmu")
    creation = modules_loaded_by("do", "Ford", "character.create", "name=Akira", "hp_max=9")

    assert "domain.catalogue" in creation
    assert "domain.catalogue" not in modules_loaded_by("sheet", "Ford")
