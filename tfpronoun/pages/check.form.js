// The form of `serve`: takes pasted text or files, and asks the server for their review.

const FIELDS = ["source", "target", "accepted"];
const TOO_LARGE = `This is too much for the page, which takes about ${Math.floor((0.75 * data.maxBytes) / 2 ** 20)} MB in all. ` +
  "The command “tfpronoun check” takes large files, and can write this page for them.";

/** A file as the server takes it. It is unpacked here, since the server's limit holds for the text. */
async function upload(file) {
  const head = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const isPacked = head[0] === 0x1f && head[1] === 0x8b;
  const reader = (isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream()).getReader();
  let bytes = "";
  for (let part; !(part = await reader.read()).done; ) {
    if (bytes.length + part.value.length > data.maxBytes) throw new RangeError(TOO_LARGE);
    for (const byte of part.value) bytes += String.fromCharCode(byte);
  }
  return { name: file.name, base64: btoa(bytes) };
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

/** Wires the form. `show` gets each review, also the last one again after a reload. */
function startForm(show) {
  const files = {};
  const boxes = [...document.querySelectorAll("#rules input")];
  const complain = (message) => Object.assign($("#error"), { hidden: !message, textContent: message });
  let opening = Promise.resolve();

  function setFile(name, file) {
    files[name] = file;
    $(`#${name}-name`).textContent = file?.name ?? "";
    $(`#${name}-close`).hidden = !file;
    $(`#${name}-file`).value = ""; // So that the same file can be opened again once it is edited.
    $(`textarea#${name}`)?.toggleAttribute("hidden", Boolean(file));
  }

  function open(name, file) {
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
  $("#threshold").oninvalid = () => ($("#options").open = true);
  $("#form").onsubmit = async (event) => {
    event.preventDefault();
    if ($("#check").ariaDisabled) return;
    Object.assign($("#check"), { ariaDisabled: "true", textContent: "Checking…" });
    $("#results").hidden = true;
    complain("");
    await opening;
    const fields = { threshold: $("#threshold").valueAsNumber, encoding: $("#encoding").value.trim() };
    for (const name of FIELDS) fields[name] = files[name] ?? $(`#${name}`)?.value ?? "";
    if (boxes.length) fields.rules = boxes.filter((box) => box.checked).map((box) => box.value);
    if ($("#address")?.value) fields.address = $("#address").value;
    const { error, fixed, ...review } = await ask(fields);
    Object.assign($("#check"), { ariaDisabled: null, textContent: "Check" });
    keep({ fields, review: error ? null : review });
    if (error) return complain(error);
    show(review);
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
  if (review) show(review);
}
