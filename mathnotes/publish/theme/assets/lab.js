// Runs a lab's cells in the browser. Nothing of Python is fetched before the first click.
import { Cell } from "./lab-cell.js";
import { Python, Stopped } from "./lab-python.js";

const RIGHT = "맞다."; // the last line that mathnotes.exercises prints for a right answer
const NOT_RUN_BEFORE_OTHERS = ["solution", "check", "skipped"];
const PATIENCE = 5000; // milliseconds, after which a run may be an endless loop
let current = null;

export function startLab() {
  current?.python.stop(); // Under `navigation.instant`, that of the last page is still there.
  current = new Lab(JSON.parse(document.querySelector("[data-lab]").dataset.lab));
}

class Lab {
  #cells = [];
  #running = null;
  #endless = new Set(); // the code that had to be stopped

  // The cells that this Python has run, from the top: { index, code, failed }.
  // A cell always starts from the variables that the last of them left, so nothing lingers from an earlier try.
  #steps = [];

  constructor(settings) {
    this.python = new Python(settings);
    for (const element of document.querySelectorAll("article .cell")) {
      const plan = settings.cells[element.dataset.cell];
      this.#cells.push(new Cell(element, plan, (clicked) => this.#click(clicked)));
    }

    const checksOfExercises = this.#tieChecksToExercises();
    const counts = new Map();
    for (const cell of this.#cells) {
      if (!cell.listing || cell.role === "skipped" || checksOfExercises.includes(cell)) continue;
      // An answer is kept under the cell's own code, so it stays with its exercise when the author adds another.
      counts.set(cell.original, (counts.get(cell.original) ?? 0) + 1);
      const page = location.pathname.replace(/index\.html$/, "");
      cell.addControls(JSON.stringify([page, cell.original, counts.get(cell.original)]));
    }
  }

  #tieChecksToExercises() {
    let exercise = null;
    for (const cell of this.#cells) {
      if (cell.role === "exercise") exercise = cell;
      if (cell.role === "solution" && exercise) cell.checks = exercise.checks;
      if (cell.role === "check" && exercise) exercise.checks.push(cell);
    }
    return this.#cells.flatMap((cell) => cell.checks);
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
      this.#steps = [];
      await this.python.start();
    }
    const earlier = this.#cells.slice(0, this.#cells.indexOf(cell));
    await this.#catchUp(earlier.filter((each) => !NOT_RUN_BEFORE_OTHERS.includes(each.role)));
    const isIncomplete = this.#steps.some((step) => step.failed) || earlier.some((each) => each.needs);

    cell.clear();
    const failure = await this.#run(cell, cell.code, (kind, content) => cell.show(kind, content));
    if (failure) this.#showFailure(cell, failure);
    const succeeded = !failure && (await this.#check(cell));
    if (succeeded) cell.say(cell.hasOutput ? "" : "다 돌렸다.");
    else cell.say(isIncomplete ? "위에 돌지 않은 셀이 있다. 그 탓일 수도 있다." : "");
  }

  // Runs the cells from the first that has not run, or has changed since.
  async #catchUp(cells) {
    for (const [place, cell] of cells.entries()) {
      const code = cell.needs ? cell.imports : cell.code;
      if (this.#steps[place]?.index === cell.index && this.#steps[place].code === code) continue;
      this.#steps.length = place;
      const isEndless = this.#endless.has(code);
      const failure = await this.#run(cell, isEndless ? "" : code, () => {});
      const isOfTheLab = failure && cell.role !== "exercise" && !cell.needs;
      Object.assign(this.#steps[place], { code, failed: isEndless || isOfTheLab });
      if (isOfTheLab) {
        cell.clear();
        this.#showFailure(cell, failure);
      }
    }
    this.#steps.length = cells.length;
  }

  // Resolves to whether every check of the cell passed.
  async #check(cell) {
    let passed = true;
    for (const check of cell.checks) {
      if (check.needs) {
        cell.show("text", `채점은 브라우저에서 할 수 없다(필요한 것: ${check.needs}).`);
        continue;
      }
      let printed = "";
      const failure = await this.#run(check, check.code, (kind, content) => {
        if (kind === "text") printed += content;
      });
      const lines = printed.trimEnd().split("\n");
      if (!failure && lines.pop() === RIGHT) {
        cell.show("right", RIGHT);
        if (lines.length) cell.show("text", lines.join("\n"));
      } else {
        passed = false;
        cell.show("wrong", failure?.message ?? printed.trim());
        cell.markLine(Number(printed.match(/답의 (\d+)번째 줄/)?.[1]));
      }
    }
    return passed;
  }

  // Runs some code as the next step. Resolves to its failure, or to null.
  async #run(cell, code, show) {
    let timer;
    const hear = (kind, content) => {
      if (kind === "loading") {
        this.#running.say("패키지를 불러오는 중…");
      } else if (kind === "started") {
        this.#endless.add(code); // until it has ended
        this.#running.say("돌리는 중…");
        timer = setTimeout(() => this.#running.say("오래 걸린다. 끝나지 않는 반복이라면 멈춤을 누르자."), PATIENCE);
      } else {
        show(kind, content);
      }
    };
    try {
      const failure = await this.python.run({ index: cell.index, code, after: this.#steps.at(-1)?.index ?? -1 }, hear);
      this.#endless.delete(code);
      this.#steps.push({ index: cell.index, code, failed: Boolean(failure) && cell.role !== "exercise" });
      return failure;
    } finally {
      clearTimeout(timer);
    }
  }

  #showFailure(cell, { cell: index, line, message, isOfTheBrowser, lacksPackage }) {
    if (isOfTheBrowser && (lacksPackage || !cell.isEdited)) {
      const cause = lacksPackage ? "필요한 패키지를 받지 못했다. 연결을 확인하고 다시 눌러 보자" : "브라우저에서는 돌릴 수 없다";
      cell.showBuilt();
      cell.show("raised", `${cause}. (${message.split("\n")[0]})`);
      return;
    }
    const faulty = this.#cells.find((each) => each.index === index) ?? cell;
    const whose = faulty === cell ? "" : "앞의 셀 ";
    const text = faulty.code.split("\n")[line - 1] ?? "";
    faulty.markLine(line);
    cell.show("raised", `${whose}${line}번째 줄에서 오류가 났다.\n    ${text.trim()}\n${message}`);
  }
}
