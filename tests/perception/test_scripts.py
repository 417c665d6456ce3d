import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pointat import Finder
from pointat.core.lookalikes import as_it_looks
from pointat.perception.reader import Reader
from pointat.perception.reader.scripts import as_drawn, as_typed

# The first of each is a command, and the second its negation.
LABELS = {
    "Russian": ["Отправить", "Не отправлять", "Новая папка", "Страница 12"],
    "Ukrainian": ["Надіслати", "Не надсилати", "Обліковий запис"],
    "Greek": ["Αποστολή", "Χωρίς αποστολή", "Νέος φάκελος", "Ρυθμίσεις"],
    "Japanese": ["送信", "送信しない", "新しいフォルダー", "パスワード"],
    "Korean": ["전송", "전송 안 함", "새 폴더", "비밀번호 변경"],
    "Hebrew": ["לשלוח", "לא לשלוח", "תיקייה חדשה", "עמוד 12"],
    "Arabic": ["إرسال", "عدم إرسال", "كلمة المرور"],
}


def buttons(labels):
    style = "font: 16px 'DejaVu Sans', 'Noto Sans CJK JP'; padding: 6px 14px"
    return "".join(f'<p><button id=b{at} dir=auto style="{style}">{label}</button>' for at, label in enumerate(labels))


@pytest.mark.parametrize("language", LABELS)
def test_a_label_in_another_script_is_found_and_read(finder, shoot, language):
    shot = shoot(buttons(LABELS[language]))

    results = [finder.find(shot.png, label) for label in LABELS[language]]

    assert [shot.at(each.point) for each in results] == list(shot.boxes)
    assert [finder.read(shot.png, each.candidates[0].element) for each in results] == LABELS[language]


@pytest.mark.parametrize("language", LABELS)
def test_a_command_is_not_found_in_its_negation(finder, shoot, language):
    command, *others = LABELS[language]

    assert finder.find(shoot(buttons(others)).png, command).status == "not_found"


def test_a_voicing_mark_makes_another_word(finder, shoot):
    shot = shoot(buttons(["パスを表示", "閉じる"]))

    assert finder.find(shot.png, "パスを表示")
    assert not finder.find(shot.png, "バスを表示")


def test_a_word_that_looks_latin_is_found_in_either_alphabet(finder, shoot):
    shot = shoot(buttons(["ОК", "Закрыть"]))

    assert [shot.at(finder.find(shot.png, words).point) for words in ("ОК", "OK")] == ["b0", "b0"]


def test_clear_latin_text_never_loads_the_reader_of_other_scripts(shoot, monkeypatch):
    monkeypatch.setattr(Reader, "_other_scripts", lambda *_: pytest.fail("a Latin line was taken for another script"))

    assert Finder().find(shoot(buttons(["Send", "CONTINUE WITH EMAIL", "Page 12"])).png, "Continue with email")


@pytest.mark.parametrize(
    ("typed", "drawn"),
    [
        ("Нет сети", "Heт ceти"),
        ("Экспорт в PDF", "Экcпopт в PDF"),
        ("Προβολή", "Пρoβoλή"),
        ("עמוד 12", "12 דומע"),
        ("קובץ (PDF)", "(PDF) ץבוק"),
        ("한글", unicodedata.normalize("NFD", "한글")),
    ],
)
def test_text_is_drawn_as_shapes_from_the_left(typed, drawn):
    assert (as_drawn(typed), as_typed(drawn)) == (drawn, typed)


@given(st.data(), st.sampled_from(["жаеорсухНТб", "λοΑΒΠΦκή", "אבגדםץ", "ابتسمة", "가각힣한글"]))
def test_what_is_drawn_can_be_typed_again(data, letters):
    rest = data.draw(st.lists(st.text(letters, min_size=1) | st.integers(0, 999).map(str), max_size=4))
    text = " ".join([letters[0], *rest])

    assert as_typed(as_drawn(text)) == text


@pytest.mark.parametrize(("text", "latin"), [("ОК", "OK"), ("СМС 2", "CMC 2"), ("Не надо", "Не надо"), ("Été", "Été")])
def test_only_a_text_that_is_all_lookalikes_becomes_latin(text, latin):
    assert as_it_looks(text) == latin
