// The form of `serve`: takes pasted text or files, and asks the server for their review.

const FIELDS = ["source", "target", "accepted"];
const TOO_LARGE = `This is too much for the page, which takes about ${Math.floor((0.75 * data.maxBytes) / 2 ** 20)} MB in all. ` +
  "The command “tfpronoun check” takes large files, and can write this page for them.";

/** A file's bytes. It is unpacked here, since the server's limit and the page's hash hold for the text. */
async function unpacked(file, limit) {
  const head = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isPacked = head[0] === 0x1f && head[1] === 0x8b;
  const reader = (isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  const parts = [];
  for (let part, size = 0; !(part = await reader.read()).done; parts.push(part.value)) {
    if ((size += part.value.length) > limit) throw new RangeError(TOO_LARGE);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

/** A file as the server takes it. */
async function upload(file) {
  const bytes = await unpacked(file, data.maxBytes);
  return { name: file.name, base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

async function ask(fields) {
  const isGiven = (side) => side.name || side.trim();
  const request = { ...fields };
  if (!isGiven(fields.source)) Object.assign(request, { source: fields.target, target: "" }); // It may hold both.
  if (!isGiven(request.source)) return { error: "Open or paste a source and its translation." };
  const body = new Blob([JSON.stringify(request)]);
  if (body.size > data.maxBytes) return { error: TOO_LARGE };
  try {
    return await (await fetch("check", { method: "POST", headers: { "Content-Type": "application/json" }, body })).json();
  } catch {
    return { error: "The server does not answer. Is “tfpronoun serve” still running?" };
  }
}

/** Wires the form. `show` gets each review, also the last one again after a reload.
 *  `outdate` is told whether the fields have changed since. */
function startForm(show, outdate) {
  const files = {};
  const boxes = [...document.querySelectorAll("#rules input")];
  const complain = (message) => Object.assign($("#error"), { hidden: !message, textContent: message });
  let opening = Promise.resolve();
  let round = 0; // An answer to an earlier one is about other files.

  function read() {
    const fields = { threshold: $("#threshold").valueAsNumber, encoding: $("#encoding").value.trim() };
    for (const name of FIELDS) fields[name] = files[name] ?? $(`#${name}`)?.value ?? "";
    if (boxes.length) fields.rules = boxes.filter((box) => box.checked).map((box) => box.value);
    if ($("#address")?.value) fields.address = $("#address").value;
    return fields;
  }

  let checked; // The fields from which the results come.
  function compare() {
    const now = read();
    outdate(Boolean(checked) && ["source", "target"].some((name) => now[name] !== checked[name]));
  }

  function dropResults() {
    round += 1;
    $("#results").hidden = true;
    keep(null);
  }

  function setFile(name, file) {
    files[name] = file;
    $(`#${name}-name`).textContent = file?.name ?? "";
    $(`#${name}-close`).hidden = !file;
    $(`#${name}-file`).value = ""; // So that the same file can be opened again once it is edited.
    $(`textarea#${name}`)?.toggleAttribute("hidden", Boolean(file));
  }

  function open(name, file) {
    dropResults();
    opening = opening.then(async () => {
      try {
        setFile(name, await upload(file));
        complain("");
      } catch (error) {
        setFile(name, undefined);
        complain(error instanceof RangeError ? TOO_LARGE : `${file.name} cannot be read. Is it a folder, or damaged?`);
      }
    });
  }

  /** The tab's history holds it: that outlasts a reload, and leaves with the tab. */
  function keep(state) {
    try {
      history.replaceState(state, "");
    } catch {
      history.replaceState(null, ""); // Too large. The decisions return when the text is checked again.
    }
  }

  for (const name of FIELDS) {
    $(`#${name}-file`).onchange = ({ target }) => target.files.length && open(name, target.files[0]);
    $(`#${name}-close`).onclick = () => {
      dropResults();
      setFile(name, undefined);
      $(`#${name}-file`).focus();
    };
    $(`#${name}-side`).ondragover = (event) => event.dataTransfer.types.includes("Files") && event.preventDefault();
    $(`#${name}-side`).ondrop = (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      open(name, event.dataTransfer.files[0]);
    };
  }
  $("#form").oninput = compare;
  $("#threshold").oninvalid = () => ($("#options").open = true);
  $("#form").onsubmit = async (event) => {
    event.preventDefault();
    if ($("#check").ariaDisabled) return;
    Object.assign($("#check"), { ariaDisabled: "true", textContent: "Checking…" });
    dropResults();
    complain("");
    const own = round;
    await opening;
    const fields = read();
    const { error, fixed, ...review } = await ask(fields);
    Object.assign($("#check"), { ariaDisabled: null, textContent: "Check" });
    if (own !== round) return;
    keep({ fields, review: error ? null : review });
    if (error) return complain(error);
    checked = fields;
    show(review);
    compare();
    $("#summary").focus({ preventScroll: true });
    $("#summary").scrollIntoView();
  };

  const { fields = {}, review } = history.state ?? {};
  for (const [name, value] of Object.entries(fields)) {
    if (name === "rules") boxes.forEach((box) => (box.checked = value.includes(box.value)));
    else if (value.name) setFile(name, value);
    else if (value && $(`#${name}`)) $(`#${name}`).value = value;
  }
  $("#options").open = Boolean(fields.accepted || fields.encoding || fields.address || boxes.some((box) => box.checked !== box.defaultChecked));
  checked = fields;
  if (review) show(review);
}
