// An arm's picture in a replay. `draw` shows what the policy knew before a pull, and `reveal` what decided it.
import { make } from "./game-parts.js";

const SVG = "http://www.w3.org/2000/svg";

export function barPicture(replay, arm) {
  const longest = Math.max(...replay.steps.flatMap((step) => step.scores));
  const meanBar = make("span", { className: "mean" });
  const bonusBar = make("span", { className: "bonus" });
  const figures = make("small", { className: "figures" });

  function draw(step) {
    const [mean, bonus] = step.bars[arm];
    meanBar.style.width = `${(100 * mean) / longest}%`;
    bonusBar.style.width = `${(100 * bonus) / longest}%`;
    figures.textContent = `${mean.toFixed(2)} + ${bonus.toFixed(2)}`;
  }

  function reveal(step) {
    figures.textContent = `합 ${scoreText(step, arm)}`;
  }

  return { parts: [make("span", { className: "bar" }, meanBar, bonusBar), figures], draw, reveal };
}

export function curvePicture(replay, arm) {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.append(path);
  const lot = make("span", { className: "lot" });
  const figures = make("small", { className: "figures" });

  function draw(step) {
    path.setAttribute("d", outline(replay.shapes[step.curves[arm]]));
    lot.hidden = true;
    figures.textContent = "제비 ?";
  }

  function reveal(step) {
    lot.style.left = `${100 * step.scores[arm]}%`;
    lot.hidden = false;
    figures.textContent = `제비 ${scoreText(step, arm)}`;
  }

  return { parts: [make("span", { className: "curve", ariaHidden: "true" }, svg, lot), figures], draw, reveal };
}

// Two decimals, or three where a loser would otherwise look level with the winner.
function scoreText(step, arm) {
  const top = step.scores[step.arm].toFixed(2);
  const level = step.scores.filter((score) => score.toFixed(2) === top);
  const decimals = level.length > step.leaders.length ? 3 : 2;
  return step.scores[arm].toFixed(decimals);
}

function outline(heights) {
  const peak = Math.max(...heights);
  const points = heights.map((height, index) => `L${index / (heights.length - 1)},${1 - height / peak}`);
  return `M0,1${points.join("")}L1,1`;
}
