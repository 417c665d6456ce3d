from pointat import Box, Element, Finder, Scene
from pointat.automation.risk import Judge


def test_a_tool_does_not_answer_the_brand_beside_it(invoices):
    finder = Finder()
    point = finder.find(invoices, "the save button").point

    assert Judge(finder.parse(invoices)).click("the save button", point) is None


def test_a_tick_still_answers_a_harmful_word_beside_it():
    word, tick = Element(0, Box(20, 20, 70, 36), "text", "Erase"), Element(1, Box(90, 20, 106, 36), "icon", "confirm")

    assert Judge(Scene(400, 200, 1.0, (word, tick))).click("confirm", tick.box.center)
