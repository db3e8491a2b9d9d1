// Shows a review: the one that came with the page, or the server's answer to the form.

const PAGE = 200;
const [sourceLanguage, targetLanguage] = data.languages;
const accepted = new Map();
let sentences = [];
let shown = 0;

const isWrong = (sentence) => sentence.pronouns.some((pronoun) => pronoun.finding);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

function shares({ probabilities, label }) {
  const worth = probabilities.filter(([name, share], rank) => name === label || (rank < 3 && share >= 0.005));
  return element("div.shares", worth.flatMap(([name, share]) => [
    element(name === label ? "span.own" : "span", name),
    withShare(element("span.bar"), share),
    element("span", percent(share)),
  ]));
}

function acceptance(finding) {
  const box = element("input", [], { type: "checkbox", checked: accepted.has(finding.id) });
  box.onchange = () => {
    if (box.checked) accepted.set(finding.id, finding.entry);
    else accepted.delete(finding.id);
    $("#save").disabled = !accepted.size;
  };
  return element("label.soft", [box, " It is right as it stands"]);
}

function verdict({ word, label, probabilities, finding, accepted: wasAccepted }) {
  if (!finding) {
    const isFirst = !probabilities.length || probabilities[0][0] === label;
    const outcome = wasAccepted ? " was accepted" : isFirst ? " passes" : " passes, though it is not the model's first choice";
    return [element("p", [element("strong", word), element(isFirst ? "span.good" : "span.soft", outcome)])];
  }
  const also = finding.agreement.map(([old, form]) => `${old} → ${form ?? "?"}`).join(", ");
  return [
    element("p", [
      element("strong.bad", `${finding.found} → ${finding.suggested}`),
      ` with a confidence of ${percent(Math.min(finding.confidence, 0.99))} `,
      element("abbr.soft", `(${finding.rule})`, { title: data.rules[finding.rule] }),
    ]),
    also && element("p", `Change too: ${also}`),
    finding.mended && element("p.text", finding.mended, { lang: targetLanguage }),
    finding.obstacle && element("p", `Fix it by hand: ${data.obstacles[finding.obstacle]}.`),
    acceptance(finding),
  ];
}

function card(sentence) {
  const target = sentence.between.flatMap((text, index) => {
    const pronoun = sentence.pronouns[index];
    return [text, pronoun && element(pronoun.finding ? "mark.wrong" : "mark", pronoun.word)];
  });
  const side = (index, lang, parts) => element("p.text", [
    sentence.previous[index] && element("span.soft", `${sentence.previous[index]} `), ...parts,
  ], { lang });
  return element(isWrong(sentence) ? "li.card.wrong" : "li.card", [
    element("h2", sentence.place),
    element("div.pair", [side(0, sourceLanguage, [sentence.source]), side(1, targetLanguage, target)]),
    ...sentence.pronouns.map((p) => element("div.pair.pronoun", [element("div", verdict(p)), shares(p)])),
  ]);
}

function showMore() {
  const wanted = $("#all").checked ? sentences : sentences.filter(isWrong);
  $("#sentences").append(...wanted.slice(shown, shown + PAGE).map(card));
  shown += PAGE;
  $("#more").hidden = shown >= wanted.length;
}

function showAgain() {
  shown = 0;
  $("#sentences").replaceChildren();
  showMore();
}

function show(review, showsAll) {
  sentences = review.sentences;
  const pronouns = sentences.flatMap((sentence) => sentence.pronouns);
  const findings = pronouns.filter((pronoun) => pronoun.finding).length;
  $("#summary").textContent = `${counted(findings, "finding")} in ${counted(pronouns.length, "pronoun")}`;
  $("#all").checked = showsAll || !findings;
  $("#results").hidden = false;
  showAgain();
}

async function ask(event) {
  event.preventDefault();
  const request = {
    source: $("#source").value, target: $("#target").value, threshold: $("#threshold").valueAsNumber,
  };
  Object.assign($("#check"), { disabled: true, textContent: "Checking…" });
  $("#error").hidden = $("#results").hidden = true;
  let answer;
  try {
    const options = { method: "POST", headers: { "Content-Type": "application/json" } };
    answer = await (await fetch("check", { ...options, body: JSON.stringify(request) })).json();
  } catch {
    answer = { error: "The server does not answer. Is tfpronoun serve still running?" };
  }
  Object.assign($("#check"), { disabled: false, textContent: "Check" });
  if (answer.error) {
    Object.assign($("#error"), { hidden: false, textContent: answer.error });
    return;
  }
  $("#fixed").value = answer.fixed;
  $("#corrected").hidden = !answer.sentences.some(isWrong);
  show(answer, true);
}

$("#all").onchange = showAgain;
$("#more").onclick = showMore;
$("#save").onclick = () => {
  const lines = [...accepted.values()].map((entry) => `${entry}\n`);
  const href = URL.createObjectURL(new Blob(lines, { type: "application/jsonl" }));
  element("a", [], { href, download: "accepted.jsonl" }).click();
};
if (data.review) show(data.review, false);
else $("#form").onsubmit = ask;
