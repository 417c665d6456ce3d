"""Stand-ins for photographs, avatars and charts."""

from random import Random

from pointat.synthetic import content
from pointat.synthetic.page import Page, div
from pointat.synthetic.theme import colour

_IMAGE = 'data-kind="image"'


def scenery(rng: Random, lightest: float = 0.8) -> str:
    """A CSS background of blotches and slopes, as a photograph has."""
    hue = rng.uniform(0, 360)

    def shade() -> str:
        return colour(rng.gauss(hue, 45), rng.uniform(0.1, 0.7), rng.uniform(0.1, lightest))

    def blotch() -> str:
        core, (x, y) = rng.randint(2, 25), (rng.randint(0, 100), rng.randint(0, 100))
        shape = rng.choice((f"radial-gradient(at {x}% {y}%", f"linear-gradient({rng.randint(0, 360)}deg"))
        return f"{shape},{shade()} {core}%,transparent {core + rng.choice((1, 6, 30))}%)"

    layers = [blotch() for _ in range(rng.choice((0, 3, 5)))]
    return "background:" + ",".join([*layers, f"linear-gradient({rng.randint(0, 360)}deg,{shade()},{shade()})"])


def photo(page: Page, height: int, width: int = 0) -> str:
    rng, hue = page.rng, page.rng.uniform(0, 360)

    def shape() -> str:
        x, y, reach = rng.randint(0, 100), rng.randint(20, 100), rng.choice((6, 15, 40))
        points = " ".join(f"{x + rng.randint(-reach, reach)},{y + rng.randint(-reach, reach)}" for _ in range(5))
        return f'<polygon points="{points}" fill="{colour(rng.gauss(hue, 30), 0.35, rng.random())}b0"/>'

    shapes = "".join(shape() for _ in range(rng.choice((4, 15, 40))))
    size = f"height:{height}px;" + (f"width:{width}px;" if width else "")
    return div("picture", _drawing(shapes), style=size + scenery(rng), attributes=_IMAGE)


def avatar(page: Page, size: int) -> str:
    rng = page.rng
    skin, hair = colour(25, 0.5, rng.uniform(0.3, 0.82)), colour(30, 0.4, rng.uniform(0.05, 0.45))
    ground, shirt = (colour(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.3, 0.8)) for _ in range(2))
    shapes = (
        f'<ellipse cx="50" cy="100" rx="40" ry="32" fill="{shirt}"/>'
        f'<ellipse cx="50" cy="38" rx="23" ry="{rng.randint(20, 30)}" fill="{hair}"/>'
        f'<ellipse cx="50" cy="47" rx="18" ry="22" fill="{skin}"/>'
    )
    style = f"width:{size}px;height:{size}px;border-radius:50%;background:{ground}"
    return div("picture", _drawing(shapes), style=style, attributes=_IMAGE)


def chart(page: Page, height: int) -> str:
    rng = page.rng
    count = rng.randint(6, 14)
    points = [(100 * index / (count - 1), rng.randint(8, 85)) for index in range(count)]
    hairline = 'vector-effect="non-scaling-stroke" fill="none"'
    shapes = "".join(f'<path d="M0 {y}H100" stroke="#8884" {hairline}/>' for y in range(1, 100, 24))
    if page.chance(0.5):
        bars = "".join(f"M{x * 0.94:.1f} {y}h{55 / count:.1f}V100h-{55 / count:.1f}z" for x, y in points)
        shapes += f'<path d="{bars}" fill="var(--accent)"/>'
    else:
        line = "L".join(f"{x:.1f} {y}" for x, y in points)
        shapes += f'<path d="M{line}V100H0z" fill="var(--accent)" opacity="{rng.choice((0, 0.2, 0.6))}"/>'
        shapes += f'<path d="M{line}" stroke="var(--accent)" stroke-width="2" {hairline}/>'
    step = rng.choice((5, 20, 250))
    scale = div("col spread muted small", (page.text(str(step * level)) for level in range(3, -1, -1)))
    plot = div("picture grow", _drawing(shapes), style=f"height:{height}px", attributes=_IMAGE)
    ticks = rng.choice((["Mon", "Tue", "Wed", "Thu", "Fri"], [content.city(rng) for _ in range(3)]))
    return div("row", scale, plot, style="align-items:stretch") + div("row spread muted small", map(page.text, ticks))


def _drawing(shapes: str) -> str:
    return f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{shapes}</svg>'
