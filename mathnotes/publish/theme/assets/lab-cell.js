// One cell on the page: its code, its buttons, and what it put out.
import { make } from "./dom.js";
import { Editor } from "./lab-editor.js";

const button = (textContent, onclick, className = "") => make("button", { type: "button", textContent, onclick, className });

// A private window may refuse to store anything. The lab then works, and forgets.
function stored(key, code) {
  try {
    if (code === undefined) return localStorage.getItem(key);
    if (code === null) localStorage.removeItem(key);
    else localStorage.setItem(key, code);
  } catch {}
  return null;
}

export class Cell {
  checks = []; // of an exercise or its solution
  #editor = null;
  #live = make("div", { className: "live", role: "status" });
  #status = make("span", { className: "status", role: "status" });

  // `onRun` is called with this cell.
  constructor(element, plan, onRun) {
    Object.assign(this, { element, ...plan });
    this.index = Number(element.dataset.cell);
    this.listing = element.querySelector(".highlight");
    this.built = element.querySelector(".built");
    this.original = this.listing?.querySelector("code").textContent.replace(/\n$/, "") ?? "";
    this.onRun = () => onRun(this);
  }

  get code() {
    return this.#editor?.code ?? this.original;
  }

  get isEdited() {
    return this.code !== this.original;
  }

  get hasOutput() {
    return this.#live.hasChildNodes();
  }

  // `key` names the reader's own version of the code.
  addControls(key) {
    this.key = key;
    const bar = make("div", { className: "controls" });
    this.built.before(bar, this.#live);
    if (this.needs) {
      bar.append(make("span", { className: "status", textContent: `브라우저에서는 돌릴 수 없다(필요한 것: ${this.needs}). 노트북을 내려받아 돌린다.` }));
      return;
    }
    this.runLabel = this.role === "exercise" && this.checks.length ? "실행 · 채점" : "실행";
    this.runButton = button(this.runLabel, this.onRun, "run");
    this.editButton = button("고치기", () => this.#edit().focus());
    this.codeButton = button("원래 코드", () => this.#editor.replaceAll(this.original));
    this.outputButton = button("원래 결과", () => {
      this.showBuilt();
      this.runButton.focus();
    });
    this.codeButton.hidden = this.outputButton.hidden = true;
    bar.append(this.runButton, this.editButton, this.codeButton, this.outputButton, this.#status);

    const own = stored(this.key);
    if (own !== null || this.role === "exercise") this.#edit(own ?? this.original);
  }

  // While one cell runs, its button stops it, and the others wait.
  setBusy(running) {
    if (!this.runButton) return;
    this.runButton.textContent = running === this ? "멈춤" : this.runLabel;
    this.runButton.disabled = Boolean(running) && running !== this;
  }

  say(words) {
    this.#status.textContent = words;
  }

  clear() {
    this.#live.replaceChildren();
    this.#editor?.clearMarks();
    this.built.hidden = true;
    this.outputButton.hidden = !this.built.hasChildNodes();
  }

  showBuilt() {
    this.#live.replaceChildren();
    this.built.hidden = false;
    this.outputButton.hidden = true;
  }

  // `kind` is "svg", or else the look of some text: "text", "raised", "right" or "wrong".
  show(kind, content) {
    if (kind === "svg") {
      const src = `data:image/svg+xml,${encodeURIComponent(content)}`;
      this.#live.append(make("img", { className: "drawing paper", src, alt: "방금 그린 그림" }));
      return;
    }
    if (this.#live.lastChild?.dataset.kind !== kind) {
      this.#live.append(make("pre", { className: `output ${kind}` }));
      this.#live.lastChild.dataset.kind = kind;
    }
    this.#live.lastChild.append(content);
  }

  markLine(line) {
    this.#editor?.markLine(line);
  }

  #edit(code = this.original) {
    const onChange = () => {
      stored(this.key, this.isEdited ? this.code : null);
      this.codeButton.hidden = !this.isEdited;
    };
    this.#editor = new Editor({ code, label: this.role === "exercise" ? "답" : "코드", onChange, onRun: this.onRun });
    this.listing.replaceWith(this.#editor.element);
    const fold = this.#editor.element.parentElement;
    if (fold.matches("details")) fold.open = true;
    this.editButton.hidden = true;
    this.codeButton.hidden = !this.isEdited;
    return this.#editor;
  }
}
