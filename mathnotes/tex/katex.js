// What katex.py calls. KaTeX itself has been loaded before this.

async function typeset(tex, displayMode) {
  // An author's own \href never gets this far, so each one here is a reference that the build has made.
  const trust = ({ command }) => {
    if (command === "\\href") return true;
    throw new katex.ParseError(`${command} cannot be used in a formula`);
  };
  const macros = { "\\displaylimits": displayMode ? "\\limits" : "\\nolimits" };
  try {
    return { html: katex.renderToString(tex, { displayMode, trust, macros, strict: false, maxExpand: 20000 }) };
  } catch (error) {
    return { error: error.rawMessage ?? String(error) };
  }
}
