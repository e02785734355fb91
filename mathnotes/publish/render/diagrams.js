// What diagrams.py calls. Mermaid itself has been loaded before this.

let rooms = []; // for the formulas of the diagram that is being drawn, which stand in it as $$0$$, $$1$$ and so on

// Mermaid leaves room for each formula and marks the place. diagrams.py puts the formula there.
const formulas = {
  kind: "extension",
  id: "formulas",
  inline: [
    {
      open: "$$",
      close: "$$",
      box: (number) => ({ ...rooms[number], node: { tag: "g", attrs: { class: `formula-${number}` } } }),
    },
  ],
};
const isReady = mermaid.registerPlugins([formulas]);

async function draw(id, text, theme, formulaRooms) {
  await isReady;
  rooms = formulaRooms;
  const config = { theme, fontFamily: "inherit", fontSize: 15 };
  try {
    // A fixed "now" keeps the day of the build out of a Gantt chart.
    const { svg, width } = await mermaid.render(id, text, { config, now: 0 });
    return { svg, width: String(Math.ceil(width)) };
  } catch (error) {
    return { error: error.shortMessage ?? error.message, line: String(error.line ?? 0) };
  }
}
