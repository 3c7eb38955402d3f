// All that a category has beside its seeds, and what can be done with it as a whole.

import { actionMenu, button, h } from "../../../browser/dom.js";

export function detailsForm(bench, row, close) {
  const others = bench.rows.map(({ label }) => label).filter((label) => label !== row.label);
  const was = {
    label: row.label,
    description: row.description ?? "",
    examples: (row.examples ?? []).join("\n"),
    parent: row.parent ?? "",
  };
  const fields = {
    label: h("input"),
    parent: h("input", { list: "parents", placeholder: "None. Type a category or a new heading" }),
    description: h("textarea", { rows: 2, placeholder: "What belongs here, in your own words" }),
    examples: h("textarea", { rows: 2, placeholder: "Answers that belong here, one a line" }),
  };
  for (const [name, field] of Object.entries(fields)) field.value = was[name];
  const send = async (operation) => (await bench.do({ label: row.label, ...operation })) || close();

  function save(event) {
    event.preventDefault();
    // Only what was changed is sent, which leaves another tab's changes alone.
    const changed = (name) => (fields[name].value === was[name] ? null : fields[name].value);
    const [description, parent, examples] = ["description", "parent", "examples"].map(changed);
    send({ kind: "describe", text: fields.label.value, description, parent, examples: examples?.split("\n") });
  }

  const submit = Object.assign(h("button.primary", "Save"), { type: "submit" });
  const targets = others.map((label) => [label, label]);
  return h(
    "form",
    { onsubmit: save },
    h("label", "Name", fields.label),
    h("label", "Parent", fields.parent),
    h("label", "Description", fields.description),
    !row.heading && h("label", "Examples", fields.examples),
    h(
      "datalist",
      { id: "parents" },
      others.map((value) => h("option", { value })),
    ),
    h(
      ".actions",
      submit,
      button("Cancel", close),
      h("span.gap"),
      others.length > 0 && actionMenu("Merge into", targets, (text) => send({ kind: "merge", text })),
      button("Delete", () => send({ kind: "delete" }), "", "Undo brings it back"),
    ),
  );
}
