// How search reads text. Korean is matched on pairs of syllables, so no word has to be cut or spaced rightly.

const SYLLABLE = "[가-힣\\p{Script=Han}]";
const GAP = "[ \\u00a0·–-]"; // what may stand between the two syllables of a pair
const PHRASE = new RegExp(`${SYLLABLE}(?:${GAP}*${SYLLABLE})*`, "gu");
const OTHER_WORD = new RegExp(`(?:(?!${SYLLABLE})[\\p{L}\\p{N}])+`, "gu");
const KOREAN = new RegExp(SYLLABLE, "u");
const GAPS = new RegExp(`${GAP}+`);

const normal = (text) => text.normalize("NFKC").toLowerCase();
const squeezed = (text) => normal(text).replace(/[^\p{L}\p{N}]/gu, "");

function pairs(syllables) {
  const found = [];
  for (let at = 0; at + 1 < syllables.length; at++) found.push(syllables.slice(at, at + 2));
  return found;
}

class Reader {
  constructor(particles) {
    this.particles = new Set(particles);
    this.lastParticle = new RegExp(`(?<=[\\p{L}\\p{N})])(?:${particles.join("|")})$`, "u");
  }

  // The pairs of syllables, each noun of one syllable, and the words of other scripts.
  terms(text) {
    const plain = normal(text);
    const terms = plain.match(OTHER_WORD) ?? [];
    for (const phrase of plain.match(PHRASE) ?? []) {
      const words = phrase.split(GAPS);
      terms.push(...pairs(words.join("")));
      for (const word of words) {
        if (word.length === 1 || this.particles.has(word.slice(1))) terms.push(word[0]);
      }
    }
    return terms;
  }

  // What a query asks for: its words without their particles, each with the terms that would match it.
  stems(query) {
    const stems = [];
    for (const word of normal(query).split(/\s+/)) {
      const stem = word.replace(this.lastParticle, "");
      for (const text of stem.match(OTHER_WORD) ?? []) stems.push({ text, terms: [text] });
      for (const phrase of stem.match(PHRASE) ?? []) {
        const text = squeezed(phrase);
        stems.push({ text, terms: text.length === 1 ? [text] : pairs(text) });
      }
    }
    return stems;
  }

  // The fewest of the known names that spell the whole query, with any particles after each. None if none do.
  names(query, known) {
    const text = squeezed(query);
    const best = [[]]; // for each length, the names that spell so much of the text
    for (let end = 1; end <= text.length; end++) {
      for (let start = 0; start < end; start++) {
        const part = text.slice(start, end);
        if (!best[start]) continue;
        let names = null;
        if (start > 0 && this.particles.has(part)) names = best[start];
        else if (known.has(part)) names = [...best[start], part];
        if (names && (!best[end] || names.length < best[end].length)) best[end] = names;
      }
    }
    return best[text.length] ?? [];
  }
}

// The share of a query's letters that some matched terms account for.
function coverage(stems, matched) {
  let covered = 0;
  let total = 0;
  for (const { text, terms } of stems) {
    total += text.length;
    if (terms.length === 1) {
      if (matched.includes(terms[0])) covered += text.length;
      continue;
    }
    for (let at = 0; at < text.length; at++) {
      if (matched.includes(terms[at - 1]) || matched.includes(terms[at])) covered++;
    }
  }
  return covered / total;
}

// Finds where any of the terms starts, and captures it. It looks ahead, because pairs overlap.
function finder(terms) {
  const patterns = [...new Set(terms)].sort((a, b) => b.length - a.length).map((term) => {
    if (KOREAN.test(term) && term.length === 2) return [...term].join(`${GAP}*`);
    if (KOREAN.test(term)) return `(?<!${SYLLABLE})${term}`;
    return `(?<![a-z0-9])${term}`;
  });
  return new RegExp(`(?=(${patterns.join("|")}))`, "giu");
}

// The stretches of the text that a finder matches, each a start and an end.
function stretches(text, found) {
  const all = [];
  for (const match of text.matchAll(found)) {
    const end = match.index + match[1].length;
    const last = all.at(-1);
    if (last && match.index <= last.end) last.end = Math.max(last.end, end);
    else all.push({ start: match.index, end });
  }
  return all;
}
