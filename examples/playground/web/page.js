// Starts the Go program, and shows what it reports at each frame.
"use strict";

const frameMillis = 1000 / 60; // a scene ticks once a frame, so a fast screen must not hurry it
const rateMillis = 500; // over which the frame rate is measured

const element = (id) => document.getElementById(id);
let hasWalker = false;
let frameDue = 0;
let recent = { count: 0, since: 0, restMillis: 0 };

// Text from Go may hold a name from the user's file, so it is never set as HTML.
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

function show(report) {
  for (const [id, value] of Object.entries(report)) {
    if (typeof value === "string") setText(id, value);
  }
  setText("verdict", report.Agrees ? "✓ same answer" : "✗ a different answer");
  element("verdict").dataset.agrees = report.Agrees;
  hasWalker = report.WalkerCode !== "";
  controls.bodies.disabled = controls.scene.value === "level";
  element("pad").hidden = !hasWalker;

  const levels = JSON.stringify(report.Levels);
  if (element("Levels").dataset.shown === levels) return;
  element("Levels").dataset.shown = levels;
  element("Levels").replaceChildren(...report.Levels.map((level) => {
    const item = document.createElement("li");
    item.append(document.createElement("i"), level.Text);
    item.firstChild.style.background = `var(--${level.Paint})`;
    return item;
  }));
}

function countFrame(now, restMillis) {
  recent.count++;
  recent.restMillis += restMillis;
  if (now - recent.since < rateMillis) return;
  setText("rate", ((1000 * recent.count) / (now - recent.since)).toFixed(0));
  setText("restTime", (recent.restMillis / recent.count).toFixed(1) + " ms");
  recent = { count: 0, since: now, restMillis: 0 };
}

function frame(now) {
  if (now < frameDue - frameMillis / 4) return;
  frameDue = Math.max(frameDue + frameMillis, now);
  const start = performance.now();
  const result = playground.update(JSON.stringify(takeInput(hasWalker)));
  if (result.error) throw new Error(result.error);
  const report = JSON.parse(result.report);
  show(report);
  draw(report.Shapes, result.shapes);
  countFrame(now, performance.now() - start - report.TickMillis);
}

async function openFile(file) {
  if (!file || document.body.dataset.state !== "running") return;
  try {
    const content = file.size > playground.maxFileBytes ? [] : await file.arrayBuffer();
    const { error } = playground.load(file.name, file.size, new Uint8Array(content));
    setText("fileError", error ?? "");
    if (!error) {
      form.querySelector("[value=level]").disabled = false;
      controls.scene.value = "level";
      act("Restart");
    }
  } catch (error) {
    setText("fileError", `${file.name}: ${error.message}`);
  }
  element("fileError").scrollIntoView({ block: "nearest" });
  controls.file.value = ""; // so that the same file can be chosen again
}

controls.file.onchange = () => openFile(controls.file.files[0]);
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop") openFile(event.dataTransfer.files[0]);
  });
}

async function run() {
  if (location.protocol === "file:") throw new Error("a browser loads wasm only from a web server");
  const response = await fetch("playground.wasm");
  if (!response.ok) throw new Error(`playground.wasm could not be fetched (${response.status})`);
  // Unlike instantiateStreaming, this does not need the host to know the file's type.
  const go = new Go();
  const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), go.importObject);
  go.run(instance);

  recent.since = performance.now();
  frame(recent.since);
  document.body.dataset.state = "running";
  form.inert = false;
  for (;;) frame(await new Promise(requestAnimationFrame));
}

run().catch((error) => {
  document.body.dataset.state = "failed";
  form.inert = true;
  setText("status", `The playground has stopped: ${error.message}.`);
});
