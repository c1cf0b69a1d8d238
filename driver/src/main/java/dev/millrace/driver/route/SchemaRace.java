package dev.millrace.driver.route;

import dev.millrace.driver.h2.H2Session;
import dev.millrace.driver.h2.SchemaStamp;
import dev.millrace.executor.task.QueryCancelledException;
import dev.millrace.planner.type.UnsupportedQueryException;

/**
 * DDL in another session takes H2's objects apart while a query may still be looking at them, so that H2's code throws
 * whatever comes, such as a NullPointerException from a dropped table. That is no bug of Millrace's, and not logged as one.
 */
final class SchemaRace {
    private final H2Session session;
    private final SchemaStamp before;

    /** Made before the query looks at the schema. */
    SchemaRace(H2Session session) {
        this.session = session;
        this.before = session.stamp();
    }

    /** The choice, with its run explained in the same way. */
    Backend.Choice covering(Backend.Choice choice) {
        if (!(choice instanceof Backend.Accepted accepted)) {
            return choice;
        }
        return new Backend.Accepted(() -> {
            try {
                return accepted.run().get();
            } catch (RuntimeException failure) {
                throw explained(failure);
            }
        });
    }

    /** The failure itself, unless it is unexpected and the database has changed under the query. */
    RuntimeException explained(RuntimeException failure) {
        return Fallback.isExpected(failure) || failure instanceof QueryCancelledException || isUndisturbed()
                ? failure
                : new UnsupportedQueryException(Reasons.SCHEMA_CHANGED);
    }

    /** In this order: DDL that has ended by the first test has moved the stamp by the second. */
    private boolean isUndisturbed() {
        return !session.isBeingAltered() && session.stamp() == before;
    }
}
