"""The report as one web page that loads nothing and runs nothing."""

from html import escape

from engine.drawing.palette import LIGHT
from engine.drawing.picture import Picture
from engine.drawing.svg import FONTS, to_svg
from engine.drawing.text import isolated, printable
from engine.progress import Progress, silent
from engine.report.blocks import Block, Figures, Heading, Paragraph, Report, Table, Tiles

STYLE = f"""
:root {{ color-scheme: light; }}
body {{ margin: 0; background: {LIGHT.canvas}; color: {LIGHT.ink}; font: 15px/1.5 {FONTS};
  font-variant-ligatures: none; overflow-wrap: break-word; }}
main {{ max-width: 860px; margin: 32px auto; padding: 48px min(56px, 4vw); background: {LIGHT.paper};
  border-top: 5px solid {LIGHT.accent}; box-shadow: 0 1px 4px {LIGHT.border}; }}
h1 {{ margin: 0; font-size: 32px; line-height: 1.2; }}
h2 {{ margin: 44px 0 12px; padding-bottom: 6px; font-size: 21px; border-bottom: 1px solid {LIGHT.border};
  white-space: pre-wrap; }}
h3 {{ margin: 28px 0 6px; font-size: 15px; }}
h1, h2, h3, th, b {{ font-weight: 600; break-after: avoid; }}
nav {{ display: flex; flex-wrap: wrap; gap: 4px 20px; margin-bottom: 28px; font-size: 14px; }}
a {{ color: {LIGHT.accent}; text-decoration: none; }}
.lead {{ font-size: 19px; }}
.muted, .tiles span {{ color: {LIGHT.muted}; }}
.warning {{ color: {LIGHT.warning}; font-weight: 600; }}
.tiles {{ display: flex; flex-wrap: wrap; gap: 12px; margin: 20px 0; }}
.tiles div {{ flex: 1 1 130px; padding: 14px 16px; border-radius: 6px; background: {LIGHT.canvas}; }}
.tiles b {{ display: block; font-size: 26px; }}
.table {{ overflow-x: auto; margin: 12px 0; }}
table {{ width: 100%; border-collapse: collapse; font-size: 13.5px; font-variant-numeric: tabular-nums; }}
th, td {{ padding: 6px 8px; text-align: left; vertical-align: top; border-bottom: 1px solid {LIGHT.grid}; }}
thead th {{ vertical-align: bottom; background: {LIGHT.canvas}; border-color: {LIGHT.border}; }}
tbody th {{ width: 130px; }}
.long {{ overflow-wrap: anywhere; min-width: 160px; }}
.figure {{ text-align: right; }}
td.figure {{ white-space: nowrap; }}
figure {{ display: flex; flex-wrap: wrap; gap: 24px; margin: 24px 0; }}
figure svg {{ flex: 1 1 300px; min-width: 0; height: auto; }}
figure.pair svg {{ max-width: 418px; }}
tr, figure {{ break-inside: avoid; }}
@media print {{ body {{ background: none; }} main {{ margin: 0; padding: 0; border: 0; box-shadow: none; }}
  nav {{ display: none; }} }}
"""
LONG_CELL = 40  # characters, past which even one word may be broken
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def encode(report: Report, progress: Progress = silent) -> bytes:
    appendix: list[Block] = (
        [Heading("Appendix"), *(Figures([page]) for page in report.appendix)] if report.appendix else []
    )
    blocks: list[Block] = [*report.blocks, *appendix]
    links = (
        f'<a href="#part-{at}">{_text(block.text)}</a>'
        for at, block in enumerate(blocks)
        if isinstance(block, Heading)
    )
    body = []
    for at, block in enumerate(blocks):
        progress(at / len(blocks))
        body.append(_element(block, f"part-{at}"))
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        f"<title>{_text(report.title)}</title>",
        f"<style>{STYLE}</style>",
        f"<main>\n<h1>{_text(report.title)}</h1>",
        f'<p class="muted">{_text(report.subtitle)}</p>',
        f"<nav>{''.join(links)}</nav>",
        *body,
        '<p class="muted">Made with GiniTree.</p>\n</main>\n</html>\n',
    ]
    return "\n".join(lines).encode()


def _text(text: str) -> str:
    return "<br>".join(escape(printable(isolated(line))) for line in text.splitlines())


def _element(block: Block, anchor: str) -> str:
    match block:
        case Heading(text):
            return f'<h2 id="{anchor}">{_text(text)}</h2>'
        case Paragraph(text, "subheading"):
            return f"<h3>{_text(text)}</h3>"
        case Paragraph(text, look):
            return f'<p class="{look}">{_text(text)}</p>'
        case Tiles(figures):
            tiles = (
                f"<div><b>{_text(figure)}</b><span>{_text(name)}</span></div>" for figure, name in figures
            )
            return f'<div class="tiles">{"".join(tiles)}</div>'
        case Figures(pictures, in_halves):
            size = "pair" if in_halves else "whole"
            return f'<figure class="{size}">{"".join(map(_svg, pictures))}</figure>'
        case Table():
            return _table(block)


def _svg(picture: Picture) -> str:
    return to_svg(picture).decode()


def _table(table: Table) -> str:
    def cell(tag: str, at: int, text: str) -> str:
        look = "figure" if at in table.figures else "long" if len(text) > LONG_CELL else ""
        return f'<{tag} class="{look}">{_text(text)}</{tag}>' if look else f"<{tag}>{_text(text)}</{tag}>"

    head = "".join(cell("th", at, text) for at, text in enumerate(table.headings))
    rows = (
        "".join(cell("td" if at or head else "th", at, text) for at, text in enumerate(row))
        for row in table.rows
    )
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    top = f"<thead><tr>{head}</tr></thead>" if head else ""
    return f'<div class="table"><table>{top}<tbody>\n{body}</tbody></table></div>'
