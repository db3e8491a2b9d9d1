// The comparison page: filters the errors, and draws one page of them at a time.

const PAGE_SIZE = 25;
const form = $("#filters");
const [sourceLanguage, targetLanguage] = data.languages;
let matches = [];
let values = {};
let page = 0;

// Filtering

const folded = (text) => text.normalize("NFC").toLowerCase();

/** For each of the form's fields: from its value, a test of an error. */
const FILTERS = {
  system: (system) => (error) => error.chosen[system] !== error.gold,
  gold: (gold) => (error) => error.gold === +gold,
  predicted: (predicted, { system }) => (error) =>
    error.gold !== +predicted &&
    (system ? error.chosen[system] === +predicted : error.chosen.includes(+predicted)),
  change(change) {
    const [kind, first, second] = change.split(" ");
    const [wrong, right] = kind === "fixed" ? [first, second] : [second, first];
    return (error) => error.chosen[wrong] !== error.gold && error.chosen[right] === error.gold;
  },
  document: (name) => (error) => error.document === name,
  text(text) {
    const phrase = folded(text).trim().replace(/\s+/g, " ");
    return (error) => {
      const { context, source, targetContext, target } = error;
      error.text ??= folded([context, source.join(""), targetContext, target.join("")].join("\n"));
      return error.text.includes(phrase);
    };
  },
};

function filter(wanted = 0) {
  values = Object.fromEntries(new FormData(form));
  const given = Object.keys(values).filter((name) => values[name]);
  const tests = given.map((name) => FILTERS[name](values[name], values));
  matches = data.errors.filter((error) => tests.every((test) => test(error)));
  const total = data.errors.length;
  $("#count").textContent = `${number(matches.length)} of ${number(total)} error${total === 1 ? "" : "s"}`;
  show(wanted);
}

function filterBy(given, wanted = 0) {
  for (const field of form.elements) {
    field.value = given[field.name] ?? "";
    if (field.selectedIndex < 0) field.value = ""; // The file was written anew since.
  }
  filter(wanted);
}

// Drawing

/** A description list, from the rows [term, description] that are there. */
const terms = (name, rows) =>
  element(`dl.${name}`, rows.filter(Boolean).flatMap(([term, dd]) => [element("dt.name", term), dd]));

const marked = ([before, word, after], lang) =>
  element("dd", [before, word && element("mark", word), after], { lang });

const meter = (share, note = "") =>
  element("span.meter", [withShare(element("span.bar"), share ?? 0), percent(share) + note]);

function entry(error) {
  const previous = (label, text, lang) => text && [label, element("dd.soft", text, { lang })];
  const choice = (chosen, system) => [
    [element("span.tag", data.tags[system]), " ", data.names[system]],
    chosen === error.gold
      ? element("dd.good", `${data.classes[chosen]} ✓`, { title: "right" })
      : element("dd.bad", `${data.classes[chosen]} ✗`, { title: "wrong" }),
  ];
  return element("li.card", [
    element("h3", [`Line ${error.line}`, error.document && element("span.soft", ` · document ${error.document}`)]),
    terms("sentences", [
      previous("previous source", error.context, sourceLanguage),
      ["source", marked(error.source, sourceLanguage)],
      previous("previous target", error.targetContext, targetLanguage),
      ["target", marked(error.target, targetLanguage)],
    ]),
    terms("choices", [["gold", element("dd", data.classes[error.gold])], ...error.chosen.map(choice)]),
    error.why && explanation(error.why, data.classes[error.gold]),
  ]);
}

function explanation({ probabilities, source, context, gates }, gold) {
  const likely = probabilities.filter(([name, share]) => share >= 0.01 || name === gold);
  const chooses = likely[0]?.[1] ? ` chooses ${likely[0][0]}` : "";
  const gate = ([name, here, elsewhere]) => [
    `gate ${name}`,
    element("dd.gate", [meter(here, " here"), meter(elsewhere, " elsewhere")]),
  ];
  return element("div.why", [
    element("h4", (data.model || "The model") + chooses),
    terms("sentences", [
      context.length && ["context attention", attention(context)],
      source.length && ["source attention", attention(source)],
      ...gates.map(gate),
    ]),
    terms("bars", likely.map(([name, share]) => [
      name === gold ? `${name} (gold)` : name,
      element("dd", meter(share)),
    ])),
  ]);
}

/** Pieces of one word stand together. The square root keeps small shares visible. */
function attention(tokens) {
  const arePieces = tokens.some(([token]) => token.startsWith("▁"));
  const shaded = tokens.flatMap(([token, share]) => {
    const text = [token.replace(/^▁/, ""), share >= 0.1 && element("sup", percent(share))];
    return [
      (!arePieces || token.startsWith("▁") || token === "</s>") && " ",
      withShare(element("span.token", text, { title: percent(share) }), Math.sqrt(share)),
    ];
  });
  return element("dd", shaded, { lang: sourceLanguage });
}

function show(wanted) {
  const pages = Math.max(1, Math.ceil(matches.length / PAGE_SIZE));
  page = Math.min(wanted, pages - 1);
  $("#list").replaceChildren(...matches.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(entry));
  for (const pager of document.querySelectorAll(".pager")) {
    const [back, on] = pager.querySelectorAll("[data-turn]");
    [back.disabled, on.disabled] = [page === 0, page === pages - 1];
    pager.querySelector(".page").textContent = `${number(page + 1)} / ${number(pages)}`;
  }
  $("#list + .pager").hidden = pages === 1;
  keep();
}

/** For a reload. A link within the page starts an entry of the history that holds nothing. */
const keep = () => history.replaceState({ values, page }, "");

// Events

function goTo(target) {
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/** Makes a table's buttons filter the list. Tab stops once in it, and arrow keys do the rest. */
function wire(table) {
  const buttons = [...table.querySelectorAll("button")];
  const stopAt = (stop) => buttons.forEach((button) => (button.tabIndex = button === stop ? 0 : -1));
  stopAt(buttons[0]);
  for (const button of buttons) {
    button.onclick = () => {
      filterBy(button.dataset);
      goTo($("#errors h2"));
    };
    button.onfocus = () => stopAt(button);
    button.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      const column = (other) => other.parentElement.cellIndex;
      const isVertical = /Up|Down/.test(event.key);
      const line = buttons.filter((other) => !isVertical || column(other) === column(button));
      line[line.indexOf(button) + step]?.focus();
    };
  }
}

document.querySelectorAll("table").forEach(wire);
for (const cell of document.querySelectorAll("[data-share]")) withShare(cell, Math.sqrt(cell.dataset.share));
for (const button of document.querySelectorAll("[data-turn]")) {
  button.onclick = () => {
    show(page + +button.dataset.turn);
    if (button.disabled || button.matches("#list + .pager *")) goTo($("#count"));
  };
}
form.oninput = () => filter();
form.onsubmit = (event) => event.preventDefault();
$("#clear").onclick = () => filterBy({});
addEventListener("hashchange", keep);
filterBy(history.state?.values ?? {}, history.state?.page);
