// Weft beside bitECS, taking turns in one process. `scripts/bench --js` runs it.
import { once } from "node:events";
import process from "node:process";
import { Worker } from "node:worker_threads";

const quick = process.argv.includes("--quick");

/**
 * Gives the times of so many runs, or for none the side's checksum.
 * @param {Worker} worker
 * @param {number} runs
 */
async function ask(worker, runs) {
  worker.postMessage(runs);
  return (await once(worker, "message"))[0];
}

/**
 * Prints each side's median, and the ratio of the best of bitECS to the first of Weft.
 * @param {string} name
 * @param {{ count: number, unit: string, scale: number, runs: number, target: number }} how
 * @param {string[]} labels
 */
async function measure(name, { count, unit, scale, runs, target }, labels) {
  const all = labels.map((label) => ({
    label,
    worker: new Worker(new URL("side.js", import.meta.url), { workerData: { label, count } }),
    times: /** @type {number[]} */ ([]),
  }));
  for (let round = -2; round < (quick ? 3 : 10); ++round) {
    for (const { worker, times } of all) {
      const more = await ask(worker, runs);
      if (round >= 0) times.push(...more);
    }
  }
  console.log(`${name}/${count} (${unit})`);
  const results = [];
  for (const { label, worker, times } of all) {
    const median = scale * times.sort((a, b) => a - b)[times.length >> 1];
    const sum = await ask(worker, 0);
    await worker.terminate();
    console.log(`  ${label.padEnd(30)} median ${median.toPrecision(3).padStart(8)}  sum ${sum}`);
    results.push({ label, median, sum });
  }
  const [first] = results;
  if (results.some(({ sum }) => sum !== first.sum)) throw new Error(`the sides of ${name} differ`);
  const rivals = results.filter(({ label }) => label.startsWith("bitECS"));
  const ratio = Math.min(...rivals.map(({ median }) => median)) / first.median;
  const verdict = ratio >= target ? "met" : "short";
  console.log(`  ${ratio.toFixed(2)}x as fast as bitECS; target ${target}x: ${verdict}`);
}

for (const count of quick ? [16_384] : [16_384, 1_000_000]) {
  const how = {
    count,
    unit: "ns/entity",
    scale: 1e6 / count,
    runs: count < 1e5 ? 60 : 4,
    target: 1,
  };
  await measure("js/move", how, [
    "Weft, eachPage",
    "Weft, each",
    "bitECS, array",
    "bitECS, buffer",
  ]);
}
const how = { count: quick ? 10_000 : 100_000, unit: "ms", scale: 1, runs: 3, target: 20 };
await measure("js/rollback", how, ["Weft, snapshot", "bitECS, serializer"]);
