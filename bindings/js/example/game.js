// The rules of a game of bricks. All its state is in the world, so it can run backwards.
import {
  Schedule,
  World,
  commands,
  component,
  emit,
  events,
  has,
  resource,
  write,
} from "../dist/index.js";

export const Box = component("Box", {
  x: "f32",
  y: "f32",
  width: "f32",
  height: "f32",
  hue: "u16",
});
const Velocity = component("Velocity", { x: "f32", y: "f32" });
const Paddle = component("Paddle");
const Ball = component("Ball");
const Brick = component("Brick", { points: "u32" });
const Spark = component("Spark", { ticks: "u8" }, { defaults: { ticks: 25 } });
export const Score = component("Score", { points: "u32", balls: "u8" }, { defaults: { balls: 3 } });
export const Keys = component("Keys", { direction: "i8", serve: "bool" });
const Broken = component("Broken", { x: "f32", y: "f32", hue: "u16", points: "u32" });

/** @typedef {import("../dist/index.js").Fields<typeof Box.schema>} Rectangle */
/** @type {(a: Rectangle, b: Rectangle) => boolean} */
const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const world = new World();
world.setResource(Score);
const paddle = world.spawn(Paddle, Box({ x: 270, y: 450, width: 100, height: 10, hue: 140 }));

export const schedule = new Schedule()
  .add({
    name: "build",
    run(_, now) {
      if (now.count({ brick: Brick }) > 0) return;
      for (let i = 0; i < 60; ++i) {
        const row = Math.floor(i / 10);
        const box = {
          x: 12 + 62 * (i % 10),
          y: 50 + 22 * row,
          width: 58,
          height: 18,
          hue: 40 * row,
        };
        now.spawn(Box(box), Brick({ points: 60 - 10 * row }));
      }
    },
  })
  .add({
    name: "steer",
    terms: {
      box: write(Box),
      _: has(Paddle),
      input: events(Keys),
      score: resource(write(Score)),
      later: commands(),
    },
    each({ box, input, score, later }) {
      for (const { direction, serve } of input) {
        box.x = Math.min(Math.max(box.x + 7 * direction, 0), 640 - box.width);
        if (!serve || world.count({ ball: Ball }) > 0) continue;
        if (score.balls === 0) Object.assign(score, { points: 0, balls: 3 });
        score.balls -= 1;
        const ball = Box({ x: box.x + 45, y: box.y - 12, width: 10, height: 10, hue: 50 });
        later.spawn(Ball, ball, Velocity({ x: 2, y: -5 }));
      }
    },
  })
  .add({
    name: "move",
    terms: { box: write(Box), velocity: Velocity },
    eachPage({ box, velocity }, { rows }) {
      const { stride } = Box.places.x;
      for (let row = 0; row < rows; ++row) {
        box.f32[row * stride] += velocity.f32[row * 2];
        box.f32[row * stride + 1] += velocity.f32[row * 2 + 1];
      }
    },
  })
  .add({
    name: "bounce",
    terms: {
      box: Box,
      velocity: write(Velocity),
      _: has(Ball),
      broken: emit(Broken),
      later: commands(),
    },
    each({ box, velocity, broken, later }, { entity }) {
      if (box.x < 0 || box.x > 630) velocity.x = Math.abs(velocity.x) * (box.x < 0 ? 1 : -1);
      if (box.y < 0) velocity.y = Math.abs(velocity.y);
      if (box.y > 480) later.destroy(entity);
      const bat = world.get(paddle, Box);
      if (overlap(box, bat)) Object.assign(velocity, { x: (box.x - bat.x - 45) / 10, y: -5 });
      let hit = false;
      world.each({ other: Box, brick: Brick }, ({ other, brick }, found) => {
        if (!overlap(box, other)) return;
        broken({ x: box.x, y: box.y, hue: other.hue, points: brick.points });
        later.destroy(found.entity);
        hit = true;
      });
      if (hit) velocity.y = -velocity.y;
    },
  })
  .add({
    name: "burst",
    terms: { broken: events(Broken), score: resource(write(Score)) },
    run({ broken, score }, now) {
      for (const { x, y, hue, points } of broken) {
        score.points += points;
        for (let i = 0; i < 12; ++i) {
          const away = Velocity({ x: (i % 4) - 1.5, y: (i % 3) - 0.5 });
          now.spawn(Spark, away, Box({ x, y, hue, width: 3, height: 3 }));
        }
      }
    },
  })
  .add({
    name: "fade",
    terms: { spark: write(Spark), later: commands() },
    each({ spark, later }, { entity }) {
      if (--spark.ticks === 0) later.destroy(entity);
    },
  });
