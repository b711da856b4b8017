"""What the import checker cannot see."""

import ast
from pathlib import Path

import scarbook

SOURCE = Path(scarbook.__file__).parent


def test_only_the_campaign_touches_its_store():
    reaching = [
        f"{path.relative_to(SOURCE)}:{node.lineno}"
        for path in SOURCE.rglob("*.py")
        if SOURCE / "campaign" not in path.parents
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if (isinstance(node, ast.Attribute) and node.attr == "store")
        or (isinstance(node, ast.ImportFrom) and (node.module or "").startswith("scarbook.campaign.storage"))
    ]
    assert reaching == []
