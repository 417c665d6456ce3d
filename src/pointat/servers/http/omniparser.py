"""A scene in the shape that the clients of OmniParser's server expect."""

import base64
import io
import time
from dataclasses import replace
from typing import Literal, get_args

from pydantic import BaseModel, Field

from pointat.core.scene import Element, Scene
from pointat.core.screenshot import load_screenshot
from pointat.core.vocabulary import WORDLESS
from pointat.drawing.marks import mark_scene
from pointat.finder.finder import Finder
from pointat.servers.http.bodies import ImageFile

# In the order of the list: text, then controls that are named by their text, then those that are named by their look.
Source = Literal["box_ocr_content_ocr", "box_yolo_content_ocr", "box_yolo_content_yolo"]


class OmniBody(BaseModel):
    base64_image: ImageFile


class OmniProbe(BaseModel):
    message: str = "Omniparser API ready"


class OmniElement(BaseModel):
    type: Literal["text", "icon"]
    bbox: list[float] = Field(description="left, top, right, bottom, as fractions of the width and the height")
    interactivity: bool
    content: str
    source: Source


class OmniReply(BaseModel):
    som_image_base64: str = Field(description="A PNG in which each element bears its place in the list.")
    parsed_content_list: list[OmniElement]
    latency: float = Field(description="Seconds.")


def omniparse(finder: Finder, image: bytes) -> OmniReply:
    started = time.perf_counter()
    pixels = load_screenshot(image)
    scene = finder.parse(pixels)
    ordered = sorted(scene.elements, key=lambda element: get_args(Source).index(_source(element)))
    scene = replace(scene, elements=tuple(replace(element, id=place) for place, element in enumerate(ordered)))
    picture = io.BytesIO()
    mark_scene(pixels, scene).save(picture, "PNG", compress_level=1)
    return OmniReply(
        som_image_base64=base64.b64encode(picture.getvalue()).decode(),
        parsed_content_list=[_converted(element, scene) for element in scene.elements],
        latency=time.perf_counter() - started,
    )


def _source(element: Element) -> Source:
    if element.role == "text":
        return "box_ocr_content_ocr"
    shows_its_text = element.text and element.role not in WORDLESS and element.checked is None
    return "box_yolo_content_ocr" if shows_its_text else "box_yolo_content_yolo"


def _converted(element: Element, scene: Scene) -> OmniElement:
    source, content = _source(element), element.text or element.role
    if source == "box_yolo_content_ocr":
        content += " "
    elif element.checked is not None and element.text:
        content += f" {element.role}"  # Its label is in the list too, under the same words.
    sides = (scene.width, scene.height) * 2
    return OmniElement(
        type="text" if element.role == "text" else "icon",
        bbox=[min(max(edge / side, 0), 1) for edge, side in zip(element.box, sides, strict=True)],
        interactivity=element.role != "text",
        content=content,
        source=source,
    )
