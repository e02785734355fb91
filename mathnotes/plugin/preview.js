// Only under `mkdocs serve`: shows how far each job is, and leads from a message to its place on the page.
{
  const { status, build } = document.currentScript.dataset;
  const pending = [...document.querySelectorAll(".pending")];

  const ask = async () => {
    const [builds, progress] = await fetch(status).then((reply) => reply.json(), () => [build, {}]);
    if (build && builds > build) return location.reload();
    for (const mark of pending) {
      const told = progress[mark.dataset.job] ?? "done";
      mark.title = `being computed: ${told}`;
      mark.textContent = mark.matches(".whole-block") ? mark.title : `\u2026 ${told.match(/\d+ s/)?.[0] ?? ""}`;
    }
    setTimeout(ask, 300);
  };
  if (build || pending.length) ask();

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
