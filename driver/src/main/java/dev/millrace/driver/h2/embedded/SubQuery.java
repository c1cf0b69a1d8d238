package dev.millrace.driver.h2.embedded;

import dev.millrace.driver.h2.SidePreparation;
import dev.millrace.driver.h2.result.RowReceiver;
import dev.millrace.driver.h2.value.H2Values;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.executor.vector.Batch;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.plan.H2QueryNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h2.command.Parser;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.expression.Parameter;
import org.h2.result.ResultTarget;
import org.h2.value.Value;

/** Runs generated SQL inside the current statement, where it sees that statement's snapshot. */
final class SubQuery {

    private final H2QueryNode node;
    private final SessionLocal session;
    private final CancelToken token;
    private final RowReceiver rows;

    SubQuery(H2QueryNode node, SessionLocal session, CancelToken token, Consumer<Batch> consumer) {
        this.node = node;
        this.session = session;
        this.token = token;
        this.rows = new RowReceiver(
                node.outputs(), IntStream.range(0, node.outputs().size()).toArray(), consumer);
    }

    /** @param keys for a look-up, the values of the last parameter */
    void run(List<Literal> keys) {
        if (node.lookUp().isPresent() && keys.isEmpty()) {
            return;
        }
        // H2 prepares a derived table once more while it runs it.
        SidePreparation.run(session, () -> {
            prepareAndRun(keys);
            return rows;
        });
    }

    private void prepareAndRun(List<Literal> keys) {
        List<Literal> values =
                node.lookUp().isPresent() ? Lists.append(node.parameters(), keys.get(0)) : node.parameters();
        ArrayList<Parameter> parameters = new ArrayList<>();
        for (Literal value : values) {
            parameters.add(new Parameter(parameters.size()));
            parameters.get(parameters.size() - 1).setValue(H2Values.toH2(value.value(), value.type()));
        }
        Parser parser = new Parser(session);
        // H2 has checked the user's rights on the original, which may name only a view of these tables.
        parser.setRightsChecked(true);
        parser.setLiteralsChecked(true);
        parser.setSuppliedParameters(parameters);
        Query query = (Query) parser.prepare(node.sql());
        if (node.lookUp().isEmpty()) {
            collect(query);
        }
        for (Literal key : keys) {
            parameters.get(parameters.size() - 1).setValue(H2Values.toH2(key.value(), key.type()));
            collect(query);
        }
        rows.flush();
    }

    /** The rows come here one by one, so that H2 need not hold them all where the budget cannot see them. */
    private void collect(Query query) {
        token.check();
        query.query(0, new ResultTarget() {
            private long count;

            @Override
            public void addRow(Value... row) {
                rows.add(row);
                count++;
            }

            @Override
            public long getRowCount() {
                return count;
            }

            @Override
            public void limitsWereApplied() {}
        });
    }
}
