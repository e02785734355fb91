// Starts the controls of a page. Every number on a page comes from the build.
import { startHeader } from "./header.js";
import { startMarks } from "./panels.js";
import { startPreviews } from "./previews.js";
import { startSliders } from "./sliders.js";
import { shrinkForPaper, startScrolling, startZoom } from "./wide.js";

const game = new URL("play.js", import.meta.url);
const player = new URL("player.js", import.meta.url);
const lab = new URL("lab.js", import.meta.url);

function startPage() {
  const article = document.querySelector("article");
  if (!article) return;
  startSliders();
  startMarks(article);
  startPreviews(article);
  startZoom();
  startScrolling();

  // These are fetched only by the pages that need them.
  if (article.querySelector(".player")) import(player).then(({ startPlayers }) => startPlayers());
  if (article.querySelector("[data-lab]")) import(lab).then(({ startLab }) => startLab());
  if (article.querySelector(".game")) import(game).then(({ startGames }) => startGames());
}

startHeader();
shrinkForPaper();

// Under `navigation.instant` the theme swaps the page's content, and says so each time.
if (window.document$) document$.subscribe(startPage);
else startPage();
