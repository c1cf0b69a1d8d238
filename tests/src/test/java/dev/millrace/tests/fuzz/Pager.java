package dev.millrace.tests.fuzz;

import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.tests.harness.Answer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Reads one query page by page in mode auto, and between the pages changes all that a route could depend on. */
final class Pager {
    private static final int MOST_PAGES = 6;

    /** H2's partial sort picks its pivots at random, so its pages over ties can be stable by luck. */
    private static final int STABILITY_TRIALS = 200;

    private final Arena arena;
    private final Dice dice;
    private final Question query;
    private final List<String> allRows;
    private final Style style;
    private final int pageRows;

    /** How an application asks for a page. */
    enum Style {
        LIMIT_LITERALS,
        FETCH_LITERALS,
        LIMIT_PARAMETERS,
        /** It fetches all rows up to the end of the page, and skips those of the earlier ones. */
        MAX_ROWS
    }

    /** What came of reading all pages. */
    enum Outcome {
        /** The pages hold each row once. */
        COMPLETE,
        /** H2's own pages fail, or repeat or lose rows, so nothing is owed. */
        UNSTABLE_IN_H2,
        BROKEN
    }

    /**
     * @param routes of the pages that Millrace was asked for
     * @param detail each page's query, circumstances, route and rows
     */
    record Reading(Outcome outcome, List<String> routes, String detail) {}

    /** @param answered a query without a limit, of which H2 has at least two rows */
    Pager(Arena arena, Dice dice, Round.Answered answered) {
        this.arena = arena;
        this.dice = dice;
        this.query = answered.question();
        this.allRows = answered.h2().rows();
        this.style = dice.pick(List.of(Style.values()));
        int pages = dice.between(2, Math.min(MOST_PAGES, allRows.size()));
        this.pageRows = (allRows.size() + pages - 1) / pages;
    }

    Reading read() throws SQLException {
        if (!isStableInH2(0)) {
            return new Reading(Outcome.UNSTABLE_IN_H2, List.of(), "");
        }
        List<String> rows = new ArrayList<>();
        List<String> routes = new ArrayList<>();
        StringBuilder detail = new StringBuilder("H2: " + allRows);
        boolean failed = false;
        for (int offset = 0; offset < allRows.size(); offset += pageRows) {
            String disturbance = disturb();
            Tuning tuning = new Tuning(
                    "auto", dice.between(1, 3), List.of(), dice.percent(35) ? 0 : dice.seed(), Shortage.random(dice));
            Question page = page(query.body(), offset);
            Arena.Reply reply = arena.askMillrace(page, tuning);
            failed |= reply.answer().failure().isPresent() || reply.routing().code() == ReasonCode.INTERNAL_ERROR;
            List<String> own = rowsOfPage(reply.answer(), offset);
            rows.addAll(own);
            routes.add(reply.routing().route());
            detail.append("%n%s%n  parameters %s, max rows %d, %s, %s%n  %s: %s"
                    .formatted(
                            page.sql(),
                            page.body().parameters(),
                            page.maxRows(),
                            disturbance,
                            tuning,
                            reply.routing(),
                            reply.answer().failure().map(String::valueOf).orElse(own.toString())));
        }
        if (!failed && isComplete(rows)) {
            return new Reading(Outcome.COMPLETE, routes, "");
        }
        boolean owed = failed || IntStream.rangeClosed(1, STABILITY_TRIALS).allMatch(this::isStableInH2);
        return new Reading(owed ? Outcome.BROKEN : Outcome.UNSTABLE_IN_H2, routes, detail.toString());
    }

    private String disturb() throws SQLException {
        int choice = dice.below(10);
        if (choice < 2) {
            arena.evictColumns();
            return "empty store";
        }
        if (choice < 4) {
            arena.reconnect();
            return "new connection";
        }
        return "same connection";
    }

    /** @param trial makes the text new to H2's result cache */
    private boolean isStableInH2(int trial) {
        Fragment body = Fragment.of("# /* trial # */", query.body(), trial);
        List<String> rows = new ArrayList<>();
        for (int offset = 0; offset < allRows.size(); offset += pageRows) {
            Optional<Answer> page = arena.askH2(page(body, offset));
            if (page.isEmpty() || page.get().failure().isPresent()) {
                return false;
            }
            rows.addAll(rowsOfPage(page.get(), offset));
        }
        return isComplete(rows);
    }

    private Question page(Fragment body, int offset) {
        return switch (style) {
            case LIMIT_LITERALS -> Question.of(Fragment.of("# LIMIT # OFFSET #", body, pageRows, offset));
            // As Hibernate does, this leaves the offset out of the first page.
            case FETCH_LITERALS ->
                Question.of(Fragment.of(
                        "## FETCH FIRST # ROWS ONLY",
                        body,
                        offset == 0 ? "" : " OFFSET " + offset + " ROWS",
                        pageRows));
            case LIMIT_PARAMETERS ->
                Question.of(Fragment.of(
                        "# LIMIT # OFFSET #", body, Fragment.parameter(pageRows), Fragment.parameter(offset)));
            case MAX_ROWS -> new Question(body, 0, "", offset + pageRows);
        };
    }

    private List<String> rowsOfPage(Answer answer, int offset) {
        return answer.rows().stream().skip(style == Style.MAX_ROWS ? offset : 0).toList();
    }

    private boolean isComplete(List<String> rows) {
        return rows.size() == allRows.size()
                && Judge.includes(Lists.map(allRows, Judge::byValue), Lists.map(rows, Judge::byValue));
    }
}
