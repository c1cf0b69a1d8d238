package dev.millrace.driver.h2;

import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.UnsupportedQueryException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.h2.expression.ParameterInterface;
import org.h2.jdbc.JdbcPreparedStatement;

/** Reads and sets the parameters of H2's statements as H2's own values, so that JDBC converts nothing. */
public final class H2Parameters {
    private H2Parameters() {}

    /** The values that are bound to a statement of H2's. */
    public static List<Literal> of(Statement statement) {
        if (!(statement instanceof JdbcPreparedStatement prepared)) {
            return List.of();
        }
        List<Literal> values = new ArrayList<>();
        for (ParameterInterface parameter : H2Internals.command(prepared).getParameters()) {
            if (!parameter.isValueSet()) {
                throw new UnsupportedQueryException(ReasonCode.PARAMETER_NOT_SET, "a parameter is not set");
            }
            values.add(H2Values.literal(
                    parameter.getParamValue(), parameter.getParamValue().getType()));
        }
        return values;
    }

    /** A hash of the kinds of value that are bound, which costs much less than {@link #of}. */
    public static int typesOf(Statement statement) {
        int hash = 0;
        if (statement instanceof JdbcPreparedStatement prepared) {
            for (ParameterInterface parameter : H2Internals.command(prepared).getParameters()) {
                hash = 31 * hash
                        + (parameter.isValueSet() ? parameter.getParamValue().getValueType() : -1);
            }
        }
        return hash;
    }

    /** The text need not use the last values. */
    static void bind(JdbcPreparedStatement statement, List<Literal> values) {
        bind(H2Internals.command(statement).getParameters(), values);
    }

    static void bind(List<? extends ParameterInterface> parameters, List<Literal> values) {
        Iterator<Literal> next = values.iterator();
        for (ParameterInterface parameter : parameters) {
            Literal value = next.next();
            parameter.setValue(H2Values.toH2(value.value(), value.type()), true);
        }
    }
}
