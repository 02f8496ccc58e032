"""Every format that a tree can be exported in. Each loads its libraries only when it is written."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from engine.drawing.options import DEFAULTS, PictureKind, PictureOptions
from engine.errors import UserError
from engine.export.draft import Draft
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


@dataclass(frozen=True)
class Format:
    name: str
    suffix: str
    title: str
    drafter: Callable[["Analysis", Options, Progress], Draft]

    def draft(self, analysis: "Analysis", options: Options = USUAL, progress: Progress = silent) -> Draft:
        return self.drafter(analysis, options, progress)


def _picture(kind: PictureKind, title: str) -> Format:
    def drafter(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
        from engine.export.pictures import draft, pictures

        return draft(kind, pictures(kind, analysis.model, options.pictures, progress), options.pictures)

    return Format(kind, f".{kind}", title, drafter)


def _pdf_report(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.export.pictures import draft
    from engine.report import content, pdf

    report = content.report(analysis, options.pictures, part(progress, 0, 0.8))
    return draft("pdf", pdf.pages(report, part(progress, 0.8, 1)), DEFAULTS)


def _html_report(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.report import content, html

    return Draft(partial(html.encode, content.report(analysis, options.pictures, progress)))


def _sql(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.export import sql

    return Draft(partial(sql.encode, analysis.model, options.table, options.dialect))


def _json(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
    from engine.export import tree_json

    return Draft(lambda _: tree_json.encode(tree_json.for_export(analysis.model)))


def _without_options(module: str, suffix: str, title: str) -> Format:
    def drafter(analysis: "Analysis", options: Options, progress: Progress) -> Draft:
        return Draft(partial(import_module(f"engine.export.{module}").encode, analysis.model))

    return Format(module, suffix, title, drafter)


PICTURES: dict[PictureKind, Format] = {
    "png": _picture("png", "PNG picture"),
    "svg": _picture("svg", "SVG drawing"),
    "pdf": _picture("pdf", "PDF picture"),
    "pptx": _picture("pptx", "PowerPoint slides"),
}
REPORTS = (
    Format("pdf", ".pdf", "Report as PDF", _pdf_report),
    Format("html", ".html", "Report as a web page", _html_report),
)
SQL = Format("sql", ".sql", "SQL query", _sql)
RULES = (
    _without_options("workbook", ".xlsx", "Excel workbook"),
    _without_options("rules", ".txt", "Rules in plain words"),
    SQL,
    _without_options("pmml", ".pmml", "PMML model"),
    _without_options("dot", ".dot", "Graphviz graph"),
)
JSON = Format("json", ".json", "Tree as JSON", _json)
FORMATS = (*PICTURES.values(), *REPORTS, *RULES, JSON)


def suffixes(kinds: tuple[Format, ...] = FORMATS) -> str:
    return listed(list(dict.fromkeys(kind.suffix for kind in kinds)), "or")


def format_for(path: Path, is_report: bool = False) -> Format:
    kinds = REPORTS if is_report else FORMATS
    for kind in kinds:
        if kind.suffix == path.suffix.casefold():
            return kind
    whose = "a report's" if is_report else "its"
    raise UserError(f"Couldn't save “{path.name}”. End {whose} name with {suffixes(kinds)}.")
