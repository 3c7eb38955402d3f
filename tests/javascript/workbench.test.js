import assert from "node:assert/strict";
import test from "node:test";

import { foresee, untaken } from "../../engine/catelab/app/workbench/browser/foresee.js";
import { Link } from "../../engine/catelab/app/workbench/browser/link.js";

const row = (label) => ({ label, seeds: [{ text: label }], rejected: [], forms: [] });
const brief = (rows) =>
  rows.map(({ label, seeds, rejected }) => `${label}: ${seeds.map(({ text }) => text)} -${rejected}`);

test("edits are foreseen in their order, and an unknown one changes nothing", () => {
  const operations = [
    { kind: "move", picks: [["soup", "staff"]], label: "food" },
    { kind: "reseed", label: "staff", text: "Waiter, host", picks: [["staff", "staff"]] },
    { kind: "add", text: "food: pizza\nprice" },
    { kind: "train" },
  ];
  const rows = [row("food"), row("staff")];
  assert.deepEqual(brief(foresee(rows, operations)), ["food: food,soup -", "staff: waiter,host -soup", "price:  -"]);
  assert.deepEqual(rows, [row("food"), row("staff")]);
});

test("a topic is settled by anyone's seed", () => {
  const rows = [{ ...row("food"), rejected: ["tip"] }, row("staff")];
  const topics = [{ seeds: ["tip", "bill"] }, { seeds: ["tip"] }, { seeds: ["soup", "food"] }];
  assert.deepEqual(untaken(topics, rows), topics.slice(0, 2));
  assert.deepEqual(
    untaken(
      topics,
      foresee(rows, [
        {
          kind: "gather",
          picks: [
            ["bill", null],
            ["tip", null],
          ],
        },
      ]),
    ),
    [],
  );
});

/** A link in a tab whose storage outlasts it, and what it has said. */
function connect(context, storage = new Map()) {
  const sessionStorage = { getItem: (key) => storage.get(key), setItem: (key, value) => storage.set(key, value) };
  Object.assign(globalThis, { sessionStorage, addEventListener() {}, document: {} });
  const [listening, said] = [new AbortController(), []];
  context.after(() => listening.abort());
  const link = new Link("project", "Set", listening.signal, () => {});
  link.post = (message) => said.push(message);
  return { link, said };
}

const answer = (more) => ({ serial: 0, receipts: {}, versions: {}, parts: {}, status: {}, ...more });

test("an operation is repeated, also after a reload, until its receipt comes", (context) => {
  const storage = new Map();
  const first = connect(context, storage).link.send({ kind: "undo" });
  const { link, said } = connect(context, storage);
  const second = link.send({ kind: "train" });
  assert.deepEqual(
    said[0].operations.map(({ id }) => id),
    [first, second],
  );
  const settled = link.hear(answer({ receipts: { [first]: { refusal: "No." } } }));
  assert.deepEqual(
    settled.map(({ kind, refusal }) => [kind, refusal]),
    [["undo", "No."]],
  );
  assert.deepEqual(
    connect(context, storage).link.outbox.map(({ id }) => id),
    [second],
  );
});

test("it keeps the parts that it holds, says which, and repeats no wish", (context) => {
  const { link, said } = connect(context);
  link.hear(answer({ versions: { map: 1, word: 2 }, parts: { map: "a", word: "b" } }));
  link.hear(answer({ versions: { map: 1, word: 3 }, parts: { word: "c" } }));
  link.wish({ word: "soup" });
  link.wish({ word: "soup" });
  assert.deepEqual(link.parts, { map: "a", word: "c" });
  assert.deepEqual(
    said.map(({ held }) => held),
    [{ map: 1, word: 3 }],
  );
});
