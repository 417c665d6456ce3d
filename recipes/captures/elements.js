// Every control, loose icon and loose piece of text that is on top, with its box in screenshot pixels.
() => {
  const CONTROLS = `a, button, input, select, textarea, [role=button], [role=tab], [role=menuitem], .ql-picker-label,
    .ql-picker-item, .iCheck-helper, .switchery, .toggle, .icon-checkbox, .icon-radio, .stepper-button-plus,
    .stepper-button-minus`;
  const ICONS = "i, svg, img, .fa, .glyphicon";

  const ownText = (node) => [...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE && child.data.trim());
  const nameOf = (node) =>
    node.getAttribute("aria-label") ||
    node.placeholder ||
    (node.matches("select") ? node.name : node.innerText?.trim()) ||
    node.title ||
    node.id ||
    (node.querySelector(ICONS) ?? node).getAttribute("class") ||
    node.type ||
    "";
  const textBounds = (texts) => {
    const range = document.createRange();
    range.setStartBefore(texts[0]);
    range.setEndAfter(texts.at(-1));
    return range.getBoundingClientRect();
  };

  const found = [];
  for (const node of document.body.querySelectorAll("*")) {
    const isControl = node.matches(CONTROLS);
    const isIcon = node.matches(ICONS);
    const texts = ownText(node);
    if (!isControl && (node.parentElement.closest(CONTROLS) || !(isIcon || texts.length))) continue;
    const { left, top, right, bottom } = isControl || isIcon ? node.getBoundingClientRect() : textBounds(texts);
    const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (right - left < 4 || bottom - top < 4 || !node.contains(onTop)) continue;
    found.push({
      role: isControl ? node.localName : isIcon ? "icon" : "text",
      name: nameOf(node),
      box: [Math.max(left, 0), Math.max(top, 0), Math.min(right, innerWidth), Math.min(bottom, innerHeight)].map(
        (side) => side * devicePixelRatio,
      ),
    });
  }
  return found;
};
