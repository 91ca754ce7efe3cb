// Compiles each .mdx file under a folder, with the plugins that sites add, and renders it with React.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { evaluate } from "@mdx-js/mdx";
import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import * as runtime from "react/jsx-runtime";
import directive from "remark-directive";
import frontmatter from "remark-frontmatter";
import gfm from "remark-gfm";
import math from "remark-math";

// A container becomes an admonition, and a link to a file leads to its page.
function site(node) {
  if (node.type === "containerDirective") node.data = { hName: "aside", hProperties: { className: "admonition" } };
  if (node.type === "link") node.url = node.url.replace(/\.mdx(?=#|$)/, ".html");
  node.children?.forEach(site);
}

const remarkPlugins = [frontmatter, gfm, directive, math, () => site];
for (const name of readdirSync("docs", { recursive: true }).filter((name) => name.endsWith(".mdx"))) {
  const path = join("docs", name);
  try {
    const page = await evaluate(readFileSync(path), { ...runtime, remarkPlugins });
    const html = renderToStaticMarkup(createElement(page.default));
    writeFileSync(path.replace(/mdx$/, "html"), `<main>${html}</main>`);
  } catch (error) {
    console.error(`${path}: ${error}`);
    process.exitCode = 1;
  }
}
