// The reader pulls the arms. The rivals' regrets were computed during the build; no policy is written here.
export function startGames() {
  document.querySelectorAll(".game:not(.live)").forEach(startGame);
}

function startGame(box) {
  const { means, pulls, rivals } = JSON.parse(box.dataset.game);
  const make = (tag, properties = {}, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const board = make("div");
  box.append(board);
  box.classList.add("live");

  const compare = (regret) => {
    const top = Math.max(regret, ...Object.values(rivals).flat());
    const tick = (tag, value) => make(tag, { style: `left: ${(100 * value) / top}%` });
    return Object.entries(rivals).flatMap(([name, regrets]) => {
      const beaten = regrets.filter((other) => other > regret + 1e-9).length;
      const mean = regrets.reduce((sum, other) => sum + other) / regrets.length;
      return [
        make("small", {}, `${name}: 평균 ${mean.toFixed(1)}. ${regrets.length}판 가운데 ${beaten}판이 나보다 후회가 컸다.`),
        make("div", { className: "strip", ariaHidden: "true" }, ...regrets.map((other) => tick("i", other)), tick("b", regret)),
      ];
    });
  };

  const start = () => {
    const order = means.map((mean) => [Math.random(), mean]).sort(([a], [b]) => a - b);
    const arms = order.map(([, mean], i) => ({ mean, name: String.fromCharCode(65 + i), n: 0, wins: 0 }));
    const status = make("p", { role: "status" }, `팔을 눌러 당긴다. ${pulls}번 안에 되도록 많이 성공해 보자.`);
    const best = Math.max(...means);
    let left = pulls;

    const finish = () => {
      const regret = arms.reduce((sum, arm) => sum + arm.n * (best - arm.mean), 0);
      for (const arm of arms) {
        arm.button.ariaDisabled = "true";
        arm.button.classList.toggle("won", arm.mean === best);
        arm.button.append(make("small", { className: "truth" }, `실제 ${Math.round(100 * arm.mean)}%`));
      }
      status.textContent = `끝났다. 가장 좋은 팔은 ${arms.find((arm) => arm.mean === best).name}였고, 나의 후회는 ${regret.toFixed(1)}.`;
      const again = make("button", { className: "again", onclick: () => start().focus() }, "팔을 섞고 다시 하기");
      const key = make("p", {}, make("small", {}, "가는 줄 하나가 한 판의 후회이고 굵은 줄이 나다. 왼쪽일수록 잘한 것이다."));
      board.append(...compare(regret), key, again);
    };

    for (const arm of arms) {
      const [record, rate] = [make("small", {}, "0/0"), make("small", {}, "–")];
      arm.button = make("button", { type: "button" }, make("b", {}, arm.name), record, rate);
      arm.button.addEventListener("click", () => {
        if (!left) return;
        const won = Math.random() < arm.mean;
        [arm.n, arm.wins, left] = [arm.n + 1, arm.wins + won, left - 1];
        record.textContent = `${arm.wins}/${arm.n}`;
        rate.textContent = `${Math.round((100 * arm.wins) / arm.n)}%`;
        for (const each of arms) each.button.classList.toggle("won", won && each === arm);
        status.textContent = `${arm.name}: ${won ? "성공" : "실패"}. ${left}번 남았다.`;
        if (!left) finish();
      });
    }
    // The status stands below, so that its length never moves the arms from under a finger.
    board.replaceChildren(make("div", { className: "arms" }, ...arms.map((arm) => arm.button)), status);
    return arms[0].button;
  };
  start();
}
