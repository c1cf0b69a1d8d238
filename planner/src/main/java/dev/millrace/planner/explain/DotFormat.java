package dev.millrace.planner.explain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** A report in Graphviz's language. Rows flow upwards, along edges whose width grows with their number. */
final class DotFormat {
    private static final int LABEL_WIDTH = 48;
    private static final int HEADING_WIDTH = 110;
    /** A longer text is cut, as a box of that size would hide the plan's shape. */
    private static final int MAX_LINES = 8;

    private static final int MAX_ALTERNATIVES = 4;
    private static final double MAX_EDGE_WIDTH = 9;

    private static final String ENGINE_FILL = "#e3eefb";
    private static final String H2_FILL = "#fdf3d7";
    private static final String PLAIN_FILL = "#f1f1f1";
    private static final String HOT_FILL = "#fbd5c8";
    private static final String CHANGED_FILL = "#d9f2dc";

    private final StringBuilder dot = new StringBuilder();

    private DotFormat() {}

    static String render(Report report) {
        DotFormat format = new DotFormat();
        format.dot.append("""
                digraph plan {
                  graph [ordering=out, labelloc=t, labeljust=l, fontname=Helvetica, fontsize=11, ranksep=0.3, pad=0.2];
                  node [shape=box, style="rounded,filled", color="#8a94a0", fontname=Helvetica, fontsize=10];
                  edge [color="#8a94a0", arrowhead=none, fontname=Helvetica, fontsize=9];
                """);
        format.dot
                .append("  label=<")
                .append(paragraphs(Remarks.heading(report), HEADING_WIDTH))
                .append("<br/> >;\n");
        if (!report.rewrites().isEmpty()) {
            format.rewrites(report.rewrites());
        } else if (!report.memo().isEmpty()) {
            report.memo().forEach(format::group);
        } else if (report.plan() != null) {
            format.operator(report.plan(), "n");
        } else {
            format.node("n1", "H2", List.of("runs the original text"), H2_FILL, "");
        }
        return format.dot.append("}\n").toString();
    }

    private void rewrites(List<RewriteStep> steps) {
        for (int number = 0; number < steps.size(); number++) {
            RewriteStep step = steps.get(number);
            dot.append("  subgraph cluster_")
                    .append(number)
                    .append(" {\n  color=\"#c5cbd2\";\n  label=<")
                    .append(paragraphs(List.of(number + ". " + Remarks.title(step)), LABEL_WIDTH))
                    .append(">;\n");
            operator(step.plan(), "s" + number + "n");
            dot.append("  }\n");
        }
    }

    /** @param prefix makes the operators' ids unique in the graph */
    private void operator(OperatorView operator, String prefix) {
        List<String> texts = new ArrayList<>(List.of(operator.label().detail()));
        texts.addAll(Remarks.about(operator));
        OperatorView.Outcome outcome = operator.outcome();
        if (outcome != null && outcome.actual().runs() > 0) {
            Report.Memory memory = outcome.actual().memory();
            texts.add(Figures.duration((double) outcome.actual().nanos()) + " (" + Figures.percent(outcome.share())
                    + ")"
                    + (memory.peakBytes() == 0 ? "" : ", " + Figures.bytes(memory.peakBytes()))
                    + (memory.spilledBytes() == 0 ? "" : ", " + Figures.bytes(memory.spilledBytes()) + " spilled"));
        }
        boolean misestimated = outcome != null && outcome.misestimate().isPresent();
        node(
                prefix + operator.id(),
                operator.label().operator(),
                texts,
                fill(operator),
                misestimated ? ", color=\"#c62828\", penwidth=2" : "");
        for (OperatorView input : operator.inputs()) {
            operator(input, prefix);
            double rows = input.outcome() == null
                    ? input.estimatedRows().orElse(0)
                    : (double) input.outcome().actual().rows();
            dot.append(String.format(
                    Locale.ENGLISH,
                    "  %s%d -> %s%d [penwidth=%.1f, label=\"%s\"];\n",
                    prefix,
                    operator.id(),
                    prefix,
                    input.id(),
                    Math.min(MAX_EDGE_WIDTH, 1 + Math.log10(rows + 1)),
                    flow(input)));
        }
    }

    private void group(GroupView group) {
        List<GroupView.Option> options = group.alternatives();
        List<String> texts = new ArrayList<>();
        Set<Integer> inputs = new TreeSet<>();
        Set<Integer> chosenInputs = new HashSet<>();
        for (int index = 0; index < options.size(); index++) {
            GroupView.Option option = options.get(index);
            if (index < MAX_ALTERNATIVES || option.chosen()) {
                String cost = option.totalCost().isPresent()
                        ? Figures.duration(option.totalCost().getAsDouble())
                        : "pruned";
                texts.add((option.chosen() ? "* " : "") + cost + ": " + option.line());
            }
            // The edges of all alternatives would take Graphviz minutes to lay out.
            if (index == 0 || option.chosen()) {
                inputs.addAll(option.inputs());
                chosenInputs.addAll(option.chosen() ? option.inputs() : List.of());
            }
        }
        if (options.size() > texts.size()) {
            texts.add("and " + (options.size() - texts.size()) + " more");
        }
        node("g" + group.id(), group.title(), texts, group.isChosen() ? ENGINE_FILL : PLAIN_FILL, "");
        inputs.remove(group.id());
        inputs.forEach(input -> dot.append("  g")
                .append(group.id())
                .append(" -> g")
                .append(input)
                .append(chosenInputs.contains(input) ? " [penwidth=3];\n" : " [style=dashed];\n"));
    }

    private void node(String name, String title, List<String> texts, String fill, String attributes) {
        dot.append("  ")
                .append(name)
                .append(" [fillcolor=\"")
                .append(fill)
                .append('"')
                .append(attributes)
                .append(", label=<<b>")
                .append(paragraphs(List.of(title), LABEL_WIDTH))
                .append("</b>")
                .append(paragraphs(texts, LABEL_WIDTH))
                .append(">];\n");
    }

    private static String fill(OperatorView operator) {
        if (operator.changed()) {
            return CHANGED_FILL;
        }
        if (operator.outcome() != null && operator.outcome().isHot()) {
            return HOT_FILL;
        }
        if (operator.location() == null) {
            return PLAIN_FILL;
        }
        return operator.location().equals(OperatorView.IN_H2) ? H2_FILL : ENGINE_FILL;
    }

    /** The label of the edge from an operator. It holds no text of the user's. */
    private static String flow(OperatorView operator) {
        StringJoiner label = new StringJoiner("\\l  ", "  ", "\\l");
        if (!operator.traits().isEmpty()) {
            label.add(String.join(", ", operator.traits()));
        }
        if (operator.outcome() != null) {
            Actual actual = operator.outcome().actual();
            label.add(actual.runs() == 0 ? "not run" : Figures.rows((double) actual.rows()));
        }
        operator.estimatedRows()
                .ifPresent(rows -> label.add(
                        operator.outcome() == null ? "~" + Figures.rows(rows) : "estimated " + Figures.count(rows)));
        return label.toString();
    }

    /** Texts as left-aligned lines of an HTML-like label. */
    private static String paragraphs(List<String> texts, int width) {
        StringBuilder label = new StringBuilder();
        for (String text : texts) {
            for (String line : wrapped(Figures.printable(text), width)) {
                // Graphviz expands \N and its kin even here.
                label.append(line.replace("&", "&amp;")
                                .replace("<", "&lt;")
                                .replace(">", "&gt;")
                                .replace("]", "&#93;")
                                .replace("\\", "\\\\"))
                        .append("<br align=\"left\"/>");
            }
        }
        return label.toString();
    }

    private static List<String> wrapped(String text, int width) {
        List<String> lines = new ArrayList<>();
        String rest = text.strip();
        while (rest.length() > width && lines.size() < MAX_LINES) {
            int space = rest.lastIndexOf(' ', width);
            int end = space > 0 ? space : rest.offsetByCodePoints(0, width / 2);
            lines.add(rest.substring(0, end));
            rest = rest.substring(end).strip();
        }
        if (!rest.isEmpty()) {
            lines.add(rest.length() > width ? "..." : rest);
        }
        return lines;
    }
}
