import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  Schedule,
  World,
  changed,
  commands,
  component,
  emit,
  events,
  resource,
  without,
  write,
} from "weft-ecs";

const Position = component("Position", { x: "f32", y: "f32" });
const Velocity = component("Velocity", { x: "f32", y: "f32" }, { defaults: { y: 1 } });
const Chase = component("Chase", { prey: "entity", marks: ["u8", 3], keen: "bool" });
const Tired = component("Tired", {}, { sparse: true });
const Fell = component("Fell", { who: "entity" });
const Tally = component("Tally", { falls: "i64" });

const schedule = new Schedule()
  .add({
    name: "Move",
    terms: { p: write(Position), v: Velocity, _: without(Tired) },
    eachPage({ p, v }, { rows }) {
      for (let i = 0; i < 2 * rows; ++i) p.f32[i] += v.f32[i] * 0.25;
    },
  })
  .add({
    name: "Fall",
    terms: { p: Position, _: changed(Position), fell: emit(Fell), later: commands() },
    each({ p, fell, later }, { entity }) {
      if (p.x < 60) return;
      fell({ who: entity });
      later.destroy(entity);
      later.spawn(Position({ y: p.y }), Velocity({ x: 3 }));
    },
  })
  .add({
    name: "Count",
    terms: { fell: events(Fell), tally: resource(write(Tally)) },
    run: ({ fell, tally }) => void (tally.falls += BigInt(fell.length)),
  });

function play(world) {
  for (let tick = 0; tick < 30; ++tick) schedule.run(world);
  return world.hash();
}

test("the same script gives the same hashes as in C++, and each goes on from the other's save", () => {
  const world = new World({ seed: 7n });
  world.setResource(Tally);
  const ids = [];
  for (let i = 0; i < 9000; ++i) {
    ids.push(world.spawn(Position({ x: i % 61, y: 0.1 }), Velocity({ x: (i % 7) / 8, y: -1 })));
    if (i % 3 === 2) world.add(ids[i], Chase({ prey: ids[i - 1], marks: [1, 2, 3], keen: true }));
    if (i % 11 === 0) world.add(ids[i], Tired);
    if (i % 100 === 99) world.setParent(ids[i], ids[i - 2]);
    if (i % 13 === 12) world.destroy(ids[i - 5]);
  }
  const hashes = [world.hash(), play(world)];
  assert.ok(world.resource(Tally).falls > 100n);
  writeFileSync("js.weft", world.save());
  const native = execFileSync(process.env.WEFT_TWIN, ["."], { encoding: "utf8" });

  const compressed = readFileSync("native.weft");
  assert.ok(compressed.length < world.save().length / 2);
  const loaded = new World();
  loaded.declare(Position, Velocity, Chase, Tired, Fell, Tally);
  loaded.load(compressed);
  hashes.push(play(loaded));
  assert.deepEqual(hashes, native.trim().split("\n").map(BigInt));
});
