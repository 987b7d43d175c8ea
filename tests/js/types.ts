// Only compiled: what the declarations infer, and what they refuse.
import {
  type Entity,
  Schedule,
  World,
  component,
  emit,
  events,
  maybe,
  resource,
  system,
  write,
} from "weft-ecs";

const Position = component("Position", { x: "f32", y: "f32" });
const Owner = component("Owner", { who: "entity", scores: ["u16", 3], proud: "bool" });
const world = new World();
const ship: Entity = world.spawn(Position({ x: 1 }), Owner);
export const scores: readonly number[] = world.get(ship, Owner).scores;

// @ts-expect-error There is no such field.
Position({ z: 1 });
// @ts-expect-error An entity is a bigint.
Owner({ who: 1 });
// @ts-expect-error There is no such kind.
component("Odd", { x: "f16" });
// @ts-expect-error It may be absent.
export const x: number = world.find(ship, Position).x;

world.each({ p: write(Position), o: Owner, q: maybe(Position) }, ({ p, o, q }, { entity }) => {
  p.x = o.proud && o.who === entity ? 1 : (q?.y ?? 0);
  // @ts-expect-error It is only read.
  o.proud = true;
  // @ts-expect-error It may be absent.
  p.y = q.y;
});

world.eachPage({ p: write(Position), o: Owner }, ({ p, o }) => {
  p.f32.fill(o.u16[0]);
  // @ts-expect-error It has no field of that kind.
  p.i32.fill(0);
  // @ts-expect-error It is only read.
  o.u16[0] = 1;
});

const apart = system({
  name: "apart",
  terms: { seen: events(Owner), send: emit(Position), middle: resource(write(Position)) },
  run({ seen, send, middle }) {
    middle.x = seen.length;
    // @ts-expect-error A field has its own type.
    send({ x: "left" });
  },
});
new Schedule().add(apart).run(world);
