// Axes on a canvas.

/** @typedef {{from: number, to: number, label?: (value: number) => string}} Axis */

/** Round numbers between the ends. @param {Axis} axis @param {number} most */
function marksOn({ from, to }, most) {
  const rough = Math.abs(to - from) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(Math.min(from, to) / step);
  return Array.from({ length: most + 1 }, (_, i) => (first + i) * step).filter(
    (value) => value <= Math.max(from, to),
  );
}

/** @param {Axis} axis @param {number} value */
function labelOf(axis, value) {
  return axis.label?.(value) ?? String(Number(value.toPrecision(8)));
}

/**
 * Clears the canvas and draws a grid. `x` and `y` give where a value goes.
 * @param {HTMLCanvasElement} canvas
 * @param {Axis} across From left to right.
 * @param {Axis} up From bottom to top.
 */
export function beginChart(canvas, across, up) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const [left, right, top, bottom] = [70, width - 20, 14, height - 28];
  /** @param {Axis} axis @param {number} start @param {number} end */
  const scale =
    ({ from, to }, start, end) =>
    (/** @type {number} */ value) =>
      start + ((value - from) / (to - from)) * (end - start);
  const x = scale(across, left, right);
  const y = scale(up, bottom, top);
  pen.font = "11px system-ui, sans-serif";
  pen.fillStyle = "#959dbd";
  pen.strokeStyle = "#2f3550";
  pen.textAlign = "center";
  for (const value of marksOn(across, 8)) {
    pen.moveTo(x(value), top);
    pen.lineTo(x(value), bottom);
    pen.fillText(labelOf(across, value), x(value), bottom + 17);
  }
  pen.textAlign = "right";
  for (const value of marksOn(up, 6)) {
    pen.moveTo(left, y(value));
    pen.lineTo(right, y(value));
    pen.fillText(labelOf(up, value), left - 8, y(value) + 4);
  }
  pen.stroke();
  return { pen, x, y };
}
