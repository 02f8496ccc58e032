"""A tree that is too large for one page: an overview, and then its branches with cross-references."""

from collections.abc import Sequence
from dataclasses import replace

from engine.drawing.cards import COMPACT, NARROW
from engine.drawing.diagram import Part
from engine.drawing.options import PAGES, PictureOptions
from engine.drawing.page import Arrangement, Composer, hidden_leaves, leaf_counts
from engine.drawing.picture import Picture
from engine.progress import Progress, silent
from engine.tree.model import Model

MOST_LEAVES = 80  # no page holds more, so larger branches needn't be tried
TIGHTEST = ((0.8, COMPACT), (0.8, NARROW))  # one more page is better than tangled edges
UNCRAMPED = ((1, COMPACT),)  # an overview isn't crowded just to save a page
CUTTING = 0.7  # of the work
LONGEST_REMARK = "Page 888 of 888, continued from page 888"


def tree_pages(model: Model, options: PictureOptions, progress: Progress = silent) -> list[Picture]:
    """One page, or as many as keep the text readable."""
    composer = Composer(model, options)
    chosen, cutter = composer.chosen, _Cutter(composer)
    if options.one_page or composer.page is PAGES["free"] or cutter.needs_no_cut():
        return [composer.picture(chosen, composer.subtitle(chosen), progress)]
    parts: list[Part] = []
    waiting = [chosen.top]
    while waiting:
        progress(
            CUTTING * (1 - sum(cutter.leaves[node_id] for node_id in waiting) / cutter.leaves[chosen.top])
        )
        found = cutter.parts(waiting.pop())
        parts += found
        waiting += reversed([node_id for part in found for node_id in cutter.continued(part)])
    starts = {part.top: number for number, part in reversed(list(enumerate(parts, 1)))}
    sources = {node_id: number for number, part in enumerate(parts, 1) for node_id in cutter.continued(part)}
    pages = []
    for number, part in enumerate(parts, 1):
        progress(CUTTING + (1 - CUTTING) * number / len(parts))
        links = {node_id: cutter.link(node_id, starts[node_id]) for node_id in cutter.continued(part)}
        origin = f", continued from page {sources[part.top]}" if part.top in sources else ": overview"
        subtitle = composer.subtitle(part, f"Page {number} of {len(parts)}{origin}")
        pages.append(composer.picture(replace(part, closed={**part.closed, **links}), subtitle))
    return pages


class _Cutter:
    def __init__(self, composer: Composer) -> None:
        self._composer, self._tree = composer, composer.model.tree
        self._left_out = composer.chosen.closed
        self._whole: dict[int, bool] = {}
        self.leaves = leaf_counts(composer.model, self._left_out)  # as shown

    def needs_no_cut(self) -> bool:
        composer, chosen = self._composer, self._composer.chosen
        if self.leaves[chosen.top] > 4 * MOST_LEAVES:  # not even bare boxes would cover so little
            return False
        return composer.best_fit(chosen, composer.subtitle(chosen)).points >= composer.least_points

    def link(self, node_id: int, page: int) -> str:
        return f"{hidden_leaves(self._composer.leaves[node_id])} on page {page}"

    def continued(self, part: Part) -> list[int]:
        """The nodes whose branches are on later pages, in the tree's order."""
        return [node_id for node_id in part.closed if node_id not in self._left_out]

    def _fits_whole(self, top: int) -> bool:
        if top not in self._whole:
            self._whole[top] = self.leaves[top] <= MOST_LEAVES and self._fits(self._part(top, []))
        return self._whole[top]

    def parts(self, top: int) -> list[Part]:
        """The pages that start at a node: one, unless even its own branches are too many."""
        if self._fits_whole(top):
            return [self._part(top, [])]
        children, parts, start = self._tree[top].children, [], 0
        while start < len(children):
            end = start + 1
            while end < len(children) and self._fits(self._fan(top, range(start, end + 1))):
                end += 1
            parts.append(self._filled(self._fan(top, range(start, end))))
            start = end
        return parts

    def _fan(self, top: int, branches: range) -> Part:
        return self._part(top, [self._tree[top].children[branch] for branch in branches], branches)

    def _filled(self, part: Part) -> Part:
        """Opens what would need several pages, largest first; then takes in small branches, to save pages."""
        tried: set[int] = set()
        while untried := [node_id for node_id in self.continued(part) if node_id not in tried]:
            large = [node_id for node_id in untried if not self._fits_whole(node_id)]
            size = self.leaves.__getitem__
            opened = max(large, key=size) if large else min(untried, key=size)
            tried.add(opened)
            stubs = self.continued(part)
            at = stubs.index(opened)
            stubs[at : at + 1] = self._tree[opened].children if large else ()
            trial = self._part(part.top, stubs, part.branches)
            if len(stubs) <= MOST_LEAVES and self._fits(trial, TIGHTEST if large else UNCRAMPED):
                part = trial
        return part

    def _part(self, top: int, stubs: list[int], branches: range | None = None) -> Part:
        links = {node_id: self.link(node_id, 888) for node_id in stubs if self.leaves[node_id] > 1}
        return Part(top, {**links, **self._left_out}, branches)

    def _fits(self, part: Part, arrangements: Sequence[Arrangement] = TIGHTEST) -> bool:
        composer = self._composer
        fits = composer.fits(part, composer.subtitle(part, LONGEST_REMARK), arrangements)
        return any(fit.points >= composer.least_points for fit in fits)
