// Runs a lab's cells in the browser. Nothing of Python is fetched before the first click.
import { Cell } from "./lab-cell.js";
import { Python, Stopped } from "./lab-python.js";

const RIGHT = "맞다."; // as mathnotes.exercises prints it
const NOT_RUN_BEFORE_OTHERS = ["solution", "check", "skipped"];
let current = null;

export function startLab() {
  current?.python.stop(); // Under `navigation.instant`, that of the last page is still there.
  current = new Lab(JSON.parse(document.querySelector("[data-lab]").dataset.lab));
}

class Lab {
  #cells = [];
  #running = null;
  #endless = new Set(); // the code that had to be stopped

  constructor(settings) {
    this.python = new Python(settings);
    const seen = new Map();
    for (const element of document.querySelectorAll("article .cell")) {
      const plan = settings.cells[element.dataset.cell];
      const cell = new Cell(element, plan, "", (clicked) => this.#click(clicked));
      // An answer is kept under the cell's own code, so it stays with its exercise when the author adds another.
      seen.set(cell.original, (seen.get(cell.original) ?? 0) + 1);
      cell.key = JSON.stringify([location.pathname.replace(/index\.html$/, ""), cell.original, seen.get(cell.original)]);
      this.#cells.push(cell);
    }

    let exercise = null;
    const checksOfExercises = new Set();
    for (const cell of this.#cells) {
      if (cell.role === "exercise") exercise = cell;
      if (cell.role === "check" && exercise) {
        exercise.checks.push(cell);
        checksOfExercises.add(cell);
      }
    }
    for (const cell of this.#cells) {
      if (cell.listing && cell.role !== "skipped" && !checksOfExercises.has(cell)) cell.addControls();
    }
  }

  async #click(cell) {
    if (this.#running) {
      if (this.#running === cell) this.python.stop();
      return;
    }
    this.#setBusy(cell);
    try {
      await this.#runWithAllItNeeds(cell);
    } catch (error) {
      if (error instanceof Stopped) cell.say("멈췄다.");
      else cell.say(`파이썬을 불러오지 못했거나 파이썬이 꺼졌다. 다시 눌러 보자. (${error.message})`);
    }
    this.#setBusy(null);
  }

  #setBusy(running) {
    this.#running = running;
    for (const cell of this.#cells) cell.setBusy(running);
  }

  async #runWithAllItNeeds(cell) {
    if (!this.python.isStarted) {
      cell.say("파이썬을 불러오는 중…");
      await this.python.start();
    }
    cell.say("앞의 셀을 돌리는 중…");
    const remark = await this.#runEarlier(cell);
    cell.say("돌리는 중…");
    const succeeded = await this.#runAndShow(cell);
    if (succeeded) await this.#check(cell);
    cell.say(remark);
  }

  // Runs those that have not run, or have changed since. Returns what the reader should know of them.
  async #runEarlier(target) {
    let remark = "";
    for (const cell of this.#cells.slice(0, this.#cells.indexOf(target))) {
      const code = cell.needs ? cell.imports : cell.code;
      if (NOT_RUN_BEFORE_OTHERS.includes(cell.role) || this.python.ran.get(cell.index) === code) continue;
      if (this.#endless.has(code)) {
        remark = "앞에서 멈춘 셀은 건너뛰었다.";
        continue;
      }
      const failure = await this.#run(cell, code, (kind) => kind === "loading" && target.say("패키지를 불러오는 중…"));
      if (failure && cell.role !== "exercise" && !cell.needs) {
        cell.clear();
        this.#showFailure(cell, failure);
        remark = "앞의 셀에서 오류가 났다.";
      }
    }
    return remark;
  }

  async #runAndShow(cell) {
    cell.clear();
    const show = (kind, content) => (kind === "loading" ? cell.say("패키지를 불러오는 중…") : cell.show(kind, content));
    const failure = await this.#run(cell, cell.code, show);
    if (failure) this.#showFailure(cell, failure);
    return !failure;
  }

  async #check(exercise) {
    for (const check of exercise.checks) {
      if (check.needs) {
        exercise.show("text", `채점은 브라우저에서 할 수 없다(필요한 것: ${check.needs}).`);
        continue;
      }
      let verdict = "";
      const failure = await this.python.run(check.index, check.code, (kind, content) => {
        if (kind === "text") verdict += content;
      });
      verdict = failure?.message ?? verdict.trim();
      if (verdict.endsWith(RIGHT)) {
        const printed = verdict.slice(0, -RIGHT.length).trimEnd();
        exercise.show("right", RIGHT);
        if (printed) exercise.show("text", printed);
      } else {
        exercise.show("wrong", verdict);
        exercise.markLine(Number(verdict.match(/답의 (\d+)번째 줄/)?.[1]));
      }
    }
  }

  async #run(cell, code, show) {
    this.#endless.add(code); // until it has ended
    const failure = await this.python.run(cell.index, code, show);
    this.#endless.delete(code);

    if (cell.role !== "solution" && this.python.ran.get(cell.index) !== code) {
      for (const later of this.#cells.slice(this.#cells.indexOf(cell))) this.python.ran.delete(later.index);
    }
    if (!failure?.lacksPackage) this.python.ran.set(cell.index, code);
    return failure;
  }

  #showFailure(cell, { cell: index, line, message, isOfTheBrowser, lacksPackage }) {
    if (isOfTheBrowser && (lacksPackage || !cell.isEdited)) {
      const cause = lacksPackage ? "필요한 패키지를 받지 못했다" : "브라우저에서는 돌릴 수 없다";
      cell.showBuilt();
      cell.show("text", `${cause}. (${message.split("\n")[0]})`);
      return;
    }
    const faulty = this.#cells.find((each) => each.index === index) ?? cell;
    const whose = faulty === cell ? "" : "앞의 셀 ";
    const text = faulty.code.split("\n")[line - 1] ?? "";
    faulty.markLine(line);
    cell.show("raised", `${whose}${line}번째 줄에서 오류가 났다.\n    ${text.trim()}\n${message}`);
  }
}
