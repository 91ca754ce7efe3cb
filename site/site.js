// Material's search reads `--since` as "without since", and has no setting for that. It parses a query
// twice on the worker's side, so each hyphen is escaped twice.
const send = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (message, ...rest) {
  const isQuery = message?.type === 2 && typeof message.data === "string" && "__md_scope" in window;
  send.call(this, isQuery ? { ...message, data: message.data.replaceAll("-", "\\\\\\-") } : message, ...rest);
};

// What the theme leaves out for screen readers, keyboards and narrow tables.
document$.subscribe(() => {
  document.querySelector(".md-search[role=dialog]")?.setAttribute("aria-label", "Search");
  for (const part of document.querySelectorAll(".md-typeset td, .md-typeset td code")) {
    part.classList.toggle("long", part.textContent.length > 40);
  }
  // The drawer's button is a label, which takes no focus.
  const drawer = document.querySelector(".md-header__button[for=__drawer]");
  if (drawer) {
    Object.assign(drawer, { tabIndex: 0, role: "button", ariaLabel: "Menu" });
    drawer.onkeydown = (event) => event.key === " " && (event.preventDefault(), drawer.click());
  }
  // The theme wraps tables after this runs.
  requestAnimationFrame(() => {
    for (const region of document.querySelectorAll(".md-typeset__scrollwrap, .md-typeset pre > code")) {
      if (region.scrollWidth > region.clientWidth) region.tabIndex = 0;
    }
  });
});
