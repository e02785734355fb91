// What katex.py calls. KaTeX itself has been loaded before this.

async function typeset(tex, displayMode) {
  // An author's own \href never gets this far, so each one here is a reference that the build has made.
  const trust = ({ command }) => {
    if (command === "\\href") return true;
    throw new katex.ParseError(`${command} cannot be used in a formula`);
  };
  const macros = {
    "\\displaylimits": displayMode ? "\\limits" : "\\nolimits",
    // Its blackboard font has no digits, and an indicator must not look like the number.
    "\\bbone": "\\html@mathml{1\\mkern-4.5mu\\mathrm{l}}{\\mathbb{1}}",
  };
  try {
    return { html: katex.renderToString(tex, { displayMode, trust, macros, strict: false, maxExpand: 20000 }) };
  } catch (error) {
    return { error: error.rawMessage ?? String(error) };
  }
}
