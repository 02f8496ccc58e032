"""Every format that a tree can be exported in. Each loads its libraries only when it is written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, cast

from engine.drawing.options import DEFAULTS, PictureOptions
from engine.errors import UserError
from engine.export.atomic import writing
from engine.progress import Progress, part, silent
from engine.wording import listed

if TYPE_CHECKING:
    from engine.analysis import Analysis


@dataclass(frozen=True, kw_only=True)
class Options:
    pictures: PictureOptions = DEFAULTS
    table: str = "data"
    dialect: str = "standard"


USUAL = Options()


class Draft(NamedTuple):
    """An export that is ready to be saved, and why it may not look as its user expects."""

    save: Callable[[Path, Progress], None]
    cautions: Sequence[str] = ()


@dataclass(frozen=True)
class Format:
    name: str  # of its module in engine.export, or for a report in engine.report
    suffix: str
    title: str
    drafter: Callable[[str, "Analysis", Options, Progress], Draft]

    def draft(self, analysis: "Analysis", options: Options = USUAL, progress: Progress = silent) -> Draft:
        return self.drafter(self.name, analysis, options, progress)


def _of_bytes(content: bytes, cautions: Sequence[str] = ()) -> Draft:
    def save(path: Path, progress: Progress) -> None:
        with writing(path) as file:
            file.write(content)

    return Draft(save, cautions)


def _picture(name: str, analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.export import pictures

    kind, model, chosen = cast(pictures.Format, name), analysis.model, options.pictures
    write = import_module(f"engine.export.{name}").write
    cautions = pictures.cautions(kind, pictures.pictures(kind, model, chosen, progress), chosen)
    return Draft(lambda path, progress: write(model, path, chosen, progress), cautions)


def _report(name: str, analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.report.content import report

    content = report(analysis, options.pictures, part(progress, 0, 0.7))
    return _of_bytes(*import_module(f"engine.report.{name}").encode(content, part(progress, 0.7, 1)))


def _rules(name: str, analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    choices = (options.table, options.dialect) if name == SQL.name else ()
    return _of_bytes(import_module(f"engine.export.{name}").encode(analysis.model, *choices))


def _tree(name: str, analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.files import save_tree

    return Draft(lambda path, progress: save_tree(analysis, path, progress))


PICTURES = (
    Format("png", ".png", "PNG picture", _picture),
    Format("svg", ".svg", "SVG picture", _picture),
    Format("pdf", ".pdf", "PDF picture", _picture),
    Format("pptx", ".pptx", "PowerPoint slides", _picture),
)
REPORTS = (
    Format("pdf", ".pdf", "Report as PDF", _report),
    Format("html", ".html", "Report as a web page", _report),
)
SQL = Format("sql", ".sql", "SQL query", _rules)
RULES = (
    Format("workbook", ".xlsx", "Excel workbook", _rules),
    Format("rules", ".txt", "Rules in plain words", _rules),
    SQL,
    Format("pmml", ".pmml", "PMML model", _rules),
    Format("dot", ".dot", "Graphviz graph", _rules),
)
FORMATS = (*PICTURES, *REPORTS, *RULES, Format("tree_json", ".json", "Tree as JSON", _tree))


def suffixes(kinds: tuple[Format, ...] = FORMATS) -> str:
    return listed(list(dict.fromkeys(kind.suffix for kind in kinds)), "or")


def format_for(path: Path, is_report: bool = False) -> Format:
    kinds = REPORTS if is_report else FORMATS
    for kind in kinds:
        if kind.suffix == path.suffix.casefold():
            return kind
    whose = "a report's" if is_report else "its"
    raise UserError(f"Couldn't save “{path.name}”. End {whose} name with {suffixes(kinds)}.")
