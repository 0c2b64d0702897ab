// Reads a search as residues and words. A row must fit every term.

const residuesCalled = (() => {
  const { names, chains, words, own } = data.residues, called = new Map();
  names.forEach((name, residue) => {
    const bare = [...words[residue], ...own[residue]];
    for (const word of new Set([name, ...bare, ...bare.map((each) => `${chains[residue]}:${each}`)])) {
      // Chains a and A may be two, so the spelling as it is comes first.
      for (const key of [`=${word}`, word.toLowerCase()]) {
        if (!called.has(key)) called.set(key, new Set());
        called.get(key).add(residue);
      }
    }
  });
  return (word) => {
    const [, chain, rest] = word.match(/^(.*:)?(.*)$/s);
    const found = called.get(`=${word}`) ?? called.get(`=${chain}${rest.toUpperCase()}`);
    return [...(found ?? called.get(word.toLowerCase()) ?? [])];
  };
})();

function residuesInWords(residues) {
  const named = residues.slice(0, 3).map((residue) => data.residues.names[residue]).join(", ");
  return residues.length > 3 ? `${named} or ${grouped(residues.length - 3)} more` : named;
}

// A:33-44 and 33-44: the residues with these numbers, whether or not the ends exist.
function numbered(term) {
  const [, chain, low, high] = term.match(/^(?:(.+):)?(-?\d+)[-–](-?\d+)$/) ?? [];
  const { chains, numbers } = data.residues;
  const exact = chains.includes(chain);
  const fits = (own) => !chain || (exact ? own === chain : own.toLowerCase() === chain.toLowerCase());
  return [...numbers.keys()].filter((at) => fits(chains[at]) && numbers[at] >= +low && numbers[at] <= +high);
}

// The sets of residues of which a row must have one each. None, if the term names no residue.
function residueSets(term, joinsResidues) {
  for (const found of [residuesCalled(term), numbered(term)]) if (found.length) return [found];
  for (const { index } of term.matchAll(/[-–]/g)) {
    const [starts, stops] = [term.slice(0, index), term.slice(index + 1)].map(residuesCalled);
    if (!starts.length || !stops.length) continue;
    if (joinsResidues) return [starts, stops];
    const [first, last] = [starts[0], stops[0]].sort((a, b) => a - b);
    return [Array.from({ length: last - first + 1 }, (_, step) => first + step)];
  }
  return [];
}

// Whether a row has one of the `columns`' texts for which `fits` holds, given the text's place.
function anyText(columns, fits) {
  const fitting = columns.map((column) => column.texts.map((_, place) => fits(column, place)));
  return (row) => columns.some((column, at) => fitting[at][column.values[row]]);
}

function wordCondition(table, term) {
  const word = term.toLowerCase();
  const flag = table.columns.find(({ name, values }) => name === word && typeof values[0] === "boolean");
  if (flag) return { says: `${word}: yes`, fits: (row) => flag.values[row] };
  // A part of a word with digits would find A:14 for A:1.
  const has = /\d/.test(word) ? (text) => text.split(/[\s,]+/).includes(word) : (text) => text.includes(word);
  const inText = anyText(table.columns.filter(({ texts }) => texts), ({ texts }, place) => has(texts[place].toLowerCase()));
  const numeric = table.columns.filter(({ texts }) => !texts);
  return { says: `“${term}”`, fits: (row) => inText(row) || numeric.some(({ values }) => values[row] === +term) };
}

// Each has what it `says`, and tells whether a row `fits`.
function conditions(table, query) {
  const columns = table.columns.filter(({ residues }) => residues);
  const joinsResidues = columns.length > 1 || columns.some(({ residues }) => residues.some((own) => own.length > 1));
  const terms = residuesCalled(query).length ? [query] : query.split(/[\s,]+/).filter(Boolean);
  return terms.flatMap((term) => {
    const sets = columns.length ? residueSets(term, joinsResidues) : [];
    if (!sets.length) return [wordCondition(table, term)];
    return sets.map((set) => {
      const wanted = new Set(set);
      const fits = anyText(columns, ({ residues }, place) => residues[place].some((each) => wanted.has(each)));
      return { says: residuesInWords(set), fits };
    });
  });
}
