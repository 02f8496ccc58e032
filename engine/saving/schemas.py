"""The JSON Schemas of the saved formats. `python -m engine.saving.schemas` writes them into resources."""

import msgspec

import resources
from engine.data.store import TableInfo
from engine.export.tree_json import SavedTree
from engine.saving.project import SavedProject

FOLDER = resources.FOLDER / "schemas"
SHAPES = {"tree": SavedTree, "project": SavedProject, "table": TableInfo}


def schemas() -> dict[str, bytes]:
    """By file name."""
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{name}.schema.json": msgspec.json.format(msgspec.json.encode(dialect | msgspec.json.schema(shape)))
        + b"\n"
        for name, shape in SHAPES.items()
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for file_name, content in schemas().items():
        (FOLDER / file_name).write_bytes(content)
