// Turns the controls, the pointer and the keys into a sandbox.Input.
"use strict";

const form = document.getElementById("controls");
const controls = form.elements;
const bodyCounts = [100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000, 100000];
const clickSlop = 6; // how far a click may wander, in pixels
const keySpeed = 6; // of the pointer and the view, in pixels a frame

let paused = false;
let bodies = 0; // it follows its slider only on release, since a change starts the scene again
let pointer = { X: 0.6, Y: 0.45 }; // as shares of the view, so that it survives a resize
let done = nothingDone(); // what the user has done since the last frame
const keysDown = new Set();
const keysTapped = new Set(); // since the last frame, so that a brief press still counts

function nothingDone() {
  return { Pan: { X: 0, Y: 0 }, Zoom: 0, ZoomAt: { X: canvas.clientWidth / 2, Y: canvas.clientHeight / 2 } };
}

// takeInput returns the input for a frame. If there is a character, the arrows move it.
function takeInput(hasWalker) {
  const held = (key) => Number(keysDown.has(key) || keysTapped.has(key));
  const direction = (up, left, down, right) => ({ X: held(right) - held(left), Y: held(down) - held(up) });
  const arrows = direction("ArrowUp", "ArrowLeft", "ArrowDown", "ArrowRight");
  const walk = direction("KeyW", "KeyA", "KeyS", "KeyD");
  const aim = direction("KeyI", "KeyJ", "KeyK", "KeyL");
  const size = { X: canvas.clientWidth, Y: canvas.clientHeight };
  for (const axis of ["X", "Y"]) {
    if (held("ShiftLeft") || held("ShiftRight")) done.Pan[axis] -= keySpeed * arrows[axis];
    else (hasWalker ? walk : aim)[axis] += arrows[axis];
    pointer[axis] = Math.min(Math.max(pointer[axis] + (keySpeed * aim[axis]) / (size[axis] || 1), 0), 1);
  }
  const input = {
    ...done,
    Scene: controls.scene.value,
    Tool: controls.tool.value,
    Bodies: bodies,
    Size: controls.size.valueAsNumber,
    Width: size.X,
    Height: size.Y,
    Pointer: { X: pointer.X * size.X, Y: pointer.Y * size.Y },
    Walk: walk,
    Paused: paused,
    Show: { Cells: controls.cells.checked, Levels: controls.levels.checked, Pairs: controls.pairs.checked, Asleep: controls.asleep.checked },
  };
  done = nothingDone();
  keysTapped.clear();
  return input;
}

// The controls

function setPaused(value) {
  paused = value;
  controls.pause.textContent = paused ? "Play" : "Pause";
}

function act(action) {
  if (action === "Step") setPaused(true);
  done[action] = true;
}

function showBodies() {
  const text = bodyCounts[controls.bodies.value].toLocaleString("en-US");
  document.getElementById("bodiesAsked").textContent = text;
  controls.bodies.ariaValueText = text;
}

function takeBodies() {
  showBodies();
  bodies = bodyCounts[controls.bodies.value];
}

if (canvas.clientWidth < 600) controls.bodies.value = bodyCounts.indexOf(500);
takeBodies();
controls.bodies.oninput = showBodies;
controls.bodies.onchange = takeBodies;
controls.pause.onclick = () => setPaused(!paused);
form.onsubmit = (event) => event.preventDefault();
for (const button of document.querySelectorAll("[data-does]")) button.onclick = () => act(button.dataset.does);
for (const button of document.querySelectorAll("[data-zoom]")) button.onclick = () => (done.Zoom += Number(button.dataset.zoom));
for (const button of document.querySelectorAll("[data-key]")) {
  button.onpointerdown = () => keysDown.add(button.dataset.key);
  button.onpointerup = button.onpointerleave = () => keysDown.delete(button.dataset.key);
  button.onclick = () => keysTapped.add(button.dataset.key);
  button.oncontextmenu = (event) => event.preventDefault();
}

// A choice made with the mouse hands the keys back to the scene. One made with
// the keyboard, whose click has no count, keeps its focus.
document.addEventListener("click", (event) => {
  if (event.detail > 0 && event.target.matches("button, [type=radio], [type=checkbox]")) canvas.focus({ preventScroll: true });
});

// The mouse and fingers

const presses = new Map(); // where each finger or mouse is, while it is down
let traveled = 0;

const positionOf = (event) => ({ X: event.offsetX, Y: event.offsetY });
const distance = (a, b) => Math.hypot(a.X - b.X, a.Y - b.Y);

function aimAt(at) {
  pointer = { X: at.X / canvas.clientWidth, Y: at.Y / canvas.clientHeight };
}

canvas.onpointerdown = (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  presses.set(event.pointerId, positionOf(event));
  traveled = presses.size > 1 ? Infinity : 0;
  if (presses.size === 1) aimAt(positionOf(event));
};

canvas.onpointermove = (event) => {
  const at = positionOf(event);
  const was = presses.get(event.pointerId);
  if (presses.size < 2) aimAt(at);
  if (!was) return;
  presses.set(event.pointerId, at);
  traveled += distance(at, was);
  const other = [...presses.values()].find((press) => press !== at);
  if (other || (event.pointerType === "mouse" && traveled > clickSlop)) {
    done.Pan.X += (at.X - was.X) / presses.size;
    done.Pan.Y += (at.Y - was.Y) / presses.size;
  }
  if (other) {
    done.Zoom += Math.log2((distance(at, other) + 1) / (distance(was, other) + 1));
    done.ZoomAt = { X: (at.X + other.X) / 2, Y: (at.Y + other.Y) / 2 };
  }
};

canvas.onpointerup = (event) => {
  if (presses.delete(event.pointerId) && traveled <= clickSlop) act("Click");
};
canvas.onpointercancel = (event) => presses.delete(event.pointerId);

canvas.onwheel = (event) => {
  const pixelsToDouble = event.ctrlKey ? 80 : 400; // a pinch on a trackpad comes with Ctrl, in small steps
  event.preventDefault();
  done.Zoom -= event.deltaY / pixelsToDouble;
  done.ZoomAt = positionOf(event);
};

// The keys

const shortcuts = {
  " ": () => setPaused(!paused),
  ".": () => act("Step"),
  "0": () => act("Fit"),
  "+": () => (done.Zoom += 0.25),
  "=": () => (done.Zoom += 0.25),
  "-": () => (done.Zoom -= 0.25),
  Enter: () => act("Click"),
};

addEventListener("keydown", (event) => {
  const inControl = event.target !== canvas && event.target !== document.body;
  const controlsUseIt = /^(Arrow|Space|Enter|NumpadEnter)/.test(event.code);
  if (event.ctrlKey || event.metaKey || event.altKey || (inControl && controlsUseIt)) return;
  if (controlsUseIt) event.preventDefault();
  shortcuts[event.key]?.();
  keysDown.add(event.code);
  keysTapped.add(event.code);
});
addEventListener("keyup", (event) => keysDown.delete(event.code));
addEventListener("blur", () => keysDown.clear());
