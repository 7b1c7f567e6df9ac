// What a search matches: words, whatever their case and accents, and in a script without spaces any run of characters.

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{Extended_Pictographic}]/u;
const STROKED = { ł: "l", ø: "o", đ: "d", ħ: "h", ı: "i", ς: "σ" };
const IN_WORD = "[\\p{L}\\p{N}\\p{M}]";

/** As long as `text`, so that a match in one is in the same place in the other. */
function folded(text) {
  const fold = (letter) => {
    const bare = letter.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
    return STROKED[bare] ?? (bare.length === letter.length ? bare : letter);
  };
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()).replace(/[^\0-\x7f]/gu, fold);
}

class Search {
  /** With `isBeingTyped`, the last word need only begin one. A word that ends in a star always does. */
  constructor(query, isBeingTyped) {
    const words = folded(query.normalize("NFC")).split(/\s+/).filter(Boolean);
    this.query = query;
    this.patterns = words.flatMap((word, at) => {
      const parts = word.match(/[\p{L}\p{N}\p{M}\p{Extended_Pictographic}]+/gu);
      if (!parts) return [];
      const isOpen = word.endsWith("*") || (isBeingTyped && at === words.length - 1 && !/\s$/.test(query));
      const edge = (letter, look) => (UNSPACED.test(letter) ? "" : `(?${look}![^\\P{L}\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]|[\\p{N}\\p{M}])`);
      const [first, last] = [[...parts[0]][0], [...parts.at(-1)].at(-1)];
      return [new RegExp(`${edge(first, "<")}${parts.join(`(?:(?!${IN_WORD}).)+`)}${isOpen ? "" : edge(last, "")}`, "gu")];
    });
    this.isEmpty = words.length === 0;
  }

  finds(record) {
    if (this.isEmpty) return true;
    record.folded ??= folded([shortId(record), record.text, ...placeNames(record)].join("\n"));
    return this.patterns.length > 0 && this.patterns.every((pattern) => record.folded.search(pattern) >= 0);
  }

  /** Where its words stand in `text`: each a start and an end in UTF-16. */
  rangesIn(text) {
    const plain = this.patterns.length ? folded(text) : "";
    return this.patterns.flatMap((pattern) => [...plain.matchAll(pattern)].map(({ index, 0: words }) => [index, index + words.length]));
  }

  /** The names of a record's places that it was found by, beyond its own words. */
  placesFoundIn(record) {
    const unseen = this.patterns.filter((pattern) => folded(`${shortId(record)}\n${record.text}`).search(pattern) < 0);
    return placeNames(record).filter((name) => unseen.some((pattern) => folded(name).search(pattern) >= 0));
  }
}
