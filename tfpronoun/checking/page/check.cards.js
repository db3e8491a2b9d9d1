// Draws a sentence with its pronouns, and what was left unchecked.

const [sourceLanguage, targetLanguage] = data.languages;
const PLACES_AT_ONCE = 200;

const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const quoted = (word) => element("b", word, { lang: targetLanguage });
const inserted = (letters) => letters && element("ins", letters);

/** Ignores the second click of a double click, which may land on another button as the page moves. */
const once = (act) => (event) => {
  if (event.detail < 2) act();
};

function shares({ probabilities, label }) {
  if (!probabilities.length) return false; // Its rule asks no model, or the finding is a weak one.
  const worth = probabilities.filter(([name, share], rank) => name === label || (rank < 3 && share >= 0.005));
  const row = ([name, share]) => [
    element(name === label ? "span.own" : "span", name === "OTHER" ? "other" : name),
    withShare(element("span.bar"), share),
    element("span", percent(share)),
  ];
  const title = "How the evidence divides";
  return element("div.shares", [element("span.title.soft", title), ...worth.flatMap(row)], { role: "group", ariaLabel: title });
}

function heading({ word, label, probabilities, finding }) {
  if (!finding) {
    const isFirst = !probabilities.length || probabilities[0][0] === label;
    return [quoted(word), !isFirst && element("span.soft", " is not the likeliest, but the evidence is too weak for a finding")];
  }
  const sure = ` confidence ${percent(Math.min(finding.confidence, 0.99))} · ${finding.rule}`;
  return [quoted(word), " → ", quoted(finding.suggested), element("span.soft", sure, { title: data.rules[finding.rule] })];
}

function reason({ antecedent }) {
  const gender = antecedent?.gender && element("span.soft", ` (${antecedent.gender})`);
  return antecedent && element("p.reason", [element("span.soft", "Stands for: "), element("span.text", antecedent.noun, { lang: targetLanguage }), gender]);
}

/** A part of the translation, with the nouns that its sentence's findings stand for marked. */
function withNouns(text, { pronouns }) {
  const nouns = pronouns.filter((one) => one.finding && one.antecedent?.noun).map((one) => one.antecedent.noun);
  if (!nouns.length) return [text];
  const any = nouns.map((noun) => noun.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  const parts = text.split(new RegExp(`(?<![\\p{L}\\p{N}])(${any})(?![\\p{L}\\p{N}])`, "u"));
  return parts.map((part, index) => (index % 2 ? element("span.noun", part) : part));
}

/** What a pronoun's choice does to its sentence, or would do: the same edits as go into the file. */
function outcome(decisions, pronoun, state) {
  if (state === "passes") return [];
  const choice = decisions.choice(pronoun) ?? (state === "left" ? pronoun.choices[0] : undefined);
  const made = decisions.applied(pronoun.sentence, (one) => (one === pronoun ? choice : decisions.choice(one)));
  const changes = (pairs) => pairs.map(([old, form]) => `${old} → ${form ?? "?"}`).join(", ");
  if (choice && !made.includes(choice)) {
    const why = choice.obstacle ? data.obstacles[choice.obstacle] : "another change in this sentence is in the way";
    const wanted = changes([[pronoun.word, choice.word], ...choice.also]);
    return [element("span.soft", "Only by hand: "), `${wanted}. ${capital(why)}.`];
  }
  const parts = spliced(pronoun.sentence.target, made.flatMap((one) => one.shown), inserted);
  return [
    element("span.soft", state === "left" ? "If applied: " : "Now reads: "),
    element("span.text", parts, { lang: targetLanguage }),
    choice === pronoun.choices[0] && pronoun.finding?.obstacle === "twin" &&
      element("span.caution", `${capital(data.obstacles.twin)}: ${changes(pronoun.finding.agreement)}.`),
    state === "left" && pronoun.finding.obstacle === "unsure" && element("span.caution", `${capital(data.obstacles.unsure)}.`),
  ];
}

/** A pronoun's part of a card. It is updated in place, so that the focus stays where it is. */
function pronounRow(decisions, pronoun, decide) {
  const buttons = [];
  const button = (name, decision, children) => {
    const made = element(`button.control.${name}`, children);
    made.onclick = once(() => decide(pronoun, name === "pick" && made.ariaPressed === "true" ? undefined : decision));
    buttons.push([made, decision]);
    return made;
  };
  const [first, ...rest] = pronoun.choices;
  const others = pronoun.finding ? rest : pronoun.choices;
  const offer = ({ word, obstacle }, index) => button("pick", word, [
    index < 9 && element("kbd", `${index + 1}`, { ariaHidden: "true" }), quoted(word), obstacle && element("span.soft", " by hand"),
  ]);
  const more = element("div.others", others.map(offer), { hidden: true });
  const opener = element("button.control.opener", "Pick another", { ariaExpanded: "false", hidden: !others.length });
  opener.onclick = once(() => {
    more.hidden = !more.hidden;
    opener.ariaExpanded = String(!more.hidden);
    more.scrollIntoView({ block: "nearest" });
  });
  const [badge, result] = [element("span.badge"), element("p.outcome")];
  const row = element("div.pronoun", [
    element("div", [
      element("p", [...heading(pronoun), " ", badge]),
      reason(pronoun),
      result,
      element("div.buttons", [
        pronoun.finding && button("apply", first.word, [first.obstacle ? "Fix by hand: " : "Apply: ", quoted(first.word)]),
        pronoun.finding && button("reject", REJECTED, ["Reject: keep ", quoted(pronoun.word)]),
        opener,
      ]),
      more,
    ]),
    shares(pronoun),
  ], { tabIndex: -1, role: "group" });

  function update() {
    const [state, chosen] = [decisions.state(pronoun), decisions.choice(pronoun)?.word];
    badge.textContent = {
      left: "to decide",
      passes: "passes",
      applied: `changed to ${chosen}`,
      hand: `to change to ${chosen} by hand`,
      rejected: `rejected${pronoun.accepted ? " earlier" : ""}: ${pronoun.word} stays`,
    }[state];
    row.dataset.state = state;
    const suggestion = pronoun.finding ? `, suggested ${first.word}` : "";
    row.ariaLabel = `${capital(pronoun.sentence.place)}: ${pronoun.word}${suggestion}; ${badge.textContent}`;
    result.replaceChildren(...outcome(decisions, pronoun, state).filter(Boolean));
    for (const [made, decision] of buttons) {
      made.ariaPressed = String(decision === REJECTED ? state === "rejected" : decision === chosen);
    }
  }
  return { pronoun, row, update };
}

function card(sentence, rows) {
  const id = `sentence-${sentence.pronouns[0].offset}`;
  for (const { row } of rows) row.setAttribute("aria-describedby", id);
  const target = sentence.between.flatMap((text, index) => {
    const pronoun = sentence.pronouns[index];
    return [...withNouns(text, sentence), pronoun && element(pronoun.finding ? "mark.wrong" : "mark", pronoun.word)];
  });
  const before = [[sentence.previous[0]], withNouns(sentence.previous[1], sentence)];
  const side = (index, lang, parts) => element("p.text", [
    sentence.previous[index] && element("span.soft", [...before[index], " "]), ...parts,
  ], { lang });
  return element("li.card", [
    element("h3", capital(sentence.place)),
    element("div.pair", [side(0, sourceLanguage, [sentence.source]), side(1, targetLanguage, target)], { id }),
    ...rows.map(({ row }) => row),
  ]);
}

/** The pronouns that were not checked for one reason. */
function uncheckedList({ reason, isOrdinary, places }) {
  const entry = ([place, found, text]) => element("li", [
    element("span.soft", `${capital(place)}: `), element("b", found), text && " in ", element("span.text", text),
  ]);
  const [list, more] = [element("ul"), element("button.link", "Show more")];
  more.onclick = () => {
    list.append(...places.slice(list.children.length, list.children.length + PLACES_AT_ONCE).map(entry));
    more.hidden = list.children.length === places.length;
  };
  more.onclick();
  const title = element("summary", `Not checked: ${counted(places.length, "pronoun")} ${reason}`);
  return element(isOrdinary ? "details.soft" : "details.notice", [title, list, more]);
}
