// Leads through a review: the one that came with the page, or the server's answer to the form.

const PAGE_SIZE = 40;
let decisions;
let listed = []; // The sentences that the filter let through when it was set.
let page = 0;
let rows = new Map(); // For each pronoun that is drawn.
let current;
let original; // The bytes of the file, once a page without its text has been given them.

const inState = (state) => (pronoun) => decisions.state(pronoun) === state;
const FILTERS = {
  findings: (pronoun) => pronoun.finding || decisions.choice(pronoun),
  left: inState("left"),
  hand: inState("hand"),
  all: () => true,
};
const isSure = ({ finding }) => !finding.obstacle; // As for `--fix`.

// Drawing

function show(review) {
  decisions = new Decisions(review);
  current = undefined;
  const { findings, pronouns } = decisions;
  const unchecked = review.unchecked.reduce((sum, { places }) => sum + places.length, 0);
  const earlier = pronouns.filter((pronoun) => pronoun.accepted).length;
  $("#summary").textContent = [
    pronouns.length ? `${counted(findings.length, "finding")} in ${counted(pronouns.length, "checked pronoun")}` : "No pronoun was checked",
    earlier && `${number(earlier)} more rejected earlier`,
    unchecked && `${number(unchecked)} not checked`,
  ].filter(Boolean).join("; ");
  $("#coverage").replaceChildren(
    ...review.notes.map((note) => element("p.notice", `${capital(note)}.`)),
    ...review.unchecked.map(uncheckedList),
  );
  $("#reading").hidden = $("#copy").hidden = review.text === null;
  $("#results").hidden = false;
  filter(findings.length ? "findings" : "all");
}

/** While the form holds another text than the results, nothing gives the old one away. */
function outdate(isOutdated) {
  $("#outdated").hidden = !isOutdated;
  $("#download").disabled = $("#copy").disabled = isOutdated;
}

function filter(name) {
  $("#filter").value = name;
  listed = [...new Set(decisions.pronouns.filter(FILTERS[name]).map((pronoun) => pronoun.sentence))];
  turn(0);
}

function turn(wanted) {
  page = wanted;
  rows = new Map();
  const cards = listed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((sentence) => {
    const own = decisions.bySentence.get(sentence).map((pronoun) => pronounRow(decisions, pronoun, decide));
    for (const one of own) {
      rows.set(one.pronoun, one);
      one.row.addEventListener("focusin", () => setCurrent(one.pronoun));
    }
    return card(sentence, own);
  });
  $("#sentences").replaceChildren(...cards);
  const pages = Math.ceil(listed.length / PAGE_SIZE);
  [$("#empty").hidden, $("#pager").hidden] = [pages > 0, pages < 2];
  [$("#back").disabled, $("#on").disabled] = [page === 0, page === pages - 1];
  $("#page").textContent = `${page + 1} / ${number(pages)}`;
  setCurrent(rows.has(current) ? current : undefined);
  update();
}

function setCurrent(pronoun) {
  current = pronoun;
  $(".current")?.classList.remove("current");
  rows.get(pronoun)?.row.classList.add("current");
}

/** Brings all that depends on the decisions up to date. */
function update() {
  for (const row of rows.values()) row.update();
  const counts = { left: 0, applied: 0, rejected: 0, hand: 0 };
  for (const pronoun of decisions.pronouns) {
    if (FILTERS.findings(pronoun)) counts[decisions.state(pronoun)] += 1;
  }
  const names = { applied: "applied", rejected: "rejected", hand: "to fix by hand" };
  const made = Object.keys(names).filter((state) => counts[state]).map((state) => ` · ${number(counts[state])} ${names[state]}`);
  $("#progress").replaceChildren(element("b", counts.left ? `${number(counts.left)} left to decide` : "Nothing left to decide"), ...made);
  withShare($("#done"), 1 - counts.left / (decisions.findings.length || 1));
  const sure = decisions.findings.filter(FILTERS.left).filter(isSure).length;
  [$("#next").hidden, $("#rest").disabled] = [!counts.left, !sure];
  $("#leaves").textContent = counts.left > sure ? `“Apply all” leaves ${counted(counts.left - sure, "finding")} for you to read.` : "";
  $("#undo").disabled = !decisions.canUndo;
  $("#save").disabled = !decisions.rejections().length;
  $("#forgetful").hidden = decisions.isRemembered;
  drawText();
}

function drawText() {
  const text = new DocumentFragment();
  for (const part of $("#reading").open ? decisions.corrected(inserted) : []) text.append(part);
  $("#fixed").replaceChildren(text);
}

// Moving and deciding

function goTo(pronoun) {
  if (!pronoun) return;
  if (!listed.includes(pronoun.sentence)) filter(FILTERS.findings(pronoun) ? "findings" : "all");
  if (!rows.has(pronoun)) turn(Math.floor(listed.indexOf(pronoun.sentence) / PAGE_SIZE));
  const { row } = rows.get(pronoun);
  row.focus({ preventScroll: true });
  for (const part of [row.parentElement, row]) part.scrollIntoView({ block: "nearest" });
}

function step(by) {
  const stops = listed.flatMap((sentence) => decisions.bySentence.get(sentence));
  const isStop = (pronoun) => $("#filter").value === "all" || FILTERS.findings(pronoun);
  if (!current) return goTo([...rows.keys()].find(isStop));
  const at = stops.indexOf(current);
  goTo(by > 0 ? stops.slice(at + 1).find(isStop) : stops.slice(0, at).findLast(isStop));
}

function nextLeft() {
  const left = decisions.findings.filter(FILTERS.left);
  goTo(left.find((pronoun) => pronoun.offset > (current?.offset ?? -1)) ?? left[0]);
}

function decide(pronoun, decision) {
  decisions.decide([[pronoun, decision]]);
  setCurrent(pronoun); // Not every browser gives a clicked button the focus.
  update();
}

/** Decides as the current pronoun's button would, and goes on. */
function press(selector, index = 0) {
  const button = rows.get(current).row.querySelectorAll(selector)[index];
  if (!button) return;
  if (button.ariaPressed !== "true") button.click();
  if (button.matches(".pick")) pick();
  nextLeft();
}

/** Opens or closes the current pronoun's list of others. */
function pick() {
  const { row } = rows.get(current);
  row.querySelector(".opener").click();
  (row.querySelector(".others:not([hidden]) button") ?? row).focus();
}

function undo() {
  const pronoun = decisions.undo();
  update();
  goTo(pronoun);
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  n: nextLeft,
  a: () => press(".apply"),
  r: () => press(".reject"),
  p: pick,
  u: undo,
};
for (let index = 0; index < 9; index += 1) KEYS[index + 1] = () => press(".others:not([hidden]) button", index);

function isInView(pronoun) {
  const box = rows.get(pronoun)?.row.getBoundingClientRect();
  return box && box.bottom > 0 && box.top < $("#actions").getBoundingClientRect().top;
}

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  const isElsewhere = event.target.closest?.("form, select, dialog") || event.ctrlKey || event.metaKey || event.altKey;
  if (isElsewhere || $("#results").hidden || !$("#keys").checked || !Object.hasOwn(KEYS, key)) return;
  event.preventDefault();
  if (event.repeat && !"jkn".includes(key)) return;
  if ("jknu".includes(key) || isInView(current)) KEYS[key]();
  else if (current) goTo(current); // Nothing is decided unseen.
  else nextLeft();
});

// Taking the result away

function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  element("a", [], { href, download: name }).click();
  $("#said").textContent = `Downloading ${name}`;
}

function downloadCorrected() {
  download(decisions.review.download.join(".corrected"), decisions.file(original));
}

/** Keeps the file's bytes if it is the one that was checked, and else says what is wrong. */
async function takeOriginal(file) {
  if (!crypto.subtle) return "The browser cannot compare files at this address. Save this page, and open it from your disk.";
  const bytes = await unpacked(file, data.maxFileBytes).catch(() => undefined);
  const hash = bytes && new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const isSame = hash && Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("") === decisions.review.patch.sha256;
  if (!isSame) return `${file.name} is not the file that was checked, or it has changed since. Open that file, or check this one again.`;
  original = bytes;
}

function copy() {
  const text = decisions.corrected().join("").replace(/^\ufeff/, "");
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", put); // `navigator.clipboard` is missing where a server on the network has no TLS.
  const isCopied = document.execCommand("copy");
  removeEventListener("copy", put);
  $("#said").textContent = isCopied ? "The corrected text is copied" : "This browser does not let the page copy";
  $("#copy").dataset.said = isCopied ? "✓" : "✗";
  setTimeout(() => delete $("#copy").dataset.said, 2000);
}

$("#copy").onclick = copy;
$("#save").onclick = once(() => download(`${decisions.review.download.join("")}.decisions.jsonl`, decisions.rejections()));
$("#download").onclick = once(() => (decisions.review.patch && !original ? $("#asking").showModal() : downloadCorrected()));
$("#cancel").onclick = () => $("#asking").close();
$("#original-file").onchange = async ({ target }) => {
  const [file] = target.files;
  const problem = file && (await takeOriginal(file));
  target.value = "";
  Object.assign($("#wrong"), { hidden: !problem, textContent: problem });
  if (!original) return;
  $("#asking").close();
  downloadCorrected();
};

$("#filter").onchange = ({ target }) => filter(target.value);
$("#reading").ontoggle = drawText;
$("#next").onclick = nextLeft;
$("#undo").onclick = undo;
$("#rest").onclick = () => {
  const sure = decisions.findings.filter(FILTERS.left).filter(isSure);
  decisions.decide(sure.map((pronoun) => [pronoun, pronoun.choices[0].word]));
  update();
  $("#undo").focus();
};
for (const [button, by] of [[$("#back"), -1], [$("#on"), 1]]) {
  button.onclick = () => {
    turn(page + by);
    goTo([...rows.keys()][0]);
  };
}
addEventListener("storage", ({ key }) => {
  if (!decisions || key !== decisions.key) return; // Else another tab has this text open.
  decisions.load();
  update();
});

if (data.review) show(data.review);
else startForm(show, outdate);
