// Showing an answer and a list of elements. Every text goes in as textContent, so none is ever markup.

import { closeUp, mark } from "./stage.js";

export const CLOSE_UP = { width: 304, height: 112, margin: 24, ring: true };
const THUMBNAIL = { width: 56, height: 36, margin: 5 };
const VERDICTS = {
  idle: ["Ready", "Type a label, what an icon shows, what you want done, or where it is."],
  found: ["Found", ""],
  ambiguous: ["Ambiguous", "Several elements fit equally well. Say which: “the second …”, or “… in the row of …”."],
  not_found: ["Not found", "Nothing here fits well enough, so nothing would be clicked."],
};

export const $ = (id) => document.getElementById(id);

// `choose` is called with the box of a row that is pressed.
export function showAnswer(answer, note, choose) {
  const status = answer?.status ?? "idle";
  const candidates = answer?.candidates ?? [];
  const found = status === "found";
  $("bench").dataset.status = status;
  [$("status").textContent, $("advice").textContent] = VERDICTS[status];
  $("took").textContent = note;

  $("best").hidden = !found;
  if (found) {
    closeUp($("best-crop"), answer.box, CLOSE_UP);
    $("best-name").textContent = nameOf(candidates[0]);
    $("point").textContent = answer.point.join(", ");
    $("box").textContent = answer.box.join(", ");
    $("action").textContent = answer.action.replace("_", " ");
  }
  $("certainty").hidden = !candidates.length;
  $("certainty").style.setProperty("--share", answer?.confidence ?? 0);
  $("confidence").textContent = percent(answer?.confidence);

  const marks = candidates.map(({ box, score }, at) => {
    if (found && at === 0) return mark(box, "best", answer.point.join(", "));
    return mark(box, score < 0.01 ? "other remote" : "other", at + 1);
  });
  const rows = candidates.map((each, at) => row(each, at + 1, percent(each.score), marks[at], choose));
  $("answer-marks").replaceChildren(...marks);
  $("others").replaceChildren(...rows.slice(found ? 1 : 0));
  $("others-title").hidden = !$("others").children.length;
  $("others-title").textContent = found ? "Runners-up" : "Closest";
}

export function showElements(elements, choose) {
  const marks = elements.map(({ box, role, id }) => mark(box, `element role-${role}`, id));
  $("element-marks").replaceChildren(...marks);
  $("elements").replaceChildren(...elements.map((each, at) => row(each, each.id, stateOf(each), marks[at], choose)));
}

function row(thing, number, remark, itsMark, choose) {
  const item = $("row").content.firstElementChild.cloneNode(true);
  const part = (selector) => item.querySelector(selector);
  item.className = `role-${thing.role}`;
  part(".number").textContent = number;
  part("b").textContent = part("b").title = thing.text || "no text";
  part("small").textContent = roleOf(thing);
  part("em").textContent = remark;
  const [left, top, right, bottom] = thing.box; // Of a long thing, only the start would be legible.
  closeUp(part("canvas"), [left, top, Math.min(right, left + 4 * (bottom - top)), bottom], THUMBNAIL);

  const button = part("button");
  button.onclick = () => choose(thing.box);
  button.onpointerenter = button.onfocus = () => itsMark.classList.add("lit");
  button.onpointerleave = button.onblur = () => itsMark.classList.remove("lit");
  itsMark.title = nameOf(thing);
  return item;
}

const roleOf = ({ role }) => role.replace("_", " ");
const nameOf = (thing) => (thing.text ? `${roleOf(thing)} “${thing.text}”` : roleOf(thing));

// Rounding must not promise certainty, or rule a candidate out.
const percent = (share) => (share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`);

function stateOf({ checked, disabled }) {
  return disabled ? "disabled" : checked === null ? "" : checked ? "on" : "off";
}
