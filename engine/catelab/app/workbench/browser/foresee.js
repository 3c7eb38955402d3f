// What the categories will be once the server has done the operations that are on their way.
// It only has to look right for a moment: the server's answer takes its place.

export function foresee(rows, operations) {
  return operations.reduce((sofar, operation) => EFFECTS[operation.kind]?.(sofar, operation) ?? sofar, rows);
}

/** The topics that no edit has settled: none of their seeds is any category's. */
export const untaken = (topics, categories) =>
  topics.filter(({ seeds }) => !categories.some((row) => row.seeds.some(({ text }) => seeds.includes(text))));

const EFFECTS = {
  seed: (rows, { picks }) => picks.reduce((sofar, [term, label]) => change(sofar, label, seeded(term)), rows),
  reject: (rows, { picks }) => picks.reduce((sofar, [term, label]) => change(sofar, label, rejected(term)), rows),
  allow: (rows, { picks }) => picks.reduce((sofar, [term, label]) => change(sofar, label, dropped(term)), rows),
  move(rows, { picks, label }) {
    const left = EFFECTS.reject(rows, { picks: picks.filter(([, from]) => from !== label) });
    return EFFECTS.seed(left, { picks: picks.map(([term]) => [term, label]) });
  },
  gather(rows, { picks }) {
    const label = picks[0][0];
    const gathered = [...EFFECTS.reject(rows, { picks }), newRow(label)];
    return EFFECTS.seed(gathered, { picks: picks.map(([term]) => [term, label]) });
  },
  reseed(rows, { picks = [], label, text = "" }) {
    const typed = text
      .toLowerCase()
      .split(",")
      .map((seed) => [seed.trim(), label]);
    return EFFECTS.allow(EFFECTS.seed(rows, { picks: typed.filter(([seed]) => seed) }), { picks });
  },
  respell: (rows, operation) => EFFECTS.reseed(rows, operation),
  add(rows, { text }) {
    const labels = new Set(text.split("\n").map((line) => line.split(":")[0].trim()));
    return [...rows, ...[...labels].filter((label) => label && !rows.some((row) => row.label === label)).map(newRow)];
  },
  describe: (rows, { label, description }) =>
    rows.map((row) => (row.label === label ? { ...row, description: description ?? row.description } : row)),
  reach: (rows, { label, text }) => change(rows, label, (row) => ({ ...row, reach: text || null })),
  merge: (rows, { label }) => rows.filter((row) => row.label !== label),
  delete: (rows, { label }) => rows.filter((row) => row.label !== label),
};

const change = (rows, label, edit) => rows.map((row) => (row.label === label && !row.heading ? edit(row) : row));

const dropped = (term) => (row) => ({
  ...row,
  seeds: row.seeds.filter(({ text }) => text !== term),
  rejected: row.rejected.filter((text) => text !== term),
  forms: row.forms.filter((text) => text !== term),
});

const seeded = (term) => (row) => {
  const rest = dropped(term)(row);
  return row.seeds.some(({ text }) => text === term) ? row : { ...rest, seeds: [...rest.seeds, { text: term }] };
};

const rejected = (term) => (row) => {
  const rest = dropped(term)(row);
  return { ...rest, rejected: [...rest.rejected, term] };
};

const newRow = (label) => ({ label, depth: 0, colour: "gray", seeds: [], rejected: [], forms: [], examples: [] });
