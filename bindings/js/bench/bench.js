// Weft beside bitECS, interleaved in one process. `scripts/bench --js` runs it.
import process from "node:process";
import { addComponent, addEntity, asBuffer, createWorld, query } from "bitecs";
import { createSnapshotDeserializer, createSnapshotSerializer } from "bitecs/serialization";
import { Schedule, World, component, write } from "../dist/index.js";

const quick = process.argv.includes("--quick");
const step = 1 / 60;

/**
 * @typedef {object} Side
 * @property {() => void} run
 * @property {() => number} sum
 */

const Position = component("Position", { x: "f32", y: "f32", z: "f32" });
const Velocity = component("Velocity", { x: "f32", y: "f32", z: "f32" });
const terms = { p: write(Position), v: Velocity };

/** @param {number} count */
function onWeft(count) {
  const world = new World();
  for (let i = 0; i < count; ++i) {
    world.spawn(Position({ x: i, y: i % 64, z: 1 }), Velocity({ x: 1, y: (i % 16) - 8, z: 2 }));
  }
  const pages = new Schedule().add({
    name: "move",
    terms,
    eachPage({ p: { f32: p }, v: { f32: v } }, { rows }) {
      for (let i = 0, end = 3 * rows; i < end; i += 3) {
        p[i] += v[i] * step;
        p[i + 1] += v[i + 1] * step;
        p[i + 2] += v[i + 2] * step;
      }
    },
  });
  const rows = new Schedule().add({
    name: "move",
    terms,
    each({ p, v }) {
      p.x += v.x * step;
      p.y += v.y * step;
      p.z += v.z * step;
    },
  });
  const sum = () => {
    let total = 0;
    world.each({ p: Position }, ({ p }) => void (total += p.x + p.y + p.z));
    return total;
  };
  return { world, sum, byPage: () => pages.run(world), byRow: () => rows.run(world) };
}

/** @param {number} count */
function onBitecs(count) {
  const floats = () => new Float32Array(count + 1);
  const P = { x: floats(), y: floats(), z: floats() };
  const V = { x: floats(), y: floats(), z: floats() };
  const world = createWorld();
  for (let i = 0; i < count; ++i) {
    const id = addEntity(world);
    addComponent(world, id, P);
    addComponent(world, id, V);
    [P.x[id], P.y[id], P.z[id], V.x[id], V.y[id], V.z[id]] = [i, i % 64, 1, 1, (i % 16) - 8, 2];
  }
  // Two copies, so that each loop sees one kind of array.
  const byArray = () => {
    const ids = query(world, [P, V]);
    const [{ x, y, z }, { x: vx, y: vy, z: vz }] = [P, V];
    for (let i = 0, end = ids.length; i < end; ++i) {
      const id = ids[i];
      x[id] += vx[id] * step;
      y[id] += vy[id] * step;
      z[id] += vz[id] * step;
    }
  };
  const byBuffer = () => {
    const ids = query(world, [P, V], asBuffer);
    const [{ x, y, z }, { x: vx, y: vy, z: vz }] = [P, V];
    for (let i = 0, end = ids.length; i < end; ++i) {
      const id = ids[i];
      x[id] += vx[id] * step;
      y[id] += vy[id] * step;
      z[id] += vz[id] * step;
    }
  };
  const sum = () =>
    [...query(world, [P, V])].reduce((total, id) => total + (P.x[id] + P.y[id] + P.z[id]), 0);
  return { world, components: [P, V], sum, byArray, byBuffer };
}

/**
 * Prints each side's median, and the ratio of the best of bitECS to the first of Weft.
 * @param {string} name
 * @param {{ unit: string, scale: number, repetitions: number, target: number }} how
 * @param {Record<string, Side>} sides
 */
function measure(name, { unit, scale, repetitions, target }, sides) {
  const all = Object.entries(sides).map(([label, side]) => ({ label, side, times: [0].slice(1) }));
  for (let round = -3; round < (quick ? repetitions / 3 : repetitions); ++round) {
    for (const { side, times } of all) {
      const start = performance.now();
      side.run();
      if (round >= 0) times.push((performance.now() - start) * scale);
    }
  }
  console.log(`${name} (${unit})`);
  const results = all.map(({ label, side, times }) => {
    const [median, sum] = [times.sort((a, b) => a - b)[times.length >> 1], side.sum()];
    console.log(`  ${label.padEnd(30)} median ${median.toPrecision(3).padStart(8)}  sum ${sum}`);
    return { label, median, sum };
  });
  if (results.some(({ sum }) => sum !== results[0].sum))
    throw new Error(`the sides of ${name} differ`);
  const rivals = results.filter(({ label }) => label.startsWith("bitECS"));
  const ratio = Math.min(...rivals.map(({ median }) => median)) / results[0].median;
  console.log(
    `  ${ratio.toFixed(2)}x as fast as bitECS; target ${target}x: ${ratio >= target ? "met" : "short"}`,
  );
}

for (const count of quick ? [16_384] : [16_384, 1_000_000]) {
  const [pages, rows, array, buffer] = [
    onWeft(count),
    onWeft(count),
    onBitecs(count),
    onBitecs(count),
  ];
  measure(
    `js/move/${count}`,
    { unit: "ns/entity", scale: 1e6 / count, repetitions: count < 1e5 ? 600 : 30, target: 1 },
    {
      "Weft, eachPage": { run: pages.byPage, sum: pages.sum },
      "Weft, each": { run: rows.byRow, sum: rows.sum },
      "bitECS, array": { run: array.byArray, sum: array.sum },
      "bitECS, buffer": { run: buffer.byBuffer, sum: buffer.sum },
    },
  );
}

// Keep the world, move it, and go back. Each side's move is measured, since Weft copies in that.
const count = quick ? 10_000 : 100_000;
const [weft, rival] = [onWeft(count), onBitecs(count)];
const serialize = createSnapshotSerializer(rival.world, rival.components);
const sameIds = new Map([...query(rival.world, rival.components)].map((id) => [id, id]));
const deserialize = createSnapshotDeserializer(rival.world, rival.components, sameIds);
measure(
  `js/rollback/${count}`,
  { unit: "ms", scale: 1, repetitions: 30, target: 20 },
  {
    "Weft, snapshot": {
      sum: weft.sum,
      run() {
        const before = weft.world.snapshot();
        weft.byPage();
        weft.world.restore(before);
        before.dispose();
      },
    },
    "bitECS, serializer": {
      sum: rival.sum,
      run() {
        const before = serialize();
        rival.byBuffer();
        deserialize(before);
      },
    },
  },
);
