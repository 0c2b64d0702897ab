// The tables: sorting, searching, paging, and a copy that fits on paper.

{
  const PAGE = 15;
  // The letters that fit across a printed page, and the most that one column gets.
  const PRINTED_LETTERS = 104, WIDEST_COLUMN = 48;
  const collator = new Intl.Collator("en", { numeric: true });
  const head = byId("table").tHead, body = byId("table").tBodies[0];
  let table, rows, matching, asked, page, order;

  const text = ({ texts, values }, row) => (texts ? texts[values[row]] : inDigits(values[row]));
  const cell = (tag, column, ...content) => element(tag, { className: column.texts ? "" : "number" }, ...content);
  const title = (column) => [column.title, element("small", {}, column.detail)];
  const residuesOf = (row) => table.columns.flatMap(({ residues, values }) => residues?.[values[row]] ?? []);

  function open(chosen) {
    table = chosen;
    rows = [...table.columns[0].values.keys()];
    order = {};
    [...byId("tabs").children].forEach((tab, at) => (tab.ariaPressed = data.tables[at] === table));
    byId("table-meaning").replaceChildren(element("b", {}, `${table.name}.csv`), table.meaning && `: ${table.meaning}.`);
    head.replaceChildren(element("tr", {}, ...table.columns.map(heading)));
    byId("columns").replaceChildren(
      ...table.columns.flatMap(({ name, meaning }) => [element("dt", {}, name), element("dd", {}, meaning)]),
    );
    find();
  }

  function heading(column) {
    const button = element("button", { title: `${column.name}: ${column.meaning}` }, ...title(column));
    const made = cell("th", column, button);
    button.onclick = () => sortBy(column, made);
    return made;
  }

  // A number for each row. Residues go by the sequence, and other texts by the alphabet.
  function sortKeys({ texts, residues, values }) {
    if (!texts) return values;
    const bySequence = (a, b) => (residues ? (residues[a][0] ?? -1) - (residues[b][0] ?? -1) : 0);
    const ranks = [], sorted = [...texts.keys()].sort((a, b) => bySequence(a, b) || collator.compare(texts[a], texts[b]));
    sorted.forEach((place, rank) => (ranks[place] = rank));
    return values.map((place) => ranks[place]);
  }

  function sortBy(column, th) {
    const first = column.texts || column.leastFirst ? 1 : -1, keys = sortKeys(column);
    order = { column, sign: order.column === column ? -order.sign : first };
    rows.sort((a, b) => (keys[a] === null) - (keys[b] === null) || order.sign * (keys[a] - keys[b]) || a - b);
    head.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    th.ariaSort = order.sign > 0 ? "ascending" : "descending";
    find();
  }

  function find() {
    asked = conditions(table, byId("search").value.trim());
    matching = rows.filter((row) => asked.every(({ fits }) => fits(row)));
    turnTo(0);
  }

  function line(row) {
    const made = element("tr", { tabIndex: 0 }, ...table.columns.map((column) => cell("td", column, text(column, row))));
    made.onclick = () => {
      const chosen = !made.classList.contains("chosen");
      body.querySelector(".chosen")?.classList.remove("chosen");
      made.classList.toggle("chosen", chosen);
      mark(chosen ? residuesOf(row) : []);
    };
    made.onkeydown = (event) => {
      const neighbours = { ArrowDown: made.nextSibling, ArrowUp: made.previousSibling };
      if (event.key === "Enter" || event.key === " ") made.click();
      else if (neighbours[event.key]) neighbours[event.key].focus();
      else return;
      event.preventDefault();
    };
    return made;
  }

  function status(start, count) {
    const searched = asked.length ? ` with ${asked.map(({ says }) => says).join(" and ")}` : "";
    const found = count ? `Rows ${grouped(start + 1)} to ${grouped(start + count)} of ${grouped(matching.length)}` : "No rows";
    if (table.total === rows.length) return `${found}${searched}.`;
    let which = "the first";
    if (table.passing) which = table.passing > rows.length ? "the first that pass their test" : "all that pass their test, and the first others";
    return `${found}${searched}. This page holds, sorts and searches only ${grouped(rows.length)} of the ` +
      `${grouped(table.total)} rows: ${which}. All are in ${table.name}.csv.`;
  }

  // Columns that would not fit go on below, each time after those that say what the row is of.
  function printed(shown) {
    const width = (column) => 2 + Math.min(WIDEST_COLUMN, Math.max(
      ...[...column.title.split(" "), ...column.detail.split(" "), ...shown.map((row) => text(column, row))].map((word) => word.length),
    ));
    const sum = (columns) => columns.reduce((total, column) => total + width(column), 0);
    const keys = table.columns.filter(
      (column, at, all) => !at || (all.slice(0, at + 1).every(({ texts }) => texts) && sum(all.slice(0, at + 1)) < PRINTED_LETTERS / 2),
    );
    const parts = [[...keys]];
    for (const column of table.columns.slice(keys.length)) {
      if (sum([...parts.at(-1), column]) > PRINTED_LETTERS) parts.push([...keys]);
      parts.at(-1).push(column);
    }
    return parts.map((columns) => element(
      "table",
      {},
      element("tr", {}, ...columns.map((column) => cell("th", column, ...title(column)))),
      ...shown.map((row) => element("tr", {}, ...columns.map((column) => cell("td", column, text(column, row))))),
    ));
  }

  function turnTo(number) {
    page = number;
    const start = page * PAGE, shown = matching.slice(start, start + PAGE);
    body.replaceChildren(...shown.map(line));
    byId("printed-table").replaceChildren(...printed(shown));
    // A button that is disabled outright would drop the focus.
    byId("previous").ariaDisabled = page === 0;
    byId("next").ariaDisabled = start + PAGE >= matching.length;
    byId("row-count").textContent = status(start, shown.length);
  }

  byId("tabs").append(
    ...data.tables.map((each) => element("button", { onclick: () => open(each) }, each.name.replaceAll("_", " "))),
  );
  byId("search").oninput = find;
  for (const [id, step] of [["previous", -1], ["next", 1]]) {
    byId(id).onclick = () => byId(id).ariaDisabled === "false" && turnTo(page + step);
  }
  if (data.tables.length) open(data.tables[0]);
}
