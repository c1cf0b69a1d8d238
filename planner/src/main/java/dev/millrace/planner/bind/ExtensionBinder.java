package dev.millrace.planner.bind;

import static dev.millrace.planner.type.UnsupportedQueryException.refuse;

import dev.millrace.planner.ast.Expression;
import dev.millrace.planner.catalog.Extensions;
import dev.millrace.planner.catalog.QualifiedName;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.parse.QueryUseOptimizerChecker;
import dev.millrace.planner.syntax.Lexer;
import dev.millrace.planner.syntax.SqlText;
import dev.millrace.planner.syntax.Token;
import dev.millrace.planner.type.ReasonCode;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.util.List;
import java.util.Optional;

/** Binds the expressions that may name one of the session's {@link Extensions}. */
final class ExtensionBinder {
    private final Extensions extensions;
    private final CallFactory calls;
    private final Host host;

    ExtensionBinder(BlockContext context) {
        this.extensions = context.binder().catalog().extensions();
        this.calls = context.calls();
        this.host = context.binder().host();
    }

    /** No statement that the engine runs can assign it, so it has one value in each execution. */
    Scalar variable(String name) {
        SqlType type = extensions.variableType(name).orElseThrow(() -> refuse(ReasonCode.VARIABLE, "a variable"));
        if (type.isLargeObject() || type.kind() == TypeKind.UNSUPPORTED) {
            throw refuse(ReasonCode.LARGE_OBJECT, "a variable of type " + type.name());
        }
        return new Call(Operation.SESSION_VALUE, List.of(), type, SqlTemplate.of("@" + SqlText.quoteName(name)));
    }

    /** The literal that an expression over constants, parameters and variables amounts to, for a part of the plan that needs one. */
    Optional<Literal> known(Scalar value) {
        Scalar known = value instanceof BoundParameter parameter
                ? parameter.bound()
                : calls.valueForThisExecution(Scalars.rewrite(value, this::withValueOfVariable));
        return known instanceof Literal literal ? Optional.of(literal) : Optional.empty();
    }

    private Scalar withValueOfVariable(Scalar part) {
        if (!(part instanceof Call call) || !call.is(Operation.SESSION_VALUE)) {
            return part;
        }
        List<Token> spelling = Lexer.tokenize(call.template().fragments().get(0));
        if (!spelling.get(0).is("@")) {
            return part;
        }
        extensions.dependOnValueOf(spelling.get(1).text());
        return host.evaluate(call).map(Scalar.class::cast).orElse(call);
    }

    /** A call of a user's function or of a built-in one. */
    Scalar function(Expression.Function call, ScalarBinder binder) {
        Optional<String> users = QualifiedName.parse(call.name()).flatMap(extensions::function);
        if (users.isPresent()) {
            return calls.userCode(
                    SqlTemplate.function(users.get(), call.arguments().size()), binder.bindAll(call.arguments()));
        }
        QueryUseOptimizerChecker.checkFunction(call.name());
        return calls.function(call.name(), binder.bindAll(call.arguments()));
    }

    /** A cast to a domain or to a built-in type. */
    Scalar cast(Expression.Cast cast, Scalar value) {
        Extensions.Domain domain =
                QualifiedName.parse(cast.type()).flatMap(extensions::domain).orElse(null);
        if (domain == null) {
            QueryUseOptimizerChecker.checkType(cast.type());
        }
        return domain == Extensions.Domain.CHECKED
                ? calls.userCode(cast.template(), List.of(value))
                : calls.cast(cast.template(), value);
    }
}
