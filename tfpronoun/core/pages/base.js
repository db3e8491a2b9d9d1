// What every page's script starts with.

const $ = (selector) => document.querySelector(selector);
const data = JSON.parse($("#data").textContent);

/** Makes an element from "tag.class.class". A string among the children is always text. */
function element(name, children = [], properties = {}) {
  const [tag, ...classes] = name.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  if (classes.length) made.classList.add(...classes);
  made.append(...[children].flat().filter(Boolean));
  return made;
}

/** Gives the stylesheet a number from 0 to 1 to draw. */
function withShare(target, share) {
  target.style.setProperty("--share", share);
  return target;
}

const number = (value) => value.toLocaleString("en");
const percent = (share) => (share === null ? "n/a" : `${Math.round(100 * share)}%`);
