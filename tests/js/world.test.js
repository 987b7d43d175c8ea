import assert from "node:assert/strict";
import { test } from "node:test";
import { World, commands, component, has, lookup, maybe, without, write } from "weft-ecs";

const Position = component("Position", { x: "f32", y: "f32" }, { defaults: { y: 2 } });
const Burning = component("Burning", { ticks: "u8" }, { sparse: true });
const Enemy = component("Enemy");

test("an entity is spawned, changed and destroyed with its children", () => {
  const world = new World();
  const ship = world.spawn(Position({ x: 1 }), Enemy);
  const turret = world.spawn();
  assert.deepEqual(world.get(ship, Position), { x: 1, y: 2 });
  world.set(ship, Position, { y: 5 });
  world.add(ship, Burning({ ticks: 3 }));
  world.remove(ship, Enemy);
  assert.deepEqual(world.get(ship, Position), { x: 1, y: 5 });
  assert.deepEqual([world.has(ship, Position, Burning), world.has(ship, Enemy)], [true, false]);
  world.setParent(turret, ship);
  assert.deepEqual([world.parent(turret), world.parent(ship)], [ship, null]);
  assert.equal(world.destroy(ship), true);
  assert.deepEqual([world.size, world.destroy(ship), world.add(ship, Enemy)], [0, false, false]);
  assert.equal(world.find(ship, Position), undefined);
  assert.throws(() => world.get(ship, Position), { name: "WeftError", kind: "absent" });
  world.validate();
});

test("every kind of field keeps its extremes, through both kinds of save", () => {
  const fields = {
    bool: true,
    i8: -128,
    u8: 255,
    i16: -32768,
    u16: 65535,
    i32: -(2 ** 31),
    u32: 2 ** 32 - 1,
    i64: -(2n ** 63n),
    u64: 2n ** 64n - 1n,
    f32: -Infinity,
    f64: 5e-324,
  };
  const schema = Object.fromEntries(Object.keys(fields).map((kind) => [kind, kind]));
  const All = component("all.Kinds", { ...schema, who: "entity", list: ["i16", 3] });
  const world = new World();
  const value = { ...fields, who: world.spawn(), list: [1, -2, 3] };
  const entity = world.spawn(All(value));
  for (const save of [world.save(), world.snapshot().toJson()]) {
    const loaded = new World();
    loaded.declare(All);
    assert.deepEqual(loaded.load(save), []);
    assert.deepEqual(loaded.get(entity, All), value);
    assert.equal(loaded.hash(), world.hash());
  }
});

test("a wrong value is named, and changes nothing", () => {
  const world = new World({ maxEntities: 1 });
  const ship = world.spawn(Position, Burning);
  const before = world.hash();
  assert.throws(
    () => world.set(ship, Position, { x: 1, z: 1 }),
    /Position has no field z; it has x, y/,
  );
  assert.throws(() => world.set(ship, Position, { x: "1" }), /Position.x must be a number/);
  assert.throws(
    () => world.add(ship, Burning({ ticks: 256 })),
    /Burning.ticks .* fits u8, not 256/,
  );
  assert.throws(() => world.destroy(1), /an entity must be a bigint/);
  assert.throws(() => world.add(ship, { x: 1 }), /expected a component/);
  assert.throws(
    () => world.add(ship, component("Position", { x: "i8" })),
    /another component named/,
  );
  assert.throws(() => world.spawn(), { kind: "limit" });
  assert.throws(() => component("Odd", { x: "f16" }), /Odd.x must be one of bool/);
  assert.equal(world.hash(), before);
});

test("queries filter, write, look up and defer, over several pages", () => {
  const world = new World();
  const ids = Array.from({ length: 10_000 }, (_, i) =>
    world.spawn(
      Position({ x: i }),
      ...(i % 2 ? [Enemy] : []),
      ...(i % 5 ? [] : [Burning({ ticks: 1 })]),
    ),
  );
  assert.equal(world.count({ p: Position, _: without(Enemy), b: has(Burning) }), 1000);
  world.each({ p: write(Position), b: maybe(Burning), old: lookup(Position) }, ({ p, b, old }) => {
    p.y = old(ids[0]).y + (b?.ticks ?? 10);
  });
  world.eachPage({ p: write(Position), _: has(Enemy), later: commands() }, ({ p, later }, page) => {
    for (let row = 0; row < page.rows; ++row) {
      if (p.f32[2 * row] > 9990) later.destroy(page.entities[row]);
      p.f32[2 * row] *= -1;
    }
  });
  assert.equal(world.size, 9995);
  ids.slice(0, 9990).forEach((id, i) => {
    assert.deepEqual(world.get(id, Position), { x: i % 2 ? -i : i, y: i % 5 ? 12 : 3 });
  });
});

test("a snapshot is restored, forked and read, and outlives its world", () => {
  const world = new World();
  const ship = world.spawn(Position({ x: 1 }));
  world.setResource(Position({ x: 7 }));
  const before = world.snapshot();
  world.set(ship, Position, { x: 2 });
  world.removeResource(Position);
  const next = world.spawn(Enemy);
  const fork = new World(before);
  world.restore(before);
  assert.deepEqual([world.hash(), world.resource(Position).x], [fork.hash(), 7]);
  assert.deepEqual([world.spawn(Enemy), fork.size], [next, 1]);
  world.dispose();
  assert.equal(before.get(ship, Position).x, 1);
  assert.throws(() => world.size, /disposed of/);
  assert.throws(() => before.each({ p: write(Position) }, () => {}), { kind: "misuse" });
});

test("a load converts, reports and refuses as a native one does", () => {
  const old = new World();
  const ship = old.spawn(component("Position", { x: "i16", w: "f32" })({ x: 4 }), Enemy);
  const world = new World();
  const kept = world.spawn(Position);
  assert.throws(() => world.load(old.save()), /Enemy/);
  assert.throws(() => world.load(old.save().slice(0, -1)), { kind: "corrupt" });
  assert.deepEqual(world.get(kept, Position), { x: 0, y: 2 });
  assert.deepEqual(world.load(old.save(), { dropUnknownTypes: true }).sort(), [
    "Enemy",
    "Position.w",
  ]);
  assert.deepEqual(world.get(ship, Position), { x: 4, y: 2 });
});
