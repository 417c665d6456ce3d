"""Drawing a page that suits a task, and the instructions for it. Every asset and paraphrase is a reserved one."""

from dataclasses import dataclass
from itertools import cycle, islice
from random import Random

from pointat.core.errors import PointatError
from pointat.core.geometry import Box
from pointat.synthetic import icons
from pointat.synthetic.evo.plan import TASKS, Task
from pointat.synthetic.instructions import direct
from pointat.synthetic.instructions.rendered import Question, RenderedPage
from pointat.synthetic.layouts import LAYOUTS, Layout
from pointat.synthetic.page import Page, Widget
from pointat.synthetic.renderer import Renderer, Rendering

_PAGES_TRIED, _DRAWS = 2000, 12


@dataclass(frozen=True, slots=True)
class DraftPage:
    layout: Layout
    stage: RenderedPage
    body: str
    rendering: Rendering
    requests: list[tuple[Task, Question]]


def draft(renderer: Renderer, seed: str, task: Task, instructions: int, *, paraphrased: bool) -> DraftPage:
    """The first request is for `task`. Any more go round the three tasks, as far as the page has targets for them."""
    for attempt in range(_PAGES_TRIED):
        rng = Random(f"{seed} {attempt}")
        layout = rng.choices(LAYOUTS, [layout.weight for layout in LAYOUTS])[0]
        page = Page(rng, "reserved", layout.platform)
        if page.chinese:  # Its labels are random words.
            continue
        body = layout.compose(page)
        if not any(_task_of(page, target) == task for target in page.targets):
            continue
        rendering = renderer.render(page, page.document(body))
        stage, requests = RenderedPage(page, rendering), list[tuple[Task, Question]]()
        for each in islice(cycle(TASKS), TASKS.index(task), TASKS.index(task) + len(TASKS) * instructions):
            if request := _request(stage, each, [earlier for _, earlier in requests], paraphrased):
                requests.append((each, request))
            if len(requests) in (0, instructions):
                break
        if requests:
            return DraftPage(layout, stage, body, rendering, requests)
    raise PointatError(f"no page was found with a target for the task {task!r}")


def _request(stage: RenderedPage, task: Task, earlier: list[Question], paraphrased: bool) -> Question | None:
    # A click on what a dialog has dimmed does nothing, so that is no target.
    dimmed = [Box.around(*part["box"]).center for part in stage.parts if part["covered"]]
    barred = {each for each in stage.shown if not each.overlay and any(map(each.box.contains, dimmed))}
    barred |= {answer for request in earlier for answer in request.answers}
    for _ in range(_DRAWS):
        layer = [
            each for each in stage.pick_layer() if each not in barred and _task_of(stage.page, each.target) == task
        ]
        request = direct.request(stage, layer, "icon" if task == "icon" else "text", intent=paraphrased)
        if request and all(request.instruction.casefold() != other.instruction.casefold() for other in earlier):
            return request
    return None


def _task_of(page: Page, target: Widget) -> Task | None:
    if target.role == "menu_item":
        return "menu"
    if target.role in ("button", "link", "tab", "item", "menu", "column") and target.label:
        return "text"
    # Letters and the plain glyphs, such as a window's cross, are drawn alike in every split, so they are not asked for.
    pictures = (icon.names for icon in icons.matching_icons(page.family, target.control))
    own = target.icon_names in pictures and not (len(target.icon_names) == 1 and target.icon_names[0] in icons.GLYPHS)
    return "icon" if own and target.role == "tool" else None
