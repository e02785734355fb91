// A panel stands under what opened it, so it never covers its own sentence.
import { all } from "./dom.js";

export const GAP = 8; // pixels

export function placeUnder(panel, opener, article) {
  panel.classList.add("placed");
  panel.style.left = "0"; // Where it stood before may lie outside a page that has become narrower.
  const box = [...opener.getClientRects()].at(-1);
  const column = article.getBoundingClientRect();
  const room = column.width - panel.offsetWidth;
  const centred = box.left - column.left - panel.offsetWidth / 2;
  const inset = room < 0 ? room / 2 : Math.max(0, Math.min(centred, room));
  panel.style.left = `${scrollX + column.left + inset}px`;
  panel.style.top = `${scrollY + box.bottom + GAP}px`;
}

export function startMarks(article) {
  const marks = all(".claim").filter((mark) => mark.popoverTargetElement);
  for (const mark of marks) {
    const panel = mark.popoverTargetElement;
    panel.addEventListener("beforetoggle", async ({ newState }) => {
      if (newState !== "open") return;
      await new Promise(requestAnimationFrame); // It has a size by then, and has not been painted.
      placeUnder(panel, mark, article);
      const hiddenHeight = panel.getBoundingClientRect().bottom + GAP - innerHeight;
      scrollBy(0, Math.max(0, hiddenHeight));
    });
  }

  // A sentence moves when a phone is turned, or when a fold above it opens.
  const layout = new ResizeObserver(() => {
    for (const mark of marks) {
      const panel = mark.popoverTargetElement;
      const isOpen = panel?.matches(":popover-open") && mark.getClientRects().length > 0;
      if (isOpen) placeUnder(panel, mark, article);
    }
  });
  layout.observe(article);
  layout.observe(article.closest(".md-main") ?? document.body);
}
