// The reader pulls the arms, and ends beside the rivals.
import { action, armName, make, outcome, percent } from "./game-parts.js";

export function startPulling(board, game, onward) {
  const arms = shuffled(game.means).map(makeArm);
  const total = make("p", { className: "total" });
  const status = make("p", { role: "status" }, `팔을 눌러 당긴다. ${game.pulls}번 안에 되도록 많이 성공해 보자.`);
  let pulls = 0;
  let wins = 0;

  function showTotal() {
    total.replaceChildren(make("b", {}, `성공 ${wins}번`), make("span", {}, `남은 기회 ${game.pulls - pulls}번`));
  }

  function pull(arm) {
    if (pulls === game.pulls) return;
    const won = Math.random() < arm.mean;
    pulls += 1;
    arm.pulls += 1;
    if (won) {
      wins += 1;
      arm.wins += 1;
    }
    arm.record.textContent = `${arm.wins}/${arm.pulls}`;
    arm.rate.textContent = percent(arm.wins / arm.pulls);
    for (const each of arms) each.button.classList.toggle("won", won && each === arm);
    showTotal();
    status.textContent = `${armName(arm.index)}: ${outcome(won)}. 지금까지 ${pulls}번 가운데 ${wins}번 성공했다.`;
    if (pulls === game.pulls) finish();
  }

  function finish() {
    const best = Math.max(...game.means);
    let regret = 0;
    for (const arm of arms) {
      regret += arm.pulls * (best - arm.mean);
      arm.button.ariaDisabled = "true";
      arm.button.classList.toggle("won", arm.mean === best);
      arm.button.append(make("small", { className: "truth" }, `실제 ${percent(arm.mean)}`));
    }
    const bestName = armName(arms.findIndex((arm) => arm.mean === best));
    const most = game.pulls * best;
    status.textContent = [
      `${pulls}번 가운데 ${wins}번 성공했다.`,
      `운을 빼고 평균으로 따지면 내가 당긴 대로는 ${(most - regret).toFixed(1)}번,`,
      `가장 좋은 팔 ${bestName}만 당기면 ${most.toFixed(1)}번 성공한다.`,
      `이 차이를 후회라고 한다. 나의 후회는 ${regret.toFixed(1)}.`,
    ].join(" ");
    const again = action("again", "팔을 섞고 다시 하기", restart);
    board.append(...comparison(regret, game.rivals), make("div", { className: "actions" }, ...onward, again));
  }

  function restart() {
    startPulling(board, game, onward);
    board.querySelector("button").focus();
  }

  for (const arm of arms) arm.button.addEventListener("click", () => pull(arm));
  showTotal();
  // The status stands below, so that its length never moves the arms from under a finger.
  board.replaceChildren(total, make("div", { className: "arms" }, ...arms.map((arm) => arm.button)), status);
}

function shuffled(means) {
  const lots = means.map((mean) => ({ mean, lot: Math.random() }));
  lots.sort((a, b) => a.lot - b.lot);
  return lots.map(({ mean }) => mean);
}

function makeArm(mean, index) {
  const record = make("small", {}, "0/0");
  const rate = make("small", {}, "–");
  const button = make("button", { type: "button" }, make("b", {}, armName(index)), record, rate);
  return { index, mean, pulls: 0, wins: 0, record, rate, button };
}

// For each rival, a strip with a line for each of its runs and one for the reader.
function comparison(regret, rivals) {
  const widest = Math.max(1, regret, ...Object.values(rivals).flat());
  const tick = (tag, value) => make(tag, { style: `left: ${(100 * value) / widest}%` });
  const parts = [];
  for (const [name, regrets] of Object.entries(rivals)) {
    const beaten = regrets.filter((other) => other > regret + 1e-9).length;
    const mean = regrets.reduce((sum, other) => sum + other) / regrets.length;
    const ticks = regrets.map((other) => tick("i", other));
    parts.push(make("small", {}, `${name}: 평균 ${mean.toFixed(1)}. ${regrets.length}판 가운데 ${beaten}판이 나보다 후회가 컸다.`));
    parts.push(make("div", { className: "strip", ariaHidden: "true" }, ...ticks, tick("b", regret)));
  }
  if (parts.length) {
    parts.push(make("p", {}, make("small", {}, "가는 줄은 각 판의 후회, 굵은 줄은 내 후회다. 왼쪽일수록 잘한 것이다.")));
  }
  return parts;
}
