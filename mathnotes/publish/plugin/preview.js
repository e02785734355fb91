// Only under `mkdocs serve`: reloads the page when it changes, shows how far each job is, and leads from a
// message to its place on the page.
{
  const { status, version } = document.currentScript.dataset;

  const showProgress = (progress) => {
    for (const mark of document.querySelectorAll(".pending")) {
      const told = progress[mark.dataset.job] ?? "done";
      mark.title = `being computed: ${told}`;
      mark.textContent = mark.matches(".whole-block") ? mark.title : `\u2026 ${told.match(/\d+ s/)?.[0] ?? ""}`;
    }
  };

  // The server holds each question for a moment. A hidden tab asks none, since a browser has few connections.
  const ask = async () => {
    if (document.hidden) return document.addEventListener("visibilitychange", ask, { once: true });
    const answer = await fetch(status).then((reply) => reply.json(), () => null);
    if (!answer) return setTimeout(ask, 2000);
    if (answer.version !== version) return location.reload();
    showProgress(answer.progress);
    ask();
  };
  ask();

  for (const message of document.querySelectorAll(".problems pre")) {
    const mark = document.querySelector(`.mistake[data-problem="${message.dataset.problem}"]`);
    if (!mark) continue;
    message.tabIndex = 0;
    message.onclick = message.onkeydown = ({ key }) => {
      if (key && key !== "Enter") return;
      for (let fold = mark; (fold = fold.parentElement.closest("details")); ) fold.open = true;
      mark.scrollIntoView({ block: "center" });
    };
  }
}
