package dev.millrace.executor.evaluate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.Comparand;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.LongRanges;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.ObjectVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Domain;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tests a value against constants: comparisons, BETWEEN, IN lists and NULL tests, in any combination. */
final class DomainCondition implements FusableCondition {
    /** Searching so few is quicker than making an object of each row to hash it. */
    private static final int FEW_POINTS = 16;

    private final Evaluator operand;
    private final FusedLoop.Operand fused;
    private final Domain domain;
    private final TypeKind kind;
    private final boolean testsColumn;
    /** The allowed values, if they are all single points. */
    private final @Nullable Set<Object> points;

    private final VectorBuffer buffer;
    private final Reservation memory;
    private @Nullable LongCodec codec;
    private @Nullable LongRanges ranges;
    private Bounds @Nullable [] bounds;

    /** The ends of a range, ready for comparing. A point has only the lower. */
    private record Bounds(
            Domain.Range range,
            @Nullable Comparand low,
            @Nullable Comparand high) {
        /** Negative for a value below the range, and positive for one above it. */
        int sideOf(Comparand value) {
            int sign = low == null ? 1 : value.compare(low);
            if (high == null && range.high() != null) {
                return sign;
            }
            if (sign < (range.lowIncluded() ? 0 : 1)) {
                return -1;
            }
            return high != null && value.compare(high) > (range.highIncluded() ? 0 : -1) ? 1 : 0;
        }
    }

    /** Values that are the only ones allowed, or the only ones that are not. */
    record Points(List<Object> values, boolean allowed, boolean nullAllowed) {}

    DomainCondition(
            Evaluator operand, FusedLoop.Operand fused, Domain domain, Scalar tested, EvaluationContext context) {
        this.buffer = context.newBuffer();
        this.memory = context.memory();
        this.operand = operand;
        this.fused = fused;
        this.domain = domain;
        this.kind = tested.type().kind();
        this.testsColumn = tested instanceof Symbol;
        boolean hashable = (kind.isString() || kind == TypeKind.UUID)
                && domain.ranges().stream().allMatch(Domain.Range::isPoint);
        points = hashable
                ? new HashSet<>(Lists.map(domain.ranges(), range -> ValueOrder.canonical(kind, value(range.low()))))
                : null;
    }

    @Override
    public int select(Batch batch, int[] rows) {
        Vector vector = operand.evaluate(batch);
        if (vector instanceof LongVector longs) {
            return selectLongs(longs, batch.size(), rows);
        }
        boolean hashes = points != null && !(Comparand.sparesObjects(vector) && points.size() <= FEW_POINTS);
        Comparand values = new Comparand(vector, kind, domain.order());
        boolean mayHaveNulls = vector.mayHaveNulls();
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            boolean allowed = (mayHaveNulls && vector.isNull(row))
                    ? domain.nullAllowed()
                    : hashes ? isPoint(requireNonNull(vector.get(row))) : isInRange(values.at(row));
            rows[kept] = row;
            kept += allowed ? 1 : 0;
        }
        return kept;
    }

    @Override
    public boolean addTo(FusedLoop loop, Batch batch) {
        BoundedValues values = fused.of(batch);
        return values != null
                && values.encoding() instanceof LongCodec encoding
                && loop.requireInRanges(values, ranges(encoding));
    }

    /** Null unless it tests a column of VARCHAR itself, and only for equality. */
    @Nullable
    Points textPoints() {
        for (boolean allowed : new boolean[] {true, false}) {
            List<Domain.Range> listed = (allowed ? domain : domain.complement(false)).ranges();
            if (testsColumn && kind == TypeKind.VARCHAR && listed.stream().allMatch(Domain.Range::isPoint)) {
                return new Points(Lists.map(listed, range -> value(range.low())), allowed, domain.nullAllowed());
            }
        }
        return null;
    }

    private LongRanges ranges(LongCodec encoding) {
        if (ranges == null || codec != encoding) {
            codec = encoding;
            memory.release(ranges == null ? 0 : ranges.tableBytes());
            ranges = LongRanges.of(domain, encoding);
            memory.reserve(ranges.tableBytes());
        }
        return ranges;
    }

    private int selectLongs(LongVector vector, int count, int[] rows) {
        boolean[] nulls = vector.nulls();
        int kept = ranges(vector.codec()).select(vector, count, rows);
        if (nulls == null || !domain.nullAllowed()) {
            return LongLoops.dropNulls(nulls, rows, kept);
        }
        boolean[] allowed = buffer.nulls(count);
        System.arraycopy(nulls, 0, allowed, 0, count);
        for (int index = 0; index < kept; index++) {
            allowed[rows[index]] = true;
        }
        kept = 0;
        for (int row = 0; row < count; row++) {
            rows[kept] = row;
            kept += allowed[row] ? 1 : 0;
        }
        return kept;
    }

    private boolean isPoint(Object value) {
        return requireNonNull(points).contains(ValueOrder.canonical(kind, value));
    }

    private boolean isInRange(Comparand value) {
        Bounds[] sorted = bounds();
        int low = 0;
        int high = sorted.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int side = sorted[middle].sideOf(value);
            if (side == 0) {
                return true;
            }
            high = side < 0 ? middle - 1 : high;
            low = side < 0 ? low : middle + 1;
        }
        return false;
    }

    private Bounds[] bounds() {
        if (bounds == null) {
            bounds = domain.ranges().stream()
                    .map(range ->
                            new Bounds(range, comparand(range.low()), range.isPoint() ? null : comparand(range.high())))
                    .toArray(Bounds[]::new);
        }
        return bounds;
    }

    private @Nullable Comparand comparand(@Nullable Literal bound) {
        if (bound == null) {
            return null;
        }
        memory.reserve(EvaluationContext.EVALUATOR_BYTES + ObjectVector.sizeOf(bound.value()));
        return Comparand.constant(value(bound), kind, domain.order());
    }

    private static Object value(@Nullable Literal bound) {
        return requireNonNull(requireNonNull(bound).value());
    }
}
