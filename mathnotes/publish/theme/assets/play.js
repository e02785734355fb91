// The game: the reader pulls the arms, and then guesses the pulls of recorded runs.
// Every run was computed during the build; no policy is written in these scripts.
import { action, make } from "./game-parts.js";
import { startPulling } from "./game-pulling.js";
import { startReplay } from "./game-replay.js";

export function startGames() {
  document.querySelectorAll(".game:not(.live)").forEach(startGame);
}

function startGame(box) {
  const game = JSON.parse(box.dataset.game);
  const stages = [{ title: "직접 당기기", start: (board, onward) => startPulling(board, game, onward) }];
  for (const replay of game.replays ?? []) {
    stages.push({ title: `${replay.name} 맞히기`, start: (board, onward) => startReplay(board, replay, onward) });
  }

  // Each stage keeps its board, so a look at another one loses nothing.
  const boards = stages.map(() => make("div", { className: "board" }));
  const tabs = stages.map((stage, index) => action("", stage.title, () => show(index)));

  function show(wanted) {
    for (const index of stages.keys()) {
      boards[index].hidden = index !== wanted;
      tabs[index].setAttribute("aria-pressed", index === wanted);
    }
  }

  // The buttons that a finished stage offers: none after the last.
  function onwardTo(index) {
    if (index === stages.length) return [];
    const go = () => {
      show(index);
      boards[index].querySelector("button").focus();
    };
    return [action("onward", `이어서 ${stages[index].title}`, go)];
  }

  for (const [index, stage] of stages.entries()) {
    stage.start(boards[index], onwardTo(index + 1));
  }
  if (stages.length > 1) box.append(make("div", { className: "stages" }, ...tabs));
  box.append(...boards);
  box.classList.add("live");
  show(0);
}
