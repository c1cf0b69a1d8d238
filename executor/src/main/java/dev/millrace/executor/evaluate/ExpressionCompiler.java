package dev.millrace.executor.evaluate;

import dev.millrace.executor.vector.Batch;
import dev.millrace.executor.vector.Vector;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.TypeKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes evaluators for expressions over one batch layout. Those from one compiler share their common subexpressions,
 * so they must all be given the same batches; a branch that sees only some rows gets a compiler of its own.
 */
public final class ExpressionCompiler {
    /** A truth value takes two conditions, so each level of them would double the work. H2's evaluator needs only one. */
    private static final int MAX_NESTED_TRUTH_VALUES = 3;

    private final List<Symbol> layout;
    private final EvaluationContext context;
    /** Whether it compiles for a {@link PerEntryEvaluator}. */
    private final boolean seesEntries;

    private final Map<Scalar, Evaluator> compiled = new HashMap<>();

    public ExpressionCompiler(List<Symbol> layout, EvaluationContext context) {
        this(layout, context, false);
    }

    private ExpressionCompiler(List<Symbol> layout, EvaluationContext context, boolean seesEntries) {
        this.seesEntries = seesEntries;
        this.layout = layout;
        this.context = context;
    }

    public Evaluator compile(Scalar scalar) {
        if (scalar instanceof Symbol symbol) {
            int column = position(symbol);
            return batch -> batch.vector(column);
        }
        if (!(scalar instanceof Call call)) {
            return context.constant(scalar instanceof BoundParameter parameter ? parameter.bound() : (Literal) scalar);
        }
        Evaluator evaluator = compiled.get(call);
        if (evaluator == null) {
            context.reserve(EvaluationContext.EVALUATOR_BYTES);
            evaluator = new OncePerBatch(perEntry(call));
            compiled.put(call, evaluator);
        }
        return evaluator;
    }

    public Condition compileCondition(Scalar predicate) {
        return new ConditionCompiler(layout, context).compile(predicate);
    }

    /** The call by a kernel or by H2, even if it is a predicate. */
    Evaluator function(Call call) {
        return new CallEvaluator(call, Lists.map(call.arguments(), this::compile), context);
    }

    /** An expression over one column with a dictionary is computed as a whole for each entry. */
    private Evaluator perEntry(Call call) {
        List<Symbol> symbols = seesEntries ? List.of() : List.copyOf(Scalars.symbols(call));
        if (symbols.size() != 1 || !symbols.get(0).type().mayHaveDictionary()) {
            return call(call);
        }
        return new PerEntryEvaluator(
                position(symbols.get(0)), call, new ExpressionCompiler(symbols, context, true).call(call), context);
    }

    private int position(Symbol symbol) {
        int column = layout.indexOf(symbol);
        if (column < 0) {
            throw new IllegalStateException(symbol + " is not in " + layout);
        }
        return column;
    }

    private Evaluator call(Call call) {
        if (call.is(Operation.CASE) || call.is(Operation.COALESCE)) {
            return ValueOrNull.appliesTo(call)
                    ? new ValueOrNull(compileCondition(call.argument(0)), compile(call.argument(1)), context)
                    : new CaseEvaluator(call, layout, context);
        }
        if (ConditionCompiler.isNative(call) && nestedTruthValues(call) <= MAX_NESTED_TRUTH_VALUES) {
            boolean twoValued = call.is(Operation.IS_NULL) || call.is(Operation.NOT_DISTINCT);
            return new TruthEvaluator(
                    compileCondition(call), twoValued ? null : compileCondition(Predicates.not(call)), context);
        }
        return function(call);
    }

    /** The most tests that lie one inside another's operand. */
    private static int nestedTruthValues(Scalar scalar) {
        if (!(scalar instanceof Call call)) {
            return 0;
        }
        int deepest = 0;
        for (Scalar argument : call.arguments()) {
            deepest = Math.max(deepest, nestedTruthValues(argument));
        }
        boolean connective = call.is(Operation.AND) || call.is(Operation.OR) || call.is(Operation.NOT);
        return deepest + (call.type().kind() == TypeKind.BOOLEAN && !connective ? 1 : 0);
    }

    private static final class OncePerBatch implements Evaluator {
        private final Evaluator evaluator;
        private @Nullable Object lastBatch;
        private @Nullable Vector lastResult;

        OncePerBatch(Evaluator evaluator) {
            this.evaluator = evaluator;
        }

        @Override
        public Vector evaluate(Batch batch) {
            if (batch.identity() != lastBatch || lastResult == null) {
                lastResult = evaluator.evaluate(batch);
                lastBatch = batch.identity();
            }
            return lastResult;
        }
    }
}
