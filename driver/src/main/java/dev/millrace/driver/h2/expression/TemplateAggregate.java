package dev.millrace.driver.h2.expression;

import dev.millrace.driver.h2.H2FailureException;
import dev.millrace.driver.h2.H2Internals;
import dev.millrace.driver.h2.value.H2Types;
import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.SymbolAllocator;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.expression.aggregate.Aggregate;
import org.h2.value.Value;
import org.h2.value.ValueRow;
import org.jspecify.annotations.Nullable;

/** One of H2's aggregates, fed with rows by the engine. */
final class TemplateAggregate implements Host.GroupFunction {
    private final SessionLocal session;
    private final TemplateExpression resolver;
    private final Aggregate aggregate;
    private final List<SqlType> argumentTypes;
    private final SqlType type;
    private Object state;

    TemplateAggregate(SqlTemplate template, List<SqlType> argumentTypes, SessionLocal session) {
        SymbolAllocator symbols = new SymbolAllocator();
        List<Scalar> fields = Lists.map(argumentTypes, field -> symbols.create("", field));
        this.session = session;
        this.argumentTypes = argumentTypes;
        this.resolver = new TemplateExpression(fields);
        this.aggregate = resolver.prepareAggregate(template, session);
        this.state = H2Internals.newAggregateState(aggregate);
        SqlType declared = H2Types.fromH2(aggregate.getType());
        boolean unconverted = switch (aggregate.getAggregateType()) {
            // Where there is nothing to interpolate, H2 returns an input value as it is.
            case MEDIAN, PERCENTILE_CONT ->
                declared.kind() == TypeKind.NUMERIC
                        && fields.get(fields.size() - 1).type().kind() != TypeKind.NUMERIC;
            // The rank among no rows is an INTEGER.
            case RANK, DENSE_RANK -> true;
            default -> false;
        };
        this.type = unconverted ? H2Types.anyNumber(aggregate.getType()) : declared;
    }

    SqlType type() {
        return type;
    }

    @Override
    public void reset() {
        state = H2Internals.newAggregateState(aggregate);
    }

    @Override
    public void add(Object row) {
        Value[] fields = ((ValueRow) ((H2Values.Opaque) row).value()).getList();
        for (int field = 0; field < fields.length; field++) {
            resolver.set(field, fields[field]);
        }
        update();
    }

    @Override
    public void addArguments(@Nullable Object... arguments) {
        for (int index = 0; index < arguments.length; index++) {
            resolver.set(index, H2Values.toH2(arguments[index], argumentTypes.get(index)));
        }
        update();
    }

    private void update() {
        H2FailureException.guardUsersText(() -> H2Internals.updateAggregate(aggregate, session, state));
    }

    @Override
    public @Nullable Object result() {
        return H2Values.fromH2(
                H2FailureException.guardUsersText(() -> aggregate.getAggregatedValue(session, state)), type);
    }
}
