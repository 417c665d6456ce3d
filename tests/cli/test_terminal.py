import pytest

from pointat.cli.terminal import console, printable, table


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Größe 设置 “x”", "Größe 设置 “x”"),
        ("two\nlines\u2028", r"two\nlines\u2028"),
        ("\x1b]0;title\x07\x9b", r"\x1b]0;title\x07\x9b"),
        ("gnp.\u202eexe", r"gnp.\u202eexe"),
        ("caf\udce9", r"caf\udce9"),
    ],
)
def test_only_what_a_terminal_would_obey_is_spelt_out(text, shown):
    assert printable(text) == shown


def test_markup_and_emoji_codes_in_a_cell_are_printed_as_they_are(capsys):
    listing = table("text")
    listing.add_row("[/bold] [link=x]a[/link] :smile:")

    console().print(listing)

    assert "[/bold] [link=x]a[/link] :smile:" in capsys.readouterr().out
