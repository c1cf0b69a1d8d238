package dev.millrace.executor.evaluate;

import static java.util.Objects.requireNonNull;

import dev.millrace.executor.fuse.FusedLoop;
import dev.millrace.executor.kernel.LongLoops;
import dev.millrace.executor.kernel.LongRanges;
import dev.millrace.executor.memory.Reservation;
import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.BoundedValues;
import dev.millrace.executor.vector.LongCodec;
import dev.millrace.executor.vector.LongVector;
import dev.millrace.executor.vector.Vector;
import dev.millrace.executor.vector.VectorBuffer;
import dev.millrace.planner.expression.Domain;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.type.TypeKind;
import dev.millrace.planner.type.ValueOrder;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tests a value against constants: comparisons, BETWEEN, IN lists and NULL tests, in any combination. */
final class DomainCondition implements FusableCondition {
    private final Evaluator operand;
    private final FusedLoop.Operand fused;
    private final Domain domain;
    private final TypeKind kind;
    /** The allowed values, if they are all single points. */
    private final @Nullable Set<Object> points;

    private final VectorBuffer buffer;
    private final Reservation memory;
    private @Nullable LongCodec codec;
    private @Nullable LongRanges ranges;

    DomainCondition(
            Evaluator operand, FusedLoop.Operand fused, Domain domain, TypeKind kind, EvaluationContext context) {
        this.buffer = context.newBuffer();
        this.memory = context.memory();
        this.operand = operand;
        this.fused = fused;
        this.domain = domain;
        this.kind = kind;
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
        int kept = 0;
        for (int row = 0; row < batch.size(); row++) {
            Object value = vector.get(row);
            rows[kept] = row;
            kept += (value == null ? domain.nullAllowed() : allows(value)) ? 1 : 0;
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

    private boolean allows(Object value) {
        if (points != null) {
            return points.contains(ValueOrder.canonical(kind, value));
        }
        int low = 0;
        int high = domain.ranges().size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Domain.Range range = domain.ranges().get(middle);
            if (range.low() != null
                    && domain.order().compare(value, value(range.low())) < (range.lowIncluded() ? 0 : 1)) {
                high = middle - 1;
            } else if (range.high() != null
                    && domain.order().compare(value, value(range.high())) > (range.highIncluded() ? 0 : -1)) {
                low = middle + 1;
            } else {
                return true;
            }
        }
        return false;
    }

    private static Object value(@Nullable Literal bound) {
        return requireNonNull(requireNonNull(bound).value());
    }
}
