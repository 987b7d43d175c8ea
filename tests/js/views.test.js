// A view that outlives its callback must never reach a world or a snapshot.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Schedule, World, commands, component, write } from "weft-ecs";

const Heat = component("Heat", { value: "f32" });
const Spark = component("Spark", { value: "f32" }, { sparse: true });
const Huge = component("Huge", { values: ["f64", 8000] });

function filled(count, type = Heat) {
  const world = new World();
  for (let i = 0; i < count; ++i) world.spawn(type({ value: i }));
  return world;
}

for (const type of [Heat, Spark]) {
  test(`arrays of ${type.name} that are kept change nothing afterwards`, () => {
    const world = filled(10_000, type);
    const kept = [];
    const keep = ({ column }, { entities }) => void kept.push(column.f32, entities);
    world.eachPage({ column: write(type) }, keep);
    world.eachPage({ column: type }, keep);
    new Schedule().add({ name: "keep", terms: { column: write(type) }, eachPage: keep }).run(world);
    assert.throws(() =>
      world.eachPage({ column: write(type) }, (...given) => {
        keep(...given);
        throw new Error("early");
      }),
    );
    const shared = world.snapshot();
    const before = shared.hash();
    for (const array of kept)
      for (let i = 0; i < 64; ++i) array[i] = array instanceof Float32Array ? -1 : 9n;
    assert.deepEqual([world.hash(), shared.hash()], [before, before]);
    world.validate();
  });
}

test("an array that is kept reaches neither a later page nor a later system", () => {
  const world = filled(10_000);
  const before = world.snapshot();
  const kept = [];
  const spoil = () => kept.forEach((array) => array.fill(-1));
  new Schedule()
    .add({
      name: "a",
      terms: { heat: write(Heat) },
      eachPage({ heat }) {
        spoil();
        kept.push(heat.f32);
      },
    })
    .add({ name: "b", terms: { heat: write(Heat) }, eachPage: spoil })
    .run(world);
  assert.ok(kept.length > 1);
  world.each({ heat: Heat }, ({ heat }, { entity }) =>
    assert.deepEqual(heat, before.get(entity, Heat)),
  );
});

test("writing to a column that is only read reaches neither the world nor its snapshot", () => {
  const world = filled(100);
  const shared = world.snapshot();
  const before = shared.hash();
  for (const reader of [world, shared])
    reader.eachPage({ heat: Heat }, ({ heat }) => heat.f32.fill(-1));
  assert.throws(() => world.each({ heat: Heat }, ({ heat }) => (heat.value = 1)), /read only/);
  assert.deepEqual([world.hash(), shared.hash()], [before, before]);
});

test("a row that is kept is a copy, and commands that are kept throw", () => {
  const world = filled(3);
  const kept = [];
  world.each({ heat: write(Heat), later: commands() }, (row) => {
    kept.push(row);
    kept[0].heat.value += 100;
  });
  const stored = [];
  world.each({ heat: Heat }, ({ heat }) => void stored.push(heat));
  assert.deepEqual(stored, [{ value: 100 }, { value: 1 }, { value: 2 }]);
  assert.throws(() => kept[0].later.spawn(), /used after its callback returned/);
});

test("a copy from an earlier tick is not written back", () => {
  const world = filled(1, Spark);
  let kept;
  const schedule = new Schedule().add({
    name: "keep",
    terms: { spark: write(Spark) },
    eachPage: ({ spark }) => void (kept ? kept.fill(666) : (kept = spark.f32)),
  });
  schedule.run(world);
  schedule.run(world);
  world.each({ spark: Spark }, ({ spark }) => assert.equal(spark.value, 0));
});

test("nothing in a callback can move pages, and commands that grow memory lose no write", () => {
  const world = filled(9000);
  const other = new World();
  world.eachPage({ heat: write(Heat), later: commands() }, ({ heat, later }) => {
    for (const change of [() => world.spawn(), () => other.spawn(), () => world.snapshot()]) {
      assert.throws(change, /not allowed within each or eachPage/);
    }
    for (let i = 0; i < 200; ++i) later.spawn(Huge);
    heat.f32.fill(7);
  });
  let sevens = 0;
  world.each({ heat: Heat }, ({ heat }) => void (sevens += heat.value === 7));
  assert.deepEqual([sevens, world.size], [9000, 9600]);
});

test("running out of memory is an error that leaves the world whole", () => {
  const world = new World();
  const huge = Huge();
  assert.throws(
    () => {
      for (;;) world.spawn(huge);
    },
    { kind: "memory" },
  );
  assert.ok(world.size > 10_000);
  world.dispose();
  assert.equal(filled(1000).size, 1000);
});
