// Filters the web dataset as the reader types. Every string is set as text, never as HTML.

const PAGE_SIZE = 50; // Drawing few rows is what keeps typing instant on a large dataset.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

// Rows that hold every word: the exact name first, then other names, then descriptions.
function matching(rows, filter, kind) {
  const whole = filter.trim().toLowerCase();
  const words = whole.split(/\s+/);
  const ranks = [[], [], []];
  for (const row of rows) {
    if ((kind && row.kind !== kind) || !words.every((word) => row.everything.includes(word))) continue;
    const inName = words.every((word) => row.names.includes(word));
    ranks[row.name.toLowerCase() === whole ? 0 : inName ? 1 : 2].push(row);
  }
  return ranks.flat();
}

class Explorer extends HTMLElement {
  async connectedCallback() {
    this.status = element("p", { role: "status", textContent: "Loading…" });
    this.replaceChildren(this.status);
    try {
      const response = await fetch(this.dataset.rows);
      if (!response.ok) throw new Error(`status ${response.status}`);
      this.rows = (await response.json()).rows;
    } catch (error) {
      this.status.textContent = `The reference data did not load (${error.message}).`;
      return;
    }
    for (const row of this.rows) {
      row.names = `${row.name} ${row.also ?? ""}`.toLowerCase();
      row.everything = `${row.names} ${row.description ?? ""}`.toLowerCase();
    }
    // The site's builder has turned the page's own list of links into real addresses.
    const links = document.querySelectorAll("div:has(> refsync-explorer) ~ ul a");
    this.pages = new Map(JSON.parse(this.dataset.pages).map((page, i) => [page, links[i]]));
    this.build();
    // After Back, the page is loaded anew. The browser restores the scroll position too early to be of use.
    const { shown = 0, scroll = 0 } = history.state?.refsync ?? {};
    this.update();
    while (!this.more.hidden && this.list.children.length < shown) this.extend();
    if (scroll) scrollTo(0, scroll);
  }

  remember() {
    const refsync = { shown: this.list.children.length, scroll: scrollY };
    history.replaceState({ ...history.state, refsync }, "");
  }

  build() {
    const shared = new URLSearchParams(location.search);
    const kinds = [...new Set(this.rows.map((row) => row.kind))].sort();
    this.filter = element("input", { type: "search", value: shared.get("filter") ?? "", autocomplete: "off" });
    Object.assign(this.filter, { spellcheck: false, autocapitalize: "off", placeholder: "A name, or a few words" });
    this.kind = element("select", {}, new Option("all", ""), ...kinds.map((kind) => new Option(kind)));
    this.kind.value = kinds.includes(shared.get("kind")) ? shared.get("kind") : "";
    this.list = element("ol");
    this.more = element("button", { type: "button", textContent: "Show more" });
    this.more.onclick = () => this.extend()?.querySelector("a")?.focus();
    const form = element("div", { className: "refsync-controls" });
    form.append(element("label", {}, "Filter", this.filter), element("label", {}, "Kind", this.kind));
    form.oninput = () => this.update();
    this.list.onclick = () => this.remember();
    this.onkeydown = (event) => this.navigate(event);
    this.replaceChildren(form, this.status, this.list, this.more);
  }

  update() {
    this.found = matching(this.rows, this.filter.value, this.kind.value);
    this.status.textContent = `${this.found.length || "None"} of ${this.rows.length}`;
    if (!this.found.length) this.offerOtherKinds();
    this.list.replaceChildren();
    this.extend();
    const url = new URL(location);
    for (const [name, { value }] of Object.entries({ filter: this.filter, kind: this.kind })) {
      value ? url.searchParams.set(name, value) : url.searchParams.delete(name);
    }
    history.replaceState({ ...history.state, refsync: undefined }, "", url);
  }

  offerOtherKinds() {
    const others = matching(this.rows, this.filter.value, "");
    if (!others.length) return;
    const kinds = [...new Set(others.map((row) => row.kind))].join(", ");
    const showAll = element("button", { type: "button", textContent: "Show all kinds" });
    showAll.onclick = () => {
      this.kind.value = "";
      this.update();
      this.filter.focus();
    };
    this.status.replaceChildren(`No ${this.kind.value} matches, but ${others.length} of other kinds do (${kinds}). `, showAll);
  }

  // Returns the first row that it added.
  extend() {
    const shown = this.list.children.length;
    this.list.append(...this.found.slice(shown, shown + PAGE_SIZE).map((row) => this.draw(row)));
    this.more.hidden = this.list.children.length === this.found.length;
    return this.list.children[shown];
  }

  draw(row) {
    const split = row.link?.lastIndexOf("#");
    const page = row.link && this.pages.get(row.link.slice(0, split));
    const name = element("code", {}, row.name);
    // A page's title names the program. A source's name means nothing to a reader.
    const home = page?.textContent ?? row.source;
    const facts = [`${row.kind} in ${home}`, row.type, row.required && "required", row.deprecated && "deprecated"];
    if (row.default) facts.push(`default ${row.default}`);
    return element(
      "li",
      {},
      page ? element("a", { href: page.href + row.link.slice(split) }, name) : name,
      element("small", {}, facts.filter(Boolean).join(" · ")),
      row.description && element("p", {}, row.description),
    );
  }

  navigate(event) {
    const stops = [this.filter, ...this.list.querySelectorAll("a")];
    const here = stops.indexOf(event.target);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (here === 0 && event.key === "Enter") stops[1]?.click();
    if (here >= 0 && step) {
      event.preventDefault();
      stops[here + step]?.focus();
    }
  }
}

document.head.append(element("link", { rel: "stylesheet", href: new URL("explorer.css", import.meta.url) }));
customElements.define("refsync-explorer", Explorer);
