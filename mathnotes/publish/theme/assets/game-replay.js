// A recorded run, pull by pull. The reader guesses each pull before it is revealed.
import { action, armName, make, outcome, percent } from "./game-parts.js";
import { barPicture, curvePicture } from "./game-pictures.js";

export function startReplay(board, replay, onward) {
  const { steps } = replay;
  const rows = replay.means.map((_, arm) => makeRow(replay, arm));
  const total = make("p", { className: "total" });
  const status = make("p", { role: "status" });
  const next = action("next", "다음", advance);
  const actions = make("div", { className: "actions" }, next);
  let position = 0;
  let guessed = null; // the arm that the reader chose for this pull
  let hits = 0;

  function showTotal() {
    total.replaceChildren(make("b", {}, `맞힌 문제 ${hits}개`), make("span", {}, `문제 ${position + 1}/${steps.length}`));
  }

  function ask() {
    const step = steps[position];
    guessed = null;
    for (const [arm, row] of rows.entries()) {
      row.record.textContent = `${step.wins[arm]}/${step.pulls[arm]}`;
      row.picture.draw(step);
      row.button.classList.remove("won", "guessed");
      row.button.ariaDisabled = "false";
    }
    const question = `${pullsBefore(step) + 1}번째에는 어느 팔을 당길까? 골라 보자.`;
    status.textContent = `${whatChanged(steps[position - 1], step)} ${question}`;
    next.hidden = true;
    showTotal();
  }

  function guess(arm) {
    if (guessed !== null) return;
    const step = steps[position];
    const isRight = step.leaders.includes(arm);
    guessed = arm;
    if (isRight) hits += 1;
    for (const row of rows) {
      row.picture.reveal(step);
      row.button.ariaDisabled = "true";
    }
    rows[arm].button.classList.add("guessed");
    rows[step.arm].button.classList.add("won");
    const verdict = make("b", {}, isRight ? "맞았다." : "빗나갔다.");
    status.replaceChildren(verdict, ` ${step.reason} ${armName(step.arm)} 팔을 당겨 ${outcome(step.won)}했다.`);
    showTotal();
    if (position === steps.length - 1) {
      finish();
      return;
    }
    next.hidden = false;
    next.focus();
  }

  function advance() {
    rows[guessed].button.focus();
    position += 1;
    ask();
  }

  function finish() {
    const truths = replay.means.map((mean, arm) => `${armName(arm)} ${percent(mean)}`);
    const summary = `${steps.length}문제 가운데 ${hits}개를 맞혔다. 실제 성공률은 ${truths.join(", ")}였다.`;
    status.append(make("br", {}), summary);
    actions.replaceChildren(...onward, action("again", "처음부터 다시 보기", restart));
    actions.firstChild.focus();
  }

  function restart() {
    startReplay(board, replay, onward);
    board.querySelector("button").focus();
  }

  for (const [arm, row] of rows.entries()) row.button.addEventListener("click", () => guess(arm));
  ask();
  const hint = make("p", {}, make("small", {}, replay.hint));
  const list = make("div", { className: "rows" }, ...rows.map((row) => row.button));
  board.replaceChildren(hint, total, list, status, actions);
}

function makeRow(replay, arm) {
  const picture = replay.shapes ? curvePicture(replay, arm) : barPicture(replay, arm);
  const record = make("small", { className: "record" });
  const button = make("button", { type: "button" }, make("b", {}, armName(arm)), record, ...picture.parts);
  return { picture, record, button };
}

function pullsBefore(step) {
  return step.pulls.reduce((sum, pulls) => sum + pulls);
}

function whatChanged(previous, step) {
  if (!previous) return "팔을 새로 섞고, 한 판을 예로 골랐다. 이름 옆의 수는 성공/당긴 횟수다.";
  const skipped = pullsBefore(step) - pullsBefore(previous) - 1;
  if (skipped > 0) return `${skipped}번을 건너뛰었다.`;
  return `방금 ${armName(previous.arm)} 팔이 ${outcome(previous.won)}해서 그림이 바뀌었다.`;
}
