// Draws the shapes that sandbox/picture.go describes.
"use strict";

const canvas = document.getElementById("view");
const pen = canvas.getContext("2d", { alpha: false });
const colors = getComputedStyle(document.documentElement);

// A long path takes more than its share of time to draw, so it is cut into short ones.
const shapesInAPath = 64;

function inPaths(at, numbersInAShape, finish) {
  const numbersInAPath = shapesInAPath * numbersInAShape;
  for (let start = 0; start < at.length; start += numbersInAPath) {
    pen.beginPath();
    for (let i = start; i < Math.min(start + numbersInAPath, at.length); i += 2) {
      if (i % numbersInAShape === 0) pen.moveTo(at[i], at[i + 1]);
      else pen.lineTo(at[i], at[i + 1]);
    }
    finish();
  }
}

const painters = {
  rects(at) {
    for (let i = 0; i < at.length; i += 4) pen.fillRect(at[i], at[i + 1], at[i + 2], at[i + 3]);
  },
  triangles: (at) => inPaths(at, 6, () => pen.fill()),
  polygon: (at) => inPaths(at, at.length, () => pen.fill()),
  lines: (at) => inPaths(at, 4, () => pen.stroke()),
};

function draw(batches, bytes) {
  const ratio = Math.min(devicePixelRatio, 2); // more costs time and shows no more
  const width = Math.round(canvas.clientWidth * ratio);
  const height = Math.round(canvas.clientHeight * ratio);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.fillStyle = colors.getPropertyValue("--page");
  pen.fillRect(0, 0, width, height);

  const numbers = new Float32Array(bytes.buffer);
  let start = 0;
  for (const batch of batches) {
    pen.fillStyle = pen.strokeStyle = colors.getPropertyValue("--" + batch.Paint);
    pen.lineWidth = batch.Paint === "query" ? 1.5 : 1 / ratio;
    painters[batch.Shape](numbers.subarray(start, start + batch.Count));
    start += batch.Count;
  }
}
