import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Schedule,
  World,
  added,
  component,
  delayed,
  emit,
  events,
  resource,
  write,
} from "weft-ecs";

const Count = component("Count", { value: "i32" });
const Ping = component("Ping", { value: "i32" });

test("events and names order systems, and switches are a part of the world", () => {
  const ran = [];
  const note = (name, rest = {}) => ({ name, run: () => ran.push(name), ...rest });
  const schedule = new Schedule()
    .add(note("reads", { terms: { _: events(Ping) } }))
    .add(note("last", { needs: ["reads"] }))
    .add(note("emits", { terms: { _: emit(Ping) }, after: ["first"] }))
    .add(note("first", { every: 2 }));
  const world = new World();
  const before = world.snapshot();
  schedule.run(world);
  schedule.disable(world, "reads");
  schedule.run(world);
  world.restore(before);
  schedule.run(world);
  assert.equal(ran.join(" "), "first emits reads last emits first emits reads last");
  assert.throws(() => schedule.add(note("loop", { before: ["first"], after: ["last"] })), /cycle/);
  assert.doesNotMatch(schedule.explain(), /loop/);
  assert.deepEqual([schedule.remove("last"), schedule.remove("last")], [true, false]);
});

test("events reach this tick's readers and the next one's", () => {
  const seen = [];
  const schedule = new Schedule()
    .add({
      name: "reads",
      terms: { now: events(Ping), old: delayed(Ping), total: resource(write(Count)) },
      run({ now, old, total }) {
        seen.push([now, old].map((all) => all.map(({ value }) => value)));
        total.value += now.length;
      },
    })
    .add({
      name: "greets",
      terms: { count: Count, _: added(Count), ping: emit(Ping) },
      each: ({ count, ping }) => ping(count),
    });
  const world = new World();
  assert.throws(() => schedule.run(new World()), /Count/);
  world.setResource(Count);
  world.spawn(Count({ value: 2 }));
  world.emit(Ping({ value: 1 }));
  schedule.run(world);
  assert.deepEqual(world.lastEvents(Ping), [{ value: 1 }, { value: 2 }]);
  schedule.run(world);
  assert.deepEqual(seen, [
    [[1, 2], []],
    [[], [1, 2]],
  ]);
  assert.deepEqual([world.resource(Count).value, world.tick], [2, 2]);
});

test("a run may change its resource both through its term and through the world", () => {
  const Pair = component("Pair", { a: "i32", b: "i32" });
  const world = new World();
  world.setResource(Pair);
  const run = ({ pair }, now) => {
    now.setResource(Pair({ a: 5 }));
    pair.b = 6;
  };
  new Schedule().add({ name: "both", terms: { pair: resource(write(Pair)) }, run }).run(world);
  assert.deepEqual(world.resource(Pair), { a: 5, b: 6 });
});

test("what a system throws comes out of run, and the world can be restored", () => {
  const fault = new Error("mine");
  const schedule = new Schedule().add({
    name: "fails",
    terms: { count: write(Count) },
    each({ count }) {
      if (++count.value === 2) throw fault;
    },
  });
  const world = new World();
  const counter = world.spawn(Count);
  const before = world.snapshot();
  schedule.run(world);
  for (let i = 0; i < 3000; ++i) {
    world.set(counter, Count, { value: 1 });
    assert.throws(
      () => schedule.run(world),
      (error) => error === fault,
    );
  }
  world.restore(before);
  schedule.run(world);
  assert.equal(world.get(counter, Count).value, 1);
  world.validate();
});

test("a system that is written wrongly is told how", () => {
  const add = (definition) => () => new Schedule().add({ name: "s", ...definition });
  assert.throws(add({}), /one function: each, eachPage or run/);
  assert.throws(add({ each() {} }), /no term about rows/);
  assert.throws(add({ terms: { count: Count }, run() {} }), /needs each or eachPage/);
  assert.throws(add({ run() {}, aftr: [] }), /has aftr; it may have/);
  assert.throws(() => add({ async run() {} })().run(new World()), /cannot be async/);
});
