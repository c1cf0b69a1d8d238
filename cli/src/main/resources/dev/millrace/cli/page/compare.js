// The report of millrace compare.

const ANSWER_TAGS = {same: ".good", equivalent: ".good", unchecked: ".warn", skipped: "", FAILED: ".bad", DIFFERS: ".bad"};
const CHART = {minWidth: 760, row: 40, bar: 12, top: 30, names: 320, values: 90, gains: 90};

function totalFigure(label, {h2, millrace, speedup, rated, meanSpeedup}) {
  return figure(label, speedup, `H2 ${h2.text}, Millrace ${millrace.text}; geometric mean of ${rated}: ${meanSpeedup}`);
}

function totalFigures({totals, answers, statements}) {
  const wrong = statements.filter(statement => statement.answer === "DIFFERS").length;
  const right = statements.filter(statement => ANSWER_TAGS[statement.answer] === ".good").length;
  const tried = statements.filter(statement => statement.answer !== "skipped").length;
  return element("section.figures",
    totals && [
      totalFigure("Warm runs: speed-up of the total", totals.warm),
      totalFigure("First runs: speed-up of the total", totals.first),
    ],
    figure("Answers", wrong > 0 ? `${wrong} ${wrong === 1 ? "differs" : "differ"}` : `${right} of ${tried} agree`, answers));
}

/** SVG has no text-overflow. */
function fitText(node, text, width) {
  const characters = [...text].slice(0, 80);
  node.textContent = text;
  while (node.getComputedTextLength() > width && characters.pop()) {
    node.textContent = characters.join("") + "\u2026";
  }
}

/** Two bars for each query, for its first or its warm runs. The scale is logarithmic, as times in one file can be a million-fold apart. */
function drawChart(container, statements, runs) {
  const width = Math.max(CHART.minWidth, container.clientWidth);
  const height = CHART.top + statements.length * CHART.row + 8;
  const [least, most] = d3.extent(statements.flatMap(({first, warm}) =>
    [first.h2.ms, first.millrace.ms, warm.h2.ms, warm.millrace.ms]));
  const powers = d3.range(Math.floor(Math.log10(least / 1.5)), Math.ceil(Math.log10(most)) + 1).map(power => 10 ** power);
  const x = d3.scaleLog([powers[0], powers.at(-1)], [CHART.names, width - CHART.values - CHART.gains]);
  const svg = d3.select(container).append("svg").attr("class", "chart").attr("viewBox", [0, 0, width, height])
    .attr("role", "img").attr("aria-label", `The ${runs} runs of the table below`).style("min-width", CHART.minWidth + "px");
  const text = (parent, style, left, top, anchor) =>
    parent.append("text").attr("class", style).attr("x", left).attr("y", top).attr("text-anchor", anchor);

  const ticks = svg.append("g").selectAll("g").data(powers).join("g");
  ticks.append("line").attr("x1", x).attr("x2", x).attr("y1", CHART.top - 4).attr("y2", height - 8);
  text(ticks, "faint", x, 18, "middle").text(ms => ms >= 1000 ? format.count(ms / 1000) + " s" : +ms.toPrecision(1) + " ms");
  text(svg, "faint", width - 16, 18, "end").text("speed-up");

  const rows = svg.append("g").selectAll("g").data(statements).join("g")
    .attr("transform", (statement, index) => `translate(0,${CHART.top + index * CHART.row})`);
  rows.append("title").text(statement => statement.name);
  text(rows, "faint", 44, 23, "end").text(statement => statement.line);
  text(rows, "", 56, 23, "start").each((statement, index, nodes) => fitText(nodes[index], statement.name, CHART.names - 68));
  for (const [side, style, top] of [["h2", "h2", 6], ["millrace", "engine", 8 + CHART.bar]]) {
    rows.append("rect").attr("class", style).attr("x", CHART.names).attr("y", top).attr("rx", 2)
      .attr("height", CHART.bar).attr("width", statement => x(statement[runs][side].ms) - CHART.names);
    text(rows, "faint", statement => x(statement[runs][side].ms) + 6, top + 10, "start")
      .text(statement => statement[runs][side].text);
  }
  text(rows, "gain", width - 16, 23, "end").text(statement => statement[runs].speedup);
}

/** A statement's row, and below it one for its SQL and plan, which is filled when it is first opened. */
function statementRows(statement) {
  const content = element("div.stack");
  const opened = element("tr.opened", element("td", content));
  const toggle = element("button.toggle.clipped", statement.name);
  const number = value => element("td.number", value ?? "\u2013");
  const row = element("tr.statement",
    number(String(statement.line)),
    element("td", toggle, element("p.muted", statement.reason), element("p.muted", statement.detail)),
    [statement.first, statement.warm].flatMap(runs =>
      [number(runs?.h2.text), number(runs?.millrace.text), number(runs && element("strong", runs.speedup))]),
    number(statement.rows === undefined ? undefined : format.count(statement.rows)),
    element("td", statement.route && routeTag(statement.route)),
    element("td", element("span.tag" + ANSWER_TAGS[statement.answer], statement.answer)));
  opened.firstChild.colSpan = row.children.length;
  opened.hidden = true;
  toggle.setAttribute("aria-expanded", false);
  row.addEventListener("click", () => {
    opened.hidden = !opened.hidden;
    toggle.setAttribute("aria-expanded", !opened.hidden);
    if (!content.hasChildNodes()) {
      const {explained, notes = [], sql} = statement;
      const remarks = explained ? routeView(explained, notes) : notes.map(note => element("p.note", note));
      content.append(...remarks.filter(Boolean), listing("SQL", sql, true));
      showPlan(content, explained ?? {});
    }
  });
  return [row, opened];
}

function statementTable(statements) {
  const heading = (selector, text, width) => {
    const cell = element(selector, text);
    cell.style.width = width;
    return cell;
  };
  return element("table",
    element("thead", element("tr",
      heading("th.number", "Line", "60px"),
      heading("th", "Query", "auto"),
      ["First", "Warm"].flatMap(runs => ["H2", "Millrace", "Speed-up"]
        .map(text => heading("th.number", [element("p.muted", runs), text], "100px"))),
      heading("th.number", "Rows", "88px"),
      heading("th", "Route", "96px"),
      heading("th", "Answer", "108px"))),
    element("tbody", statements.flatMap(statementRows)));
}

function chartPanel(title, chart) {
  return element("section.panel",
    element("div.bar",
      element("h2", title),
      legend(element("span.swatch.h2"), "H2"),
      legend(element("span.swatch.engine"), "Millrace"),
      element("span.legend", "Logarithmic scale; shorter is faster")),
    chart);
}

function showComparison() {
  const timed = data.statements.filter(statement => statement.warm);
  const charts = timed.length === 0 ? [] : [["warm", "Warm runs"], ["first", "First runs"]]
    .map(([runs, title]) => ({runs, title, chart: element("div.scrolls")}));
  showPage(`H2 and Millrace on ${data.source}`,
    totalFigures(data),
    ...charts.map(({title, chart}) => chartPanel(title, chart)),
    element("section.panel",
      element("div.bar", element("h2", "Statements"), element("span.legend", "Open one for its SQL and plan")),
      element("div.scrolls", statementTable(data.statements))),
    element("p.muted", data.method));
  charts.forEach(({runs, chart}) => drawChart(chart, timed, runs));
}

showComparison();
