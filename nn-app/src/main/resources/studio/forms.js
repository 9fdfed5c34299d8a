/** @import { Form, Keys, Plugin, Plugins } from "./types.d.ts" */
import { send } from "./api.js";
import { byId, html, refill } from "./dom.js";
import { plotIn } from "./plot.js";

/** The fields that choose a plugin: their keys in a pipeline, and what leaving one out means. */
const CHOICES = /** @type {const} */ ([
  { id: "data", kind: "dataset", key: "data", label: "Dataset", unset: "a file" },
  {
    id: "activation",
    kind: "activation",
    key: "network.activation",
    label: "Hidden units",
    unset: "default",
  },
  {
    id: "output",
    kind: "activation",
    key: "network.output",
    label: "Output units",
    unset: "default",
  },
  { id: "trainer", kind: "trainer", key: "training.trainer", label: "Trainer", unset: "default" },
  { id: "loss", kind: "loss", key: "training.loss", label: "Loss", unset: "default" },
]);

/** @type {ReturnType<typeof plotIn> | undefined} */
let curve;
/**
 * The file that the menu offers to go back to.
 * @type {unknown}
 */
let lastPath;

/**
 * @param {Keys} keys
 * @param {string} path
 */
export function valueAt(keys, path) {
  return path.split(".").reduce((/** @type {unknown} */ value, key) => Object(value)[key], keys);
}

/** @param {unknown} value */
const shown = (value) =>
  value === undefined ? "" : typeof value === "string" ? value : JSON.stringify(value);

/**
 * Numbers, lists and maps are typed as in JSON; anything else is text.
 * @param {string} text
 * @returns {unknown} undefined for an empty field
 */
function typed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim() || undefined;
  }
}

/**
 * @param {string} label
 * @param {string} key what a fault of this field names
 * @param {HTMLElement} control
 */
function field(label, key, control) {
  const fault = html("p", { class: "fault", id: `${control.id}-fault`, "data-key": key });
  control.setAttribute("aria-describedby", fault.id);
  return html("div", { class: "field" }, html("label", { for: control.id }, label), control, fault);
}

/** @type {(id: string, value: string, choices: string[][], change: (value: string) => void) => HTMLElement} */
function menu(id, value, choices, change) {
  const select = html(
    "select",
    { id },
    ...choices.map(([choice, text]) => html("option", { value: choice }, text)),
  );
  select.value = value;
  select.onchange = () => change(select.value);
  return select;
}

/** @type {(id: string, value: unknown, hint: string, change: (value: unknown) => void) => HTMLElement} */
function box(id, value, hint, change) {
  const input = html("input", {
    id,
    value: shown(value),
    placeholder: hint,
    spellcheck: "false",
    autocomplete: "off",
  });
  // Not onchange, which ignores text that was carried over from a field of the same id.
  const commit = () => {
    if (input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    change(typed(input.value));
  };
  input.onblur = commit;
  input.onkeydown = ({ key }) => {
    if (key === "Enter") commit();
  };
  return input;
}

/**
 * A plugin's menu, and a field for each option of the chosen one.
 * @param {(typeof CHOICES)[number]} choice
 * @param {Plugin[]} plugins
 * @param {Keys} keys
 */
function pluginFields({ id, key, label, unset }, plugins, keys) {
  const given = valueAt(keys, key);
  const isFile = key === "data" && !plugins.some((plugin) => plugin.name === given);
  /** @type {Keys} */
  const spec = typeof given === "string" ? { [isFile ? "path" : "type"]: given } : Object(given);
  if (key === "data") lastPath = spec.path ?? lastPath;
  const blank = Array.isArray(given)
    ? "as in the pipeline"
    : shown(key === "data" ? lastPath : undefined).replace(/.*[/\\]/, "") || unset;
  const names = [["", blank], ...plugins.map(({ name }) => [name, name])];
  const choose = menu(`${id}-type`, shown(spec.type), names, (type) => {
    const readsFile =
      !type ||
      plugins.some(
        (plugin) => plugin.name === type && plugin.options.some(({ name }) => name === "path"),
      );
    if (key !== "data") send({ change: { [key]: type || null } });
    else if (readsFile) send({ change: { data: { type: type || undefined, path: lastPath } } });
    else send({ change: { data: type, target: null, test: null, ignore: null } });
  });
  const chosen = plugins.find((plugin) => plugin.name === spec.type);
  choose.title = chosen?.description ?? "";
  const options = (chosen?.options ?? []).map(({ name, help, accepts, default: fallback }) => {
    const input = box(`${id}-${name}`, spec[name], fallback || accepts, (value) =>
      send({ change: { [key]: { ...spec, [name]: value } } }),
    );
    input.title = `${help} (${accepts})`;
    return field(name, `${key}.${name}`, input);
  });
  return [field(label, key, choose), html("div", { class: "options" }, ...options)];
}

/**
 * Puts each line of a fault beside the field whose key it names, or else under the pipeline.
 * @param {string} fault
 * @returns {string} the lines that name no field
 */
export function showFault(fault) {
  const places = [...document.querySelectorAll("[data-key]")];
  const keyOf = (/** @type {Element} */ place) => place.getAttribute("data-key") ?? "";
  places.sort((a, b) => keyOf(b).length - keyOf(a).length);
  for (const place of places) place.textContent = "";
  let place = byId("yaml-fault");
  for (const line of fault.split("\n").filter(Boolean)) {
    if (/^the pipeline has \d+ faults:$/.test(line)) continue;
    // An indented line goes on from the one before, as does the caret under a formula.
    const named = places.find(
      (each) => keyOf(each) && new RegExp(`(^|: |^no )${keyOf(each)}[:.[ ]`).test(line.trim()),
    );
    place =
      named instanceof HTMLElement ? named : line.startsWith("    ") ? place : byId("yaml-fault");
    const cause = line
      .trim()
      .replace(/^.*?line \d+: /, "")
      .replace(/^no target is given .*/, "Choose the column to predict.");
    place.append(`${place === named ? cause : line}\n`);
  }
  return byId("yaml-fault").textContent?.trimEnd() ?? "";
}

/**
 * @param {Form} form
 * @param {Plugins} plugins
 */
export function showForm({ keys, columns, targets, curve: plot }, plugins) {
  // A field that is being typed in keeps its text.
  const active = document.activeElement;
  const typing =
    active instanceof HTMLInputElement && active.value !== active.defaultValue ? active : undefined;
  if (typing) typing.onblur = null;
  for (const choice of CHOICES)
    refill(byId(choice.id), ...pluginFields(choice, plugins[choice.kind], keys));
  const target = typeof keys.target === "string" ? keys.target : "";
  const blank = Array.isArray(keys.target)
    ? keys.target.join(", ")
    : targets.join(", ") || "not stated";
  const names = [["", blank], ...columns.map((name) => [name, name])];
  refill(
    byId("target"),
    field(
      "Target",
      "target",
      menu("target-column", target, names, (name) => send({ change: { target: name || null } })),
    ),
  );
  const epochs = "training.stop.epochs";
  refill(
    byId("stop"),
    field(
      "Most epochs",
      "training.stop",
      box("stop-epochs", valueAt(keys, epochs), "default", (value) =>
        send({ change: { [epochs]: value ?? null } }),
      ),
    ),
  );
  const again = typing && document.getElementById(typing.id);
  if (typing && again instanceof HTMLInputElement) again.value = typing.value;
  byId("curve").hidden = !plot;
  if (plot) {
    curve ??= plotIn(byId("curve"), plot);
    curve.show(plot);
  }
}
