// A plan as a tree of cards, with the result on top. Rows flow upwards, along edges whose width grows with them.

const CARD_WIDTH = 212;
const CARD_GAP = 22;
const LEVEL_GAP = 46;
/** Below a level without branches there are neither bends nor labels. */
const CHAIN_GAP = 18;
const MARGIN = 22;
/** Below this scale a card cannot be read, so a wider diagram scrolls. */
const SMALLEST_FIT = 0.62;
/** These pass every row on, and get a card of one line unless they stand out. */
const MINOR_OPERATORS = new Set(["Exchange", "Project"]);

function rowsOf(operator) {
  return operator.actual ? operator.actual.rows : operator.estimatedRows;
}

function misestimateText(factor) {
  if (factor >= 1) {
    return `estimate ${format.short(factor)}\u00d7 too low`;
  }
  return factor > 0 ? `estimate ${format.short(1 / factor)}\u00d7 too high` : "estimate too high";
}

/** A bad estimate carries over to the operators above it, so it is marked only where it starts. */
function startsMisestimate({actual, inputs}) {
  const factor = actual?.misestimate;
  const explains = inherited => inherited !== undefined && Math.max(factor / inherited, inherited / factor) < 10;
  return factor !== undefined && !inputs.some(input => explains(input.actual?.misestimate));
}

function shareBar(share, hot) {
  const fill = element(hot ? "span.fill.hot" : "span.fill");
  fill.style.width = 100 * share + "%";
  return element("span.track", fill);
}

function rowsText({actual, estimatedRows}) {
  if (actual?.runs === 0) {
    return "never ran";
  }
  const estimate = estimatedRows === undefined ? "" : format.short(estimatedRows);
  return actual
    ? format.rows(actual.rows) + (estimate && ", est. " + estimate)
    : estimate && "est. " + estimate + (estimate === "1" ? " row" : " rows");
}

function operatorCard(operator, totalMs, onClick) {
  const actual = operator.actual ?? {};
  const timed = actual.timeMs !== undefined;
  const share = timed && totalMs > 0 ? actual.timeMs / totalMs : 0;
  const misestimated = startsMisestimate(operator);
  const detail = operator.detail || operator.sql;
  const minor = MINOR_OPERATORS.has(operator.operator) && !actual.hot && !misestimated;
  const card = button("button.operator", onClick, minor ? [
    element("span.clipped", element("strong", operator.operator), " ", detail),
  ] : [
    element("span.spread",
      element("strong.clipped", operator.operator), timed && element("span.muted", format.time(actual.timeMs))),
    detail && element("span.detail", detail),
    element("span.muted", rowsText(operator)),
    timed && shareBar(share, actual.hot),
    (actual.hot === true || misestimated) && element("span.marks",
      actual.hot && element("span.tag.bad", "hot: " + format.percent(share) + " of the time"),
      misestimated && element("span.tag.warn", misestimateText(actual.misestimate))),
  ]);
  card.classList.toggle("minor", minor);
  card.classList.toggle("engine", operator.location === "engine");
  card.classList.toggle("h2", operator.location === "h2");
  card.classList.toggle("hot", actual.hot === true);
  card.classList.toggle("misestimated", misestimated);
  card.classList.toggle("changed", operator.changed === true);
  card.classList.toggle("idle", actual.runs === 0);
  card.style.width = CARD_WIDTH + "px";
  return withTitle(card, detail ?? "");
}

class Diagram {
  /** Calls onSelect with the operator whose card is clicked. */
  constructor(plan, onSelect) {
    this.root = d3.hierarchy(plan, operator => operator.inputs);
    this.operators = this.root.descendants().map(node => node.data);
    this.totalMs = d3.sum(this.operators, operator => operator.actual?.timeMs);
    this.canvas = element("div.canvas");
    this.svg = d3.select(this.canvas).append("svg").attr("aria-hidden", "true");
    this.root.eachBefore(node => {
      node.card = operatorCard(node.data, this.totalMs, () => onSelect(node.data));
      this.canvas.append(node.card);
    });
    this.extent = element("div.extent", this.canvas);
    this.viewport = element("div.viewport", this.extent);
  }

  /** The diagram under a bar with the legend and the zoom buttons. Call layOut once it is on the page. */
  panel(...legends) {
    return element("div.panel",
      element("div.bar", ...legends, element("span.controls",
        withTitle(button("button", () => this.zoom(this.scale / 1.25), "\u2212"), "Zoom out"),
        withTitle(button("button", () => this.zoom(this.scale * 1.25), "+"), "Zoom in"),
        withTitle(button("button", () => this.zoom(this.fittingScale()), "Fit"), "Fit the width"))),
      this.viewport);
  }

  /** D3 places the cards across; down, each level is as high as its tallest card. */
  layOut() {
    d3.tree().nodeSize([CARD_WIDTH + CARD_GAP, 1]).separation(() => 1)(this.root);
    const nodes = this.root.descendants();
    const left = d3.min(nodes, node => node.x) - CARD_WIDTH / 2 - MARGIN;
    let top = MARGIN;
    for (const level of d3.group(nodes, node => node.depth).values()) {
      const levelBottom = top + d3.max(level, node => node.card.offsetHeight);
      for (const node of level) {
        Object.assign(node, {x: node.x - left, y: top, bottom: top + node.card.offsetHeight, levelBottom});
      }
      this.height = levelBottom + MARGIN;
      top = levelBottom + (level.some(node => node.children?.length > 1) ? LEVEL_GAP : CHAIN_GAP);
    }
    for (const node of nodes) {
      Object.assign(node.card.style, {left: node.x - CARD_WIDTH / 2 + "px", top: node.y + "px"});
    }
    this.width = d3.max(nodes, node => node.x) + CARD_WIDTH / 2 + MARGIN;
    this.svg.attr("width", this.width).attr("height", this.height);
    this.drawEdges();
    this.zoom(Math.max(SMALLEST_FIT, this.fittingScale()));
    this.viewport.scrollLeft = this.root.x * this.scale - this.viewport.clientWidth / 2;
  }

  drawEdges() {
    const inputs = this.root.descendants().slice(1);
    const most = Math.max(100, d3.max(inputs, node => rowsOf(node.data)) ?? 0);
    // The cube root keeps both a few rows and millions of them in sight.
    const width = d3.scalePow().exponent(1 / 3).domain([0, most]).range([1, 18]);
    this.svg.selectAll("path").data(inputs).join("path")
      .attr("class", "edge")
      .attr("data-rows", node => rowsOf(node.data))
      .attr("stroke-width", node => width(rowsOf(node.data) ?? 0))
      .attr("d", node => {
        const {parent} = node;
        const x = parent.x + CARD_WIDTH * 0.6 * ((parent.children.indexOf(node) + 0.5) / parent.children.length - 0.5);
        const curve = d3.linkVertical()({source: [node.x, node.y], target: [x, parent.levelBottom]});
        return curve + "V" + (parent.bottom - 1);
      });
    // A label goes on the side to which its edge does not bend.
    const side = node => node.x < node.parent.x ? -1 : 1;
    this.svg.selectAll("text").data(inputs.filter(node => node.parent.children.length > 1)).join("text")
      .attr("class", "edge-label")
      .attr("text-anchor", node => side(node) < 0 ? "end" : "start")
      .attr("x", node => node.x + side(node) * (width(rowsOf(node.data) ?? 0) / 2 + 6))
      .attr("y", node => node.y - 6)
      .text(({data: operator}) =>
        [operator.role, rowsOf(operator) !== undefined && format.short(rowsOf(operator))].filter(Boolean).join(": "));
  }

  fittingScale() {
    return Math.min(1, this.viewport.clientWidth / this.width);
  }

  zoom(scale) {
    this.scale = Math.min(2, Math.max(0.1, scale));
    this.canvas.style.transform = `scale(${this.scale})`;
    this.extent.style.width = Math.floor(this.width * this.scale) + "px";
    this.extent.style.height = Math.ceil(this.height * this.scale) + "px";
  }

  /** Marks an operator's card, and returns it. */
  mark(operator) {
    this.root.each(node => node.card.setAttribute("aria-current", node.data === operator));
    return this.root.find(node => node.data === operator).card;
  }
}
