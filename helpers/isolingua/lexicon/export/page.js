// Search, sort and draw the tables that page.py writes. Cells only ever become text nodes.
(() => {
  "use strict";
  const EXACT = 1;
  const PREFIX = 2;
  const INSIDE = 3;
  const NO_MATCH = 4;
  // Latin accents, Hebrew and Arabic vowel marks, and the tatweel, which a search ignores.
  const MARKS = /[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0670\u0640]/g;

  function element(tag, properties = {}, ...children) {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  }

  // Normalize text for searching: lower case, and no accents.
  function folded(text) {
    if (/^[ -~]*$/.test(text)) return text.toLowerCase();
    const plain = text.normalize("NFKD").toLowerCase().replace(MARKS, "");
    return plain.replace(/ß/g, "ss").replace(/ı/g, "i").replace(/ς/g, "σ").replace(/’/g, "'");
  }

  function collatorFor(language) {
    try {
      return new Intl.Collator(language ?? undefined);
    } catch {
      return new Intl.Collator(); // the browser does not accept the language's tag
    }
  }

  class Column {
    constructor(packed) {
      Object.assign(this, packed);
    }

    text(row) {
      return this.values[this.codes[row]];
    }

    numbers() {
      const parse = (text) => parseFloat(text.replace("inf", "Infinity"));
      this.parsed ??= Float64Array.from(this.values, parse);
      return this.parsed;
    }

    // Rate how well each distinct value matches a folded query.
    matches(query) {
      this.foldedValues ??= this.values.map(folded);
      return this.foldedValues.map((text) => {
        const position = text.indexOf(query);
        if (position < 0) return NO_MATCH;
        if (position > 0) return INSIDE;
        return text.length === query.length ? EXACT : PREFIX;
      });
    }

    // Return a sort key for each distinct value, which is NaN for an empty cell.
    sortKeys() {
      if (this.kind === "number") return this.numbers();
      if (this.places) return this.places;
      const compare = collatorFor(this.language).compare;
      const order = Array.from(this.values.keys());
      order.sort((first, second) => compare(this.values[first], this.values[second]));
      this.places = new Float64Array(order.length);
      order.forEach((code, place) => {
        this.places[code] = this.values[code] === "" ? NaN : place;
      });
      return this.places;
    }
  }

  // Highlight the first occurrence of the term in the text. A whole word is preferred.
  function marked(text, term) {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const whole = new RegExp(`(?<!\\p{L})${literal}(?!\\p{L})`, "iu");
    const match = whole.exec(text) ?? new RegExp(literal, "iu").exec(text);
    if (!term || !match) return [text];
    const after = text.slice(match.index + match[0].length);
    return [text.slice(0, match.index), element("mark", {}, match[0]), after];
  }

  class Table {
    constructor(root) {
      const content = JSON.parse(root.querySelector("script").textContent);
      this.columns = content.columns.map((packed) => new Column(packed));
      this.shown = this.columns.slice(0, content.shownColumns);
      this.rowCount = content.rowCount;
      this.pageRows = content.pageRows;
      this.isLexicon = content.isLexicon;
      this.examples = [];
      if (this.isLexicon) {
        this.examples = [this.named("example_source"), this.named("example_target")];
        content.languages.forEach((language, side) => {
          this.shown[side].language = language;
          this.examples[side].language = language;
        });
      }
      this.sorting = null;
      root.querySelector(".view").replaceChildren(this.controls(), this.grid(), this.pager());
      this.select();
    }

    named(name) {
      return this.columns.find((column) => column.name === name);
    }

    controls() {
      this.search = element("input", { type: "search", placeholder: "Search", dir: "auto" });
      this.search.ariaLabel = "Search";
      this.inExamples = element("input", { type: "checkbox" });
      this.threshold = element("input", { type: "number", min: 0, max: 1, step: 0.05 });
      const bar = element("div", { className: "bar", oninput: () => this.select() }, this.search);
      if (this.isLexicon) {
        bar.append(element("label", {}, this.inExamples, " in examples too"));
      }
      if (this.named("confidence")?.kind === "number") {
        bar.append(element("label", {}, "confidence ≥ ", this.threshold));
      }
      return bar;
    }

    grid() {
      this.headings = element("tr");
      for (const column of this.shown) {
        const button = element("button", { type: "button", title: "Sort" }, column.name);
        const heading = element("th", { className: column.kind, scope: "col" }, button);
        heading.dataset.name = column.name;
        heading.onclick = () => this.sortBy(column, heading);
        this.headings.append(heading);
      }
      if (this.isLexicon) {
        this.headings.append(element("th", { className: "example" }, "example"));
        this.headings.append(element("th", { className: "opener", ariaLabel: "details" }));
      }
      this.body = element("tbody");
      const className = this.isLexicon ? "dataTable lexicon" : "dataTable";
      const table = element("table", { className }, element("thead", {}, this.headings), this.body);
      return element("div", { className: "scroller" }, table);
    }

    pager() {
      this.status = element("span", { role: "status" });
      this.previous = element("button", { onclick: () => this.turn(-1) }, "Previous");
      this.next = element("button", { onclick: () => this.turn(1) }, "Next");
      return element("div", { className: "bar" }, this.status, this.previous, this.next);
    }

    turn(pages) {
      this.start += pages * this.pageRows;
      this.draw();
      this.headings.scrollIntoView({ block: "nearest" });
    }

    // A click sorts upwards, a second downwards, and a third restores the table's order.
    sortBy(column, heading) {
      for (const other of this.headings.children) other.ariaSort = null;
      if (this.sorting?.column !== column) {
        this.sorting = { column, sign: 1 };
        heading.ariaSort = "ascending";
      } else if (this.sorting.sign === 1) {
        this.sorting = { column, sign: -1 };
        heading.ariaSort = "descending";
      } else {
        this.sorting = null;
      }
      this.select();
    }

    searchedColumns() {
      if (!this.isLexicon) return this.columns;
      const texts = this.columns.filter((column) => column.kind === "text");
      return texts.filter((column) => this.inExamples.checked || !this.examples.includes(column));
    }

    // Return the rows that match the search: whole cells first, then prefixes, then the rest.
    found() {
      const query = folded(this.search.value.trim());
      const best = new Uint8Array(this.rowCount).fill(query ? NO_MATCH : EXACT);
      for (const column of query ? this.searchedColumns() : []) {
        const matches = column.matches(query);
        for (let row = 0; row < this.rowCount; row++) {
          best[row] = Math.min(best[row], matches[column.codes[row]]);
        }
      }
      const rows = [];
      for (const quality of [EXACT, PREFIX, INSIDE]) {
        for (let row = 0; row < this.rowCount; row++) {
          if (best[row] === quality) rows.push(row);
        }
      }
      return rows;
    }

    confident(rows) {
      const least = this.threshold.valueAsNumber;
      if (!(least > 0)) return rows;
      const column = this.named("confidence");
      const numbers = column.numbers();
      return rows.filter((row) => numbers[column.codes[row]] >= least);
    }

    // Empty cells come last in either direction.
    sorted(rows) {
      if (!this.sorting) return rows;
      const { column, sign } = this.sorting;
      const valueKeys = column.sortKeys();
      const keys = new Float64Array(this.rowCount);
      for (const row of rows) keys[row] = sign * valueKeys[column.codes[row]];
      const filled = rows.filter((row) => !Number.isNaN(keys[row]));
      const empty = rows.filter((row) => Number.isNaN(keys[row]));
      filled.sort((first, second) => keys[first] - keys[second]);
      return filled.concat(empty);
    }

    select() {
      this.rows = this.sorted(this.confident(this.found()));
      this.start = 0;
      this.draw();
    }

    draw() {
      const rows = this.rows.slice(this.start, this.start + this.pageRows);
      const end = this.start + rows.length;
      const count = (number) => number.toLocaleString("en");
      const range = `${count(this.start + 1)}–${count(end)} of ${count(this.rows.length)}`;
      this.body.replaceChildren(...rows.map((row) => this.line(row)));
      this.status.textContent = rows.length ? range : "Nothing found";
      this.previous.disabled = this.start === 0;
      this.next.disabled = end === this.rows.length;
    }

    cell(tag, column, ...children) {
      const node = element(tag, { className: column.kind, dir: "auto" }, ...children);
      if (column.language) node.lang = column.language;
      return node;
    }

    line(row) {
      const cells = this.shown.map((column) => this.cell("td", column, column.text(row)));
      const line = element("tr", {}, ...cells);
      if (!this.isLexicon) return line;
      if (this.named("attested")?.text(row) === "False") {
        const title = "From vectors alone: the text never links these two";
        cells[1].append(element("span", { className: "guess", title }, "guess"));
      }
      const example = this.cell("td", this.examples[0], ...this.example(row, 0));
      example.className = "example";
      const opener = element("button", { ariaLabel: "Example and details", ariaExpanded: "false" });
      line.append(example, element("td", { className: "opener" }, opener));
      line.className = "entry";
      line.onclick = () => {
        const isOpen = opener.ariaExpanded === "true";
        if (isOpen) line.nextSibling.remove();
        else line.after(this.details(row));
        opener.ariaExpanded = String(!isOpen);
      };
      return line;
    }

    example(row, side) {
      return marked(this.examples[side].text(row), this.shown[side].text(row));
    }

    details(row) {
      const visible = [...this.headings.children].filter((heading) => heading.offsetWidth > 0);
      const cell = element("td", { colSpan: visible.length });
      this.examples.forEach((column, side) => {
        if (column.text(row)) cell.append(this.cell("p", column, ...this.example(row, side)));
      });
      const facts = element("p", { className: "facts" });
      for (const column of this.columns.slice(this.shown.length)) {
        if (this.examples.includes(column) || !column.text(row)) continue;
        if (facts.hasChildNodes()) facts.append(" · ");
        facts.append(`${column.name.replaceAll("_", " ")}: `, element("bdi", {}, column.text(row)));
      }
      cell.append(facts);
      return element("tr", { className: "details" }, cell);
    }
  }

  for (const root of document.querySelectorAll(".isolingua-table:not([data-started])")) {
    root.dataset.started = "";
    new Table(root);
  }
})();
