// One side of a benchmark. It has a worker to itself, so that it cannot deoptimise another side.
import { parentPort, workerData } from "node:worker_threads";
import { addComponent, addEntity, asBuffer, createWorld, query } from "bitecs";
import { createSnapshotDeserializer, createSnapshotSerializer } from "bitecs/serialization";
import { Schedule, World, component, write } from "../dist/index.js";

const step = 1 / 60;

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

/** @type {Record<string, (count: number) => { run: () => void, sum: () => number }>} */
const sides = {
  "Weft, eachPage"(count) {
    const { byPage, sum } = onWeft(count);
    return { run: byPage, sum };
  },
  "Weft, each"(count) {
    const { byRow, sum } = onWeft(count);
    return { run: byRow, sum };
  },
  "bitECS, array"(count) {
    const { byArray, sum } = onBitecs(count);
    return { run: byArray, sum };
  },
  "bitECS, buffer"(count) {
    const { byBuffer, sum } = onBitecs(count);
    return { run: byBuffer, sum };
  },
  // These keep the world, move it, and go back. The move is measured, since Weft copies in that.
  "Weft, snapshot"(count) {
    const { world, byPage, sum } = onWeft(count);
    const run = () => {
      const before = world.snapshot();
      byPage();
      world.restore(before);
      before.dispose();
    };
    return { run, sum };
  },
  "bitECS, serializer"(count) {
    const { world, components, byBuffer, sum } = onBitecs(count);
    const serialize = createSnapshotSerializer(world, components);
    const sameIds = new Map([...query(world, components)].map((id) => [id, id]));
    const deserialize = createSnapshotDeserializer(world, components, sameIds);
    const run = () => {
      const before = serialize();
      byBuffer();
      deserialize(before);
    };
    return { run, sum };
  },
};

const side = sides[workerData.label](workerData.count);

/** @param {number} runs */
function time(runs) {
  return Array.from({ length: runs }, () => {
    const start = performance.now();
    side.run();
    return performance.now() - start;
  });
}

parentPort?.on("message", (runs) => parentPort?.postMessage(runs ? time(runs) : side.sum()));
