"use strict";
// What both pages share. Nothing on them is ever parsed as HTML: strings become text nodes.

const data = JSON.parse(document.getElementById("data").textContent);

/** An element, from "tag.class.class" and its children. Children that are undefined, false or "" are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  node.append(...children.flat().filter(child => child !== undefined && child !== false && child !== ""));
  return node;
}

function button(selector, onClick, ...children) {
  const node = element(selector, ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

function withTitle(node, title) {
  node.title = title;
  return node;
}

const format = {
  count: number => Math.round(number).toLocaleString("en-US"),
  rows: number => format.count(number) + (Math.round(number) === 1 ? " row" : " rows"),
  short: number => number < 100000
    ? format.count(number)
    : number.toLocaleString("en-US", {notation: "compact", maximumSignificantDigits: 3}),
  percent: share => share > 0 && share < 0.01 ? "<1%" : Math.round(share * 100) + "%",
  time(ms) {
    if (ms >= 10000) {
      return format.short(ms / 1000) + " s";
    }
    return (ms < 1 ? ms.toFixed(2) : ms < 100 ? ms.toFixed(1) : format.count(ms)) + " ms";
  },
  bytes(bytes) {
    const unit = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
    return (bytes / 1024 ** unit).toFixed(unit > 1 ? 1 : 0) + " " + ["B", "KB", "MB", "GB"][unit];
  },
};

function routeTag(route) {
  return element(route === "h2" ? "span.tag" : "span.tag.accent", route);
}

function figure(label, value, remark) {
  return element("div.panel.padded.figure",
    element("span.label", label), element("strong", value), element("span.muted", remark));
}

function legend(mark, text) {
  return element("span.legend", mark, text);
}

/** A heading that opens to show text as it was written. */
function listing(heading, text, open) {
  const node = element("details.panel", element("summary", heading), element("pre.wrapped", text));
  node.open = open;
  return node;
}

function showPage(title, ...content) {
  document.title = title + " \u2013 Millrace";
  document.body.append(
    element("header", element("div.brand", "Millrace"), element("h1", title), element("p.muted", data.database)),
    element("main.stack", ...content),
    element("footer", data.versions + ". Drawn with D3, whose licence is in the source of this page."));
}
