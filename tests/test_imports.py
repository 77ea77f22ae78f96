"""No files import each other in a circle, but for type annotations."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    packages = ("domain", "projections", "infrastructure", "rouleau")
    graph = grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    # It raises `CycleError`, which names the modules.
    assert len(list(TopologicalSorter(imports).static_order())) > 200
