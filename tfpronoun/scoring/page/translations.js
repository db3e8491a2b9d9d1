// The page that compares translations: filters its lines.

const form = $("#filters");
const lines = [...$("#list").children];
const folded = (text) => text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();

function filter() {
  const { system, kind, text } = Object.fromEntries(new FormData(form));
  const fits = ({ dataset }) => (!system || dataset.system === system) && (!kind || dataset.kind === kind);
  for (const line of lines) {
    const remarks = [...line.querySelectorAll("[data-kind]")];
    line.hidden = !(remarks.some(fits) && folded(line.textContent).includes(folded(text)));
  }
  const shown = lines.filter((line) => !line.hidden).length;
  $("#count").textContent = `${number(shown)} of ${number(lines.length)} line${lines.length === 1 ? "" : "s"}`;
}

form.oninput = filter;
form.onsubmit = (event) => event.preventDefault();
filter();
