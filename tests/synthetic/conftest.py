import pytest

from pointat.synthetic import page
from pointat.synthetic.fonts import FontFamily
from pointat.synthetic.icon_families import families


@pytest.fixture(scope="module", autouse=True)
def few_assets():
    """Narrows the choice to one small icon theme and three fonts, so that the tests fetch little."""
    fonts = [FontFamily("arimo", "sans"), FontFamily("tinos", "serif"), FontFamily("cousine", "mono")]
    tango = [family for family in families("training") if family.key == "Tango"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(page, "font_families", lambda split: fonts)
        patch.setattr(page, "families", lambda split: tango)
        yield
