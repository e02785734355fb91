// What is wider than the column: it is enlarged, scrolled, or shrunk to fit the paper.
import { all, make } from "./dom.js";

// A figure that had to shrink opens at its own size, or larger.
export function startZoom() {
  for (const link of all(".zoom")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      enlarge(link);
    });
  }
}

function enlarge(link) {
  const { src, alt, naturalWidth } = link.querySelector("img");
  const width = Math.max(naturalWidth, link.offsetWidth * 1.3);
  const dialog = make("dialog", { className: "enlarged", tabIndex: 0 });
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  dialog.append(make("button", { textContent: "닫기" }), make("img", { src, alt, width }));
  document.body.append(dialog);
  dialog.showModal();
  dialog.focus(); // The arrow keys scroll what has the focus.
}

// Whatever scrolls sideways can be reached, and so scrolled, by keyboard.
export function startScrolling() {
  const overflow = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  // The theme wraps its tables after this.
  requestAnimationFrame(() => {
    for (const box of all(".scroll, pre > code, .md-typeset__scrollwrap")) overflow.observe(box);
  });
}

// Paper does not scroll. This event comes once the page is laid out for print.
export function shrinkForPaper() {
  matchMedia("print").addEventListener("change", ({ matches }) => {
    for (const box of all(".scroll, .md-typeset__scrollwrap")) {
      const scale = matches ? box.clientWidth / box.scrollWidth : 1;
      for (const child of box.children) child.style.zoom = scale < 1 ? scale * 0.98 : "";
    }
  });
}
