package dev.millrace.planner.template;

import dev.millrace.planner.plan.DistinctLimitNode;
import dev.millrace.planner.plan.H2QueryNode;
import dev.millrace.planner.plan.LimitNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.Plans;
import dev.millrace.planner.plan.ProjectNode;
import dev.millrace.planner.plan.TopNNode;
import dev.millrace.planner.plan.WithNode;
import dev.millrace.planner.property.RowBounds;

/**
 * The offset and the count of a query's outermost row limit.
 *
 * <p>A template for any page is planned with numbers beyond every real one. Rewriters copy them to where only so many
 * rows are needed, which is right for smaller numbers too. They may also drop a limit that seems to cut nothing off, so
 * {@link #fill} restores that.
 */
record Page(long offset, long count) {
    /** Stands for a query that has no such limit. */
    static final Page NONE = new Page(0, LimitNode.ALL);

    /** A plan for any page fetches columns row by row, which would be slow for longer ones. */
    private static final long LONGEST_SHARED = 5000;

    private static final long ANY_COUNT = 1L << 50;
    private static final long ANY_OFFSET = 1L << 51;

    static Page of(Plan bound) {
        Plan top = bound;
        while (top instanceof WithNode || top instanceof ProjectNode) {
            top = top instanceof WithNode with ? with.body() : ((ProjectNode) top).input();
        }
        return top instanceof LimitNode limit
                        && limit.ties().isEmpty()
                        && limit.count() > 0
                        && !Plans.contains(bound, Page::looksLikeAnyPage)
                ? new Page(limit.offset(), limit.count())
                : NONE;
    }

    /** What all pages are planned as that skip rows if this does, and end if this does.  */
    Page any() {

        return new Page(offset == 0 ? 0 : ANY_OFFSET, count == LimitNode.ALL ? count : ANY_COUNT);
    }

    /** The page of a template that this one can share with others: {@link #any}, unless it is long. */
    Page shared() {
        return count > LONGEST_SHARED && count != LimitNode.ALL ? this : any();
    }

    /** A bound plan with this page in the place of its own. */
    Plan replaceIn(Plan bound) {
        if (equals(NONE)) {
            return bound;
        }
        if (bound instanceof WithNode with) {
            return new WithNode(with.cte(), with.definition(), replaceIn(with.body()));
        }
        return bound instanceof LimitNode limit
                ? new LimitNode(limit.input(), offset, count)
                : Plans.mapInputs(bound, this::replaceIn);
    }

    /** Whether a plan that was made for this page still skips its rows, rather than take them for all there are. */
    boolean isSkippedIn(Plan physical) {
        return offset == 0
                || Plans.contains(
                        physical,
                        node -> (node instanceof LimitNode limit && limit.offset() == offset)
                                || (node instanceof H2QueryNode query && isSkippedIn(query.source())));
    }

    /** One operator of a plan for {@link #any} page, with the numbers of this one. */
    Plan fill(Plan node) {
        if (equals(NONE)) {
            return node;
        }
        if (node instanceof LimitNode limit) {
            return new LimitNode(
                    limit.input(), real(limit.offset()), real(limit.count()), limit.ties(), limit.partial());
        }
        if (node instanceof TopNNode top) {
            return new TopNNode(top.input(), top.keys(), real(top.count()));
        }
        return node instanceof DistinctLimitNode distinct
                ? new DistinctLimitNode(distinct.input(), distinct.keys(), real(distinct.count()))
                : node;
    }

    /** The filled plan, ending with this page for certain. */
    Plan enforce(Plan physical) {
        if (physical instanceof WithNode with) {
            return new WithNode(with.cte(), with.definition(), enforce(with.body()));
        }
        return RowBounds.atMost(physical) <= count ? physical : new LimitNode(physical, 0, count);
    }

    private long real(long planned) {
        if (planned == ANY_OFFSET + ANY_COUNT) {
            return offset + count;
        }
        return planned == ANY_OFFSET ? offset : planned == ANY_COUNT ? count : planned;
    }

    private static boolean looksLikeAnyPage(Plan node) {
        return node instanceof LimitNode limit
                && (limit.offset() > LimitNode.LARGEST_REAL
                        || (limit.count() > LimitNode.LARGEST_REAL && limit.count() != LimitNode.ALL));
    }
}
