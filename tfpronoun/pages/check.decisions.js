// A reviewer's decisions, and the files that follow from them.

const REJECTED = false; // Any other decision is the word that takes the pronoun's place.

/** The text in parts, with the edits made. Offsets count code points, as Python's do. */
function spliced(text, edits, mark = (letters) => letters) {
  const letters = Array.from(text);
  const unique = [...new Map(edits.map((edit) => [String(edit), edit])).values()];
  let done = 0;
  const parts = unique.sort((a, b) => a[0] - b[0] || a[1] - b[1]).flatMap(([start, end, put]) => {
    const kept = letters.slice(done, start).join("");
    done = end;
    return [kept, mark(put)];
  });
  return [...parts, letters.slice(done).join("")];
}

/** Whether two choices change one place in different ways. */
function clash(one, other) {
  const without = (edits, shared) => edits.filter((a) => !shared.some((b) => String(a) === String(b)));
  const theirs = without(other.edits, one.edits);
  return without(one.edits, other.edits).some((a) => theirs.some((b) => a[0] <= b[1] && b[0] <= a[1]));
}

class Decisions {
  #made = new Map(); // By the pronoun's offset in the file.
  #steps = [];
  isRemembered = true;

  constructor(review) {
    this.review = review;
    this.key = `tfpronoun decisions 1 ${review.key}`; // The number is the version of what is stored.
    this.pronouns = review.sentences.flatMap((sentence) => sentence.pronouns.map((p) => ({ ...p, sentence })));
    this.bySentence = new Map(review.sentences.map((sentence) => [sentence, []]));
    for (const pronoun of this.pronouns) this.bySentence.get(pronoun.sentence).push(pronoun);
    this.findings = this.pronouns.filter((pronoun) => pronoun.finding);
    this.load();
  }

  load() {
    try {
      this.#made = new Map(JSON.parse(localStorage.getItem(this.key)));
    } catch {
      this.isRemembered = false;
    }
  }

  /** Makes [pronoun, decision] pairs one step. `undefined` takes a decision back. */
  decide(pairs) {
    this.#steps.push(pairs.map(([pronoun]) => [pronoun, this.#made.get(pronoun.offset)]));
    this.#write(pairs);
  }

  /** Takes the last step back, and gives its first pronoun. */
  undo() {
    const pairs = this.#steps.pop() ?? [];
    this.#write(pairs);
    return pairs[0]?.[0];
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  #write(pairs) {
    for (const [{ offset }, decision] of pairs) {
      if (decision === undefined) this.#made.delete(offset);
      else this.#made.set(offset, decision);
    }
    try {
      localStorage.setItem(this.key, JSON.stringify([...this.#made]));
    } catch {
      this.isRemembered = false;
    }
  }

  choice = (pronoun) => pronoun.choices.find(({ word }) => word === this.#made.get(pronoun.offset));

  /** The choices that go into a sentence. Of two that clash, the later is left out whole. */
  applied(sentence, choose = this.choice) {
    const made = [];
    for (const choice of this.bySentence.get(sentence).map(choose)) {
      if (choice && !choice.obstacle && !made.some((earlier) => clash(earlier, choice))) made.push(choice);
    }
    return made;
  }

  /** One of "applied", "hand", "rejected", "left" and "passes". */
  state(pronoun) {
    const choice = this.choice(pronoun);
    if (choice) return this.applied(pronoun.sentence).includes(choice) ? "applied" : "hand";
    if (this.#made.get(pronoun.offset) === REJECTED || pronoun.accepted) return "rejected";
    return pronoun.finding ? "left" : "passes";
  }

  /** The corrected file's text, in parts. */
  corrected(mark) {
    const choices = this.review.sentences.flatMap((sentence) => this.applied(sentence));
    return spliced(this.review.text, choices.flatMap((choice) => choice.edits), mark);
  }

  /** The corrected file, in the encoding that it came in. */
  file() {
    const [text, { bytes }] = [this.corrected().join(""), this.review];
    return bytes ? Uint8Array.from(Array.from(text).flatMap((letter) => bytes[letter])) : text;
  }

  /** The entries for `--accepted`: those of earlier rounds, then what was rejected since. */
  rejections() {
    const entries = new Map(this.review.earlier);
    for (const { id, finding } of this.pronouns.filter((pronoun) => this.state(pronoun) === "rejected")) {
      const entry = finding?.entry ?? JSON.stringify({ id, format_version: data.formatVersion });
      if (!entries.has(id)) entries.set(id, `${entry}\n`);
    }
    return [...entries.values()];
  }
}
