// A reviewer's decisions, and the files that follow from them.

const REJECTED = false; // Any other decision is the word that takes the pronoun's place.
const STORED = "tfpronoun decisions 2 "; // The number is the version of what is stored.

/** The parts of letters or bytes with the edits made. Two choices may share an edit. */
function patched(whole, edits, kept, put) {
  const unique = [...new Map(edits.map((edit) => [String(edit), edit])).values()];
  let done = 0;
  const parts = unique.sort((a, b) => a[0] - b[0] || a[1] - b[1]).flatMap(([start, end, letters]) => {
    const before = whole.slice(done, start);
    done = end;
    return [kept(before), put(letters)];
  });
  return [...parts, kept(whole.slice(done))];
}

/** The text in parts, with the edits made. Offsets count code points, as Python's do. */
const spliced = (text, edits, mark = (letters) => letters) => patched(Array.from(text), edits, (letters) => letters.join(""), mark);

/** The key of the decisions on this source, or on the version of it that is most like it. */
function storageKey({ name, sample }) {
  const likeness = (key) => {
    const stored = JSON.parse(localStorage.getItem(key)).sample;
    return stored.filter((hash) => sample.includes(hash)).length / Math.min(stored.length, sample.length);
  };
  const known = Object.keys(localStorage).filter((key) => key.startsWith(`${STORED}${name} `) && likeness(key) > 0.5);
  return known.sort((a, b) => likeness(b) - likeness(a))[0] ?? `${STORED}${name} ${sample.join("")}`;
}

/** Whether two choices change one place in different ways. */
function clash(one, other) {
  const without = (edits, shared) => edits.filter((a) => !shared.some((b) => String(a) === String(b)));
  const theirs = without(other.edits, one.edits);
  return without(one.edits, other.edits).some((a) => theirs.some((b) => a[0] <= b[1] && b[0] <= a[1]));
}

class Decisions {
  #made = new Map(); // By the pronoun's key, which outlasts edits to the rest of the text.
  #steps = [];
  isRemembered = true;

  constructor(review) {
    this.review = review;
    this.pronouns = review.sentences.flatMap((sentence) => sentence.pronouns.map((one) => ({ ...one, sentence })));
    this.bySentence = new Map(review.sentences.map((sentence) => [sentence, []]));
    for (const pronoun of this.pronouns) this.bySentence.get(pronoun.sentence).push(pronoun);
    this.findings = this.pronouns.filter((pronoun) => pronoun.finding);
    if (review.source) this.load();
  }

  load() {
    try {
      this.key ??= storageKey(this.review.source);
      this.#made = new Map(JSON.parse(localStorage.getItem(this.key))?.made);
      this.#migrate();
    } catch {
      this.isRemembered = false;
    }
  }

  /** Version 1 stored decisions by their offsets in one exact text. */
  #migrate() {
    const key = `tfpronoun decisions 1 ${this.review.firstVersionKey}`;
    const old = new Map(JSON.parse(localStorage.getItem(key)));
    if (!old.size) return;
    this.#write(this.pronouns.filter(({ offset }) => old.has(offset)).map((one) => [one, old.get(one.offset)]));
    if (this.isRemembered) localStorage.removeItem(key);
  }

  /** Makes [pronoun, decision] pairs one step. `undefined` takes a decision back. */
  decide(pairs) {
    if (pairs.every(([{ key }, decision]) => this.#made.get(key) === decision)) return;
    this.#steps.push(pairs.map(([pronoun]) => [pronoun, this.#made.get(pronoun.key)]));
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
    for (const [{ key }, decision] of pairs) {
      if (decision === undefined) this.#made.delete(key);
      else this.#made.set(key, decision);
    }
    try {
      localStorage.setItem(this.key, JSON.stringify({ sample: this.review.source.sample, made: [...this.#made] }));
    } catch {
      this.isRemembered = false;
    }
  }

  choice = (pronoun) => pronoun.choices.find(({ word }) => word === this.#made.get(pronoun.key));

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
    if (this.#made.get(pronoun.key) === REJECTED || pronoun.accepted) return "rejected";
    return pronoun.finding ? "left" : "passes";
  }

  get #edits() {
    return this.review.sentences.flatMap((sentence) => this.applied(sentence)).flatMap((choice) => choice.edits);
  }

  /** The corrected file's text, in parts. The page must hold the text. */
  corrected(mark) {
    return spliced(this.review.text, this.#edits, mark);
  }

  /** The corrected file in parts, in the encoding that it came in. Without the text it takes the file's bytes. */
  file(original) {
    const { bytes, patch } = this.review;
    if (patch) {
      const edits = this.#edits.map(([start, end, letters]) => [patch.offsets[start], patch.offsets[end], letters]);
      return patched(original, edits, (kept) => kept, (letters) => Uint8Array.from(patch.bytes[letters]));
    }
    const text = this.corrected().join("");
    return [bytes ? Uint8Array.from(Array.from(text).flatMap((letter) => bytes[letter])) : text];
  }

  /** The lines for `--accepted`: the form's file of earlier rounds, then the rejections that it lacks. */
  rejections() {
    const { earlier = [] } = this.review;
    const isNew = (pronoun) => pronoun.entry && this.state(pronoun) === "rejected" && !(pronoun.accepted && earlier.length);
    return [...earlier, ...this.pronouns.filter(isNew).map(({ entry }) => entry)].map((line) => `${line}\n`);
  }
}
