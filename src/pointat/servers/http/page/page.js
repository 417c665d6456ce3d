// Opening a screenshot, asking about it, and teaching.

import { call } from "./api.js";
import { $, CLOSE_UP, showAnswer, showElements } from "./results.js";
import { closeUp, onDrag, prepare, select } from "./stage.js";

const TYPING_PAUSE = 250;
const SUGGESTIONS = [
  "delete in the row of Invoice 42",
  "the save button",
  "make everything bigger",
  "the search field",
  "the pencil icon",
  "the shopping cart",
];

let health = null;
let shot = null; // The file on the stage, and its elements.
let lessonBox = null;
let typing = null;
let busy = 0;
// Replies may overtake each other, so only that to the latest request of each kind is shown.
const latest = { opening: 0, question: 0 };

const canTeach = () => ["file", "temporary"].includes(health?.memory);

async function open(file, suggestions = []) {
  const turn = ++latest.opening;
  await reporting($("problem"), async () => {
    health ??= await call("health");
    // A copy, as a browser refuses to send a file that has changed on the disk since it was chosen.
    const image = new Blob([await file.arrayBuffer()]);
    const scene = await call("v1/parse", { image });
    const show = await prepare(image);
    if (turn !== latest.opening) return;
    show();
    shot = { image, elements: scene.elements };
    $("facts").textContent = `${file.name} · ${scene.width} × ${scene.height}`;
    $("count").textContent = scene.elements.length === 1 ? "1 element" : `${scene.elements.length} elements`;
    $("temporary").hidden = health.memory !== "temporary";
    $("welcome").hidden = true;
    $("bench").hidden = $("switch").hidden = $("another").hidden = false;
    $("bench").classList.toggle("teachable", canTeach());
    $("suggestions").replaceChildren(...suggestions.map(suggestion));
    $("words").value = suggestions[0] ?? $("words").value;
    $("words").select();
    propose(null);
    listElements();
    present(null);
    await ask();
  });
}

async function ask(note) {
  clearTimeout(typing);
  const [turn, instruction, started] = [++latest.question, $("words").value, performance.now()];
  if (!instruction.trim()) return present(null);
  await reporting($("problem"), async () => {
    let answer = null; // After a failure, the last answer must not pass for this one.
    try {
      answer = await call("v1/find", { image: shot.image, instruction });
    } finally {
      if (turn === latest.question) present(answer, note ?? `${Math.round(performance.now() - started)} ms`);
    }
  });
}

function present(answer, note) {
  showAnswer(answer, answer ? note : "", propose);
  $("hint").hidden = !answer || !canTeach();
}

function listElements() {
  showElements($("show").checked ? shot.elements : [], propose);
  $("listing").hidden = !$("show").checked;
  $("bench").classList.toggle("listed", $("show").checked);
}

function suggestion(words) {
  const button = document.createElement("button");
  button.textContent = words;
  button.onclick = () => {
    $("words").value = words;
    propose(null);
    ask();
  };
  return button;
}

function propose(box) {
  lessonBox = canTeach() ? box : null;
  select(lessonBox);
  $("lesson").hidden = !lessonBox;
  $("lesson-problem").hidden = true;
  if (!lessonBox) return;
  closeUp($("lesson-crop"), box, CLOSE_UP);
  $("lesson").reset();
  $("lesson-words").value = $("words").value;
  $("lesson-words").focus();
}

async function teach() {
  const [instruction, action] = [$("lesson-words").value, $("lesson-action").value];
  await reporting($("lesson-problem"), async () => {
    await call("v1/remember", { image: shot.image, instruction, box: lessonBox.join(), action });
    propose(null);
    $("words").value = instruction;
    $("words").focus();
    await ask("just taught");
  });
}

async function reporting(place, work) {
  place.hidden = true;
  document.body.ariaBusy = ++busy > 0;
  try {
    await work();
  } catch ({ message }) {
    place.textContent = message[0].toUpperCase() + message.slice(1);
    place.hidden = false;
  } finally {
    document.body.ariaBusy = --busy > 0;
  }
}

function on(target, type, handle) {
  target.addEventListener(type, (event) => {
    event.preventDefault();
    handle(event);
  });
}

$("choose").onclick = $("another").onclick = () => $("file").click();
$("file").onchange = ({ target }) => {
  if (target.files.length) open(target.files[0]);
  target.value = ""; // So that the same file may be chosen again.
};
$("example").onclick = () =>
  reporting($("problem"), async () => {
    const example = await (await fetch("page/example.png")).blob();
    await open(new File([example], "example.png"), SUGGESTIONS);
  });
addEventListener("paste", (event) => {
  const [file] = event.clipboardData.files;
  if (!file) return;
  event.preventDefault();
  open(file);
});
on(window, "dragover", ({ dataTransfer }) => {
  document.body.classList.toggle("dropping", dataTransfer.types.includes("Files"));
});
on(window, "dragleave", ({ relatedTarget }) => relatedTarget || document.body.classList.remove("dropping"));
on(window, "drop", ({ dataTransfer }) => {
  document.body.classList.remove("dropping");
  if (dataTransfer.files.length) open(dataTransfer.files[0]);
});

on($("ask"), "submit", () => {
  propose(null);
  ask();
});
$("words").oninput = () => {
  propose(null);
  clearTimeout(typing);
  typing = setTimeout(ask, TYPING_PAUSE);
};
$("show").onchange = listElements;

onDrag(propose);
on($("lesson"), "submit", teach);
$("lesson-cancel").onclick = () => propose(null);
addEventListener("keydown", ({ key }) => key === "Escape" && propose(null));

$("command").textContent = `curl ${new URL("v1/find", location)} -F image=@shot.png -F instruction="the save button"`;
