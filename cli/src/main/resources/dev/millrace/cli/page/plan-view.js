// The JSON of EXPLAIN MILLRACE: the route, and the diagram beside the details of one operator.

const SLOWEST_SHOWN = 5;

/** The route with its reason, and whatever the user should know besides. */
function routeView(explained, notes) {
  return [
    element("p.route", routeTag(explained.route), " ", explained.reason),
    explained.remedy && element("p.note", "Remedy: " + explained.remedy),
    ...[...explained.warnings ?? [], ...notes].map(note => element("p.note", note)),
  ];
}

function operatorFacts({location, role, parallel, estimatedRows, actual = {}}) {
  const some = (value, show) => value ? show(value) : undefined;
  const known = (value, show) => value === undefined ? undefined : show(value);
  return [
    ["Runs in", known(location, place => place === "h2" ? "H2" : "the engine")],
    ["Role", role],
    ["Threads", some(parallel, () => "several")],
    ["Estimated rows", known(estimatedRows, format.count)],
    ["Actual rows", known(actual.rows, format.count)],
    ["Started", actual.runs === 1 ? undefined : known(actual.runs, runs => format.count(runs) + " times")],
    ["Own time", known(actual.timeMs, format.time)],
    ["Of that, loading", some(actual.loadingMs, format.time)],
    ["Peak memory", some(actual.peakBytes, format.bytes)],
    ["Spilled to disk", some(actual.spilledBytes, format.bytes)],
    ["Segments skipped", some(actual.segments, all => (actual.segmentsSkipped ?? 0) + " of " + all)],
    ["Ruled out by joins", some(actual.rowsRemovedByDynamicFilters, format.rows)],
    ["Keys looked up", some(actual.lookUps, format.count)],
  ].filter(([, value]) => value !== undefined);
}

function operatorDetails(operator) {
  const misestimate = operator.actual?.misestimate;
  return [
    element("h2", operator.operator),
    operator.detail && element("pre.wrapped", operator.detail),
    element("dl", operatorFacts(operator).flatMap(([name, value]) => [element("dt", name), element("dd", value)])),
    misestimate !== undefined
      && element("p.note", misestimateText(misestimate) + (startsMisestimate(operator) ? "" : ", as for its input")),
    operator.sql && [element("h3", "SQL sent to H2"), element("pre.wrapped", operator.sql)],
    operator.parameters?.length > 0
      && element("pre.wrapped", operator.parameters.map((value, index) => `?${index + 1} = ${value}`).join("\n")),
  ].flat();
}

function slowestList(slowest, totalMs, onChoose) {
  return element("div.panel", element("h3.padded", "Where the time went"), slowest.map(operator =>
    button("button.choice", () => onChoose(operator),
      element("span.spread",
        element("span.clipped", element("strong", operator.operator), " ", operator.detail),
        element("span", format.percent(operator.actual.timeMs / totalMs))),
      shareBar(operator.actual.timeMs / totalMs, operator.actual.hot))));
}

function diagramLegends({operators}) {
  const any = test => operators.some(test);
  return [
    any(operator => operator.location === "engine") && legend(element("span.swatch.engine"), "in the engine"),
    any(operator => operator.location === "h2") && legend(element("span.swatch.h2"), "in H2"),
    any(operator => operator.actual?.hot) && legend(element("span.tag.bad", "hot"), "a fifth of the time or more"),
    any(operator => operator.actual?.misestimate !== undefined)
      && legend(element("span.tag.warn", "estimate"), "goes wrong here, tenfold or more"),
    element("span.legend", `Wider edges carry more ${any(operator => operator.actual) ? "" : "estimated "}rows`),
  ];
}

function showDiagram(container, plan) {
  const details = element("div.panel.padded.details");
  const select = operator => {
    details.replaceChildren(element("div.stack", operatorDetails(operator)));
    return diagram.mark(operator);
  };
  const diagram = new Diagram(plan, select);
  const slowest = diagram.operators.filter(operator => operator.actual?.timeMs > 0)
    .sort((left, right) => right.actual.timeMs - left.actual.timeMs).slice(0, SLOWEST_SHOWN);
  const reveal = operator => select(operator).scrollIntoView({block: "center", inline: "center"});
  container.append(element("div.with-side",
    diagram.panel(diagramLegends(diagram).filter(Boolean)),
    element("aside.side.stack", details, slowest.length > 0 && slowestList(slowest, diagram.totalMs, reveal))));
  diagram.layOut();
  select(slowest[0] ?? plan);
}

/** Fills a container that is already on the page, as the cards have to be measured. */
function showPlan(container, explained) {
  if (explained.plan) {
    showDiagram(container, explained.plan);
  }
  if (explained.sql) {
    container.append(listing("The statement sent to the server", explained.sql, true));
  }
  if (explained.h2Plan) {
    container.append(listing("H2's own plan", explained.h2Plan, true));
  }
}
