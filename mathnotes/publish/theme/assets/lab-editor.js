// A text box for Python, with line numbers. It is the browser's own, so it works with a phone's keyboard and Hangul.
import { make } from "./dom.js";

const INDENT = "    ";

export class Editor {
  element = make("div", { className: "editor" });
  #numbers = make("div", { className: "numbers-of-lines", ariaHidden: "true" });
  #box = make("textarea", { spellcheck: false, autocapitalize: "off", autocomplete: "off", wrap: "off" });
  #letsTabOut = false;

  constructor({ code, label, onChange, onRun }) {
    this.#box.setAttribute("autocorrect", "off");
    this.#box.ariaLabel = `${label}. Shift+Enter로 실행하고, Esc 다음에 Tab으로 나간다`;
    this.#box.value = code;
    this.element.append(this.#numbers, this.#box);
    this.#fit();
    this.#box.addEventListener("input", () => {
      this.#fit();
      onChange();
    });
    this.#box.addEventListener("keydown", (event) => this.#press(event, onRun));
    this.#box.addEventListener("beforeinput", (event) => {
      if (event.inputType !== "insertLineBreak") return; // A phone's keyboard may send no key for Enter.
      event.preventDefault();
      this.#breakLine();
    });
    // Whoever only passes through by Tab must not be caught here.
    this.#box.addEventListener("focus", () => (this.#letsTabOut = true));
    this.#box.addEventListener("pointerup", () => (this.#letsTabOut = false));
  }

  get code() {
    return this.#box.value;
  }

  focus() {
    this.#box.focus();
  }

  // As typing does, so that Ctrl+Z takes it back.
  replaceAll(code) {
    this.#box.select();
    this.#type(code);
  }

  markLine(line) {
    this.#numbers.children[line - 1]?.classList.add("faulty");
  }

  clearMarks() {
    this.#numbers.querySelector(".faulty")?.classList.remove("faulty");
  }

  #fit() {
    const count = this.code.split("\n").length;
    this.#box.rows = count;
    this.#numbers.replaceChildren(...Array.from({ length: count }, (_, index) => make("div", { textContent: index + 1 })));
  }

  #press(event, onRun) {
    if (event.isComposing) return;
    event.stopPropagation(); // The theme has shortcuts of its own.
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      onRun();
    } else if (event.key === "Tab" && !this.#letsTabOut) {
      event.preventDefault();
      this.#shiftLines(event.shiftKey);
    } else if (!["Tab", "Shift"].includes(event.key)) {
      this.#letsTabOut = event.key === "Escape";
    }
  }

  #lineStart() {
    return this.code.slice(0, this.#box.selectionStart).lastIndexOf("\n") + 1;
  }

  #breakLine() {
    const line = this.code.slice(this.#lineStart(), this.#box.selectionStart);
    const deeper = line.trimEnd().endsWith(":") ? INDENT : "";
    this.#type(`\n${line.match(/^ */)[0]}${deeper}`);
  }

  #shiftLines(isOutward) {
    const { selectionStart, selectionEnd } = this.#box;
    if (selectionStart === selectionEnd && !isOutward) {
      this.#type(INDENT);
      return;
    }
    const start = this.#lineStart();
    const lines = this.code.slice(start, selectionEnd);
    const shifted = isOutward ? lines.replace(/^ {1,4}/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    this.#box.setSelectionRange(start, selectionEnd);
    this.#type(shifted);
    if (selectionStart !== selectionEnd) this.#box.setSelectionRange(start, start + shifted.length);
  }

  #type(text) {
    this.#box.focus();
    document.execCommand("insertText", false, text); // the one way to edit that keeps the undo history
  }
}
