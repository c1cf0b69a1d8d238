package dev.millrace.tests.fuzz;

import dev.millrace.planner.syntax.SqlText;
import java.sql.Connection;
import java.util.List;
import org.h2.command.Parser;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.value.Value;

/**
 * A way in which an expression can fail on some rows. A guarded expression gives a stand-in value on those rows
 * instead, which shows whether the answer needs the value. Public, since H2 calls {@link #fails}.
 */
public enum Hazard {
    /** An operation overflows, divides by zero or cannot convert. */
    OPERATION,
    /** A scalar subquery has a second row. */
    SECOND_ROW;

    static final String DECLARATION = "CREATE ALIAS FAILS DETERMINISTIC FOR '" + Hazard.class.getName() + ".fails'";

    /** Whether H2 raises an error for the form, with an operand in the place of each {@code #}. */
    public static boolean fails(Connection connection, String form, Value... operands) {
        // A statement of its own would end the time-out of the one that is calling.
        SessionLocal session = (SessionLocal) ((JdbcConnection) connection).getSession();
        session.checkCanceled();
        // Literals would not do: MODE=PostgreSQL cannot parse the one that H2 prints for a TINYINT.
        Object[] variables = new Object[operands.length];
        for (int index = 0; index < operands.length; index++) {
            session.setVariable("O" + index, operands[index]);
            variables[index] = "(@\"O" + index + "\")";
        }
        try {
            new Parser(session)
                    .parseExpression(Fragment.of(form, variables).sql())
                    .optimize(session)
                    .getValue(session);
            return false;
        } catch (DbException failure) {
            return true;
        }
    }

    /** The condition under which an expression of this form and these operands fails. */
    Fragment test(String form, List<Fragment> operands) {
        return this == SECOND_ROW
                ? Fragment.of("EXISTS (# OFFSET 1 ROW)", operands.get(0))
                : Fragment.of("FAILS(#, #)", SqlText.quoteString(form), Fragment.join(", ", operands));
    }
}
