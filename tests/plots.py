"""Plotly's word maps as browser tests see them. A point's id is a word after a space, or a label after a star."""

_SPOTS = """(div) => {
  const { ids, x, y } = div.data.at(-1);
  const [{ xaxis, yaxis }, { left, top }] = [div._fullLayout, div.getBoundingClientRect()];
  const spot = (at) => [left + xaxis._offset + xaxis.l2p(x[at]), top + yaxis._offset + yaxis.l2p(y[at])];
  return Object.fromEntries(ids.map((id, at) => [id, spot(at)]));
}"""
_PICKED = "(div) => div.data?.at(-1).ids?.filter((_, at) => div.data.at(-1).marker.line.width[at]) ?? []"
_BOXES = "(all) => all.filter((e) => e.textContent.trim()).map((e) => e.getBoundingClientRect().toJSON())"


def until(figure, script, *arguments):
    """What the script makes of the figure, once that is something."""
    waiting = f"([div, ...rest]) => div.data?.length && ({script})(div, ...rest)"
    return figure.page.wait_for_function(waiting, arg=[figure.element_handle(), *arguments]).json_value()


def spots(figure):
    """Where each point is on the screen, by id."""
    return until(figure, _SPOTS)


def picked(figure, word=None):
    """The ringed words, once there are some, or this one is among them."""
    found = f"(div, id) => {{ const ids = ({_PICKED})(div); return (id ? ids.includes(id) : ids.length) && ids; }}"
    return [id.strip() for id in until(figure, found, word and f" {word}")]


def labels_in_collision(figure):
    """Of a figure that has labels and stands still. A line's box is somewhat higher than its letters."""
    until(figure, "(div) => div.data.at(-1).text.some((text) => text.trim())")
    boxes = figure.locator(".textpoint text").evaluate_all(_BOXES)
    return [
        (a, b)
        for at, a in enumerate(boxes)
        for b in boxes[:at]
        if min(a["right"], b["right"]) > max(a["left"], b["left"])
        and min(a["bottom"], b["bottom"]) - 5 > max(a["top"], b["top"])
    ]
