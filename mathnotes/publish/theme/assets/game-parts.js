// What the stages of the game share.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function action(className, text, onclick) {
  return make("button", { type: "button", className, onclick }, text);
}

export function armName(index) {
  return String.fromCharCode("A".charCodeAt(0) + index);
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function outcome(won) {
  return won ? "성공" : "실패";
}
