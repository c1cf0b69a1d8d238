// The page of millrace explain.

const SHORT_QUERY_LINES = 8;

function queryFigures({estimatedMs = {}, analysis}) {
  const figures = [
    estimatedMs.original !== undefined
      && figure("H2 estimate", format.time(estimatedMs.original), "for the query as written"),
    estimatedMs.plan !== undefined && figure("Plan estimate", format.time(estimatedMs.plan), "for Millrace's best plan"),
  ];
  if (analysis) {
    const {parsingMs = 0, rewritingMs = 0, cascadesMs = 0, loadingMs, executionMs = 0, peakBytes} = analysis;
    figures.push(
      figure("Planning", format.time(parsingMs + rewritingMs + cascadesMs),
        `parsing ${format.time(parsingMs)}, rewriting ${format.time(rewritingMs)}, search ${format.time(cascadesMs)}`),
      loadingMs >= 1 && figure("Loading", format.time(loadingMs), "reading or checking columns"),
      figure("Execution", format.time(executionMs),
        analysis.rows !== undefined && format.rows(analysis.rows) + " returned"),
      peakBytes > 0 && figure("Peak memory", format.bytes(peakBytes),
        analysis.spilledBytes ? format.bytes(analysis.spilledBytes) + " spilled to disk" : "nothing spilled"));
  }
  if (data.firstRunMs !== undefined) {
    figures.push(figure("First run", format.time(data.firstRunMs), "on a cold JVM; the other figures are the second's"));
  }
  return figures.some(Boolean) && element("section.figures", figures);
}

function diffView(lines) {
  const kinds = {"+": "span.added", "-": "span.removed"};
  return element("pre.diff", lines.map(line => element(kinds[line[0]] ?? "span", line)));
}

function showRewrites(container, steps) {
  let current = 0;
  const choices = steps.map((step, index) =>
    button("button.choice.clipped", () => show(index), index === 0 ? "As written" : `${index}. ${step.rewriter}`));
  const previous = button("button.previous", () => show(current - 1), "\u2190 Previous");
  const next = button("button.next", () => show(current + 1), "Next \u2192");
  const heading = element("h2");
  const description = element("div");
  const picture = element("div");

  function show(index) {
    current = Math.min(steps.length - 1, Math.max(0, index));
    const step = steps[current];
    choices.forEach((choice, place) => choice.setAttribute("aria-current", place === current));
    previous.disabled = current === 0;
    next.disabled = current === steps.length - 1;
    heading.textContent = current === 0 ? "As written" : `Step ${current} of ${steps.length - 1}: ${step.rewriter}`;
    description.replaceChildren(
      element("p.padded", step.description,
        step.rules?.length > 0 && element("span.muted", " Rules: " + step.rules.join(", "))),
      diffView(step.diff));
    const diagram = new Diagram(step.plan, operator => diagram.mark(operator));
    picture.replaceChildren(diagram.panel(
      current > 0 && legend(element("span.tag.good", "changed"), "added or changed by this step")));
    diagram.layOut();
  }

  document.addEventListener("keydown", event => {
    const move = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (move && !container.hidden && !event.altKey && !event.metaKey) {
      show(current + move);
    }
  });
  container.append(element("div.with-side.steps",
    element("nav.side.panel", element("h3.padded", "Steps"), choices),
    element("div.stack",
      element("div.panel.step", element("div.bar", heading, element("span.controls", previous, next)), description),
      picture)));
  show(0);
}

/** Each view is a label and a function that fills a container, which is called when the view is first shown. */
function tabs(views) {
  const containers = views.map(() => element("section.stack"));
  const buttons = views.map(([label], index) => button("button", () => choose(index), label));
  const bar = element("div.tabs", buttons);
  bar.setAttribute("role", "tablist");

  function choose(chosen) {
    buttons.forEach((tab, index) => {
      tab.setAttribute("role", "tab");
      tab.setAttribute("aria-selected", index === chosen);
      containers[index].hidden = index !== chosen;
    });
    if (!containers[chosen].hasChildNodes()) {
      views[chosen][1](containers[chosen]);
    }
  }
  return {nodes: [bar, ...containers], choose};
}

function showExplanation() {
  const views = [["Plan", container => showPlan(container, data.explained)]];
  if (data.rewrites?.length > 0) {
    views.push([`Rewrites (${data.rewrites.length - 1})`, container => showRewrites(container, data.rewrites)]);
  }
  const {nodes, choose} = tabs(views);
  showPage(data.title || "Query plan",
    routeView(data.explained, data.notes),
    queryFigures(data.explained),
    listing("Query", data.sql, data.sql.split("\n").length <= SHORT_QUERY_LINES),
    nodes);
  choose(0);
}

showExplanation();
