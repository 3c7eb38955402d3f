// The counts once the server has done the operations that are on their way. Its answer then takes their place.

export function foreseen(counts, operations) {
  const label = counts.categories.find(({ key }) => key === counts.key).label;
  return operations
    .filter((operation) => operation.label === label)
    .reduce(
      (sofar, { kind, picks }) => picks.reduce((now, [term]) => EFFECTS[kind]?.(now, term) ?? now, sofar),
      counts,
    );
}

const without = (terms, term) => terms.filter((each) => each !== term);

const grown = (counts, by) =>
  counts.categories.map((each) => (each.key === counts.key ? { ...each, texts: each.texts + by } : each));

function kept(counts, term) {
  if (counts.entries.some(({ text }) => text === term)) return counts;
  const { texts = 0, new: alone = 0, caught = 0 } = counts.listed?.[term] ?? {};
  const entries = [...counts.entries, { text: term, texts, alone, shared: [], isComing: true }];
  return { ...counts, entries, categories: grown(counts, alone), missed: counts.missed && counts.missed - caught };
}

function removed(counts, term) {
  const entry = counts.entries.find(({ text }) => text === term);
  if (!entry) return counts;
  return { ...counts, entries: without(counts.entries, entry), categories: grown(counts, -entry.alone) };
}

const EFFECTS = {
  keep: kept,
  widen: kept,
  reseed: removed,
  drop: (counts, term) => ({ ...counts, dropped: [...counts.dropped, term] }),
  offer: (counts, term) => ({ ...counts, dropped: without(counts.dropped, term) }),
};
