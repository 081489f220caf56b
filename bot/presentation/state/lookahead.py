"""As much of a turn's tree as lets a page land checkers without asking."""

from collections import deque
from collections.abc import Sequence

from bot.engine import PlayTree, Step
from bot.engine.plays import Stage

from .parts import capture

MOST_BRANCHES = 500
"""Nearly every roll fits. A scattered double can have ten thousand, and is sent in parts as it is played."""

_END = 1
"""Every stage with no dice left is this one, which has no branches."""


def lookahead(tree: PlayTree, made: Sequence[Step]) -> tuple[list[object], bool]:
    """The stages, each as its branches, and whether that is the whole tree.

    The way back to the start is always there, and so is all that one gesture can do from here.
    """
    captures = ("", capture(tree.variant))
    numbers = {tree.root: 0}
    found = {tree.root: tree.legal_branches(tree.root)}
    size = len(found[tree.root])

    def include(stage: Stage) -> list[tuple[Step, Stage]]:
        nonlocal size
        if stage[1] and stage not in numbers:
            numbers[stage] = len(numbers) + 1
            found[stage] = tree.legal_branches(stage)
            size += len(found[stage])
        return found.get(stage, [])

    def go_on_with_one_checker(step: Step, stage: Stage) -> None:
        for onward, following in include(stage):
            if onward.source == step.target:
                go_on_with_one_checker(onward, following)

    way = [tree.stage_after(made[:count]) or tree.root for count in range(len(made), -1, -1)]
    for stage in way:
        include(stage)
    for branch in found.get(way[0], ()):
        go_on_with_one_checker(*branch)
    queue, queued = deque(way), set(way)
    while queue and size < MOST_BRANCHES:
        for _, following in include(queue.popleft()):
            if following[1] and following not in queued:
                queued.add(following)
                queue.append(following)

    start, *later = (
        [[*step[:3], captures[step.captures], numbers.get(to) if to[1] else _END] for step, to in branches]
        for branches in found.values()
    )
    return [start, [], *later], not queue
