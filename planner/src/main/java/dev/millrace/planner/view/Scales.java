package dev.millrace.planner.view;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Host;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.SqlTemplate;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.type.FallbackException;
import dev.millrace.planner.type.SqlType;
import dev.millrace.planner.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells which scales the values of an exact number can have, and when. {@code CASE WHEN paid THEN price ELSE 0 END} has
 * the scale of the price where {@code paid} holds, and 0 elsewhere. It takes a stored column to have its declared scale,
 * which the executor checks.
 */
final class Scales {
    /** Each takes a counter for every group. */
    private static final int MAX_SCALES = 4;

    private static final Set<SqlTemplate> FUNCTIONS =
            Set.of(SqlTemplate.function("ABS", 1), SqlTemplate.function("ROUND", 1), SqlTemplate.function("ROUND", 2));

    private final Host host;

    Scales(Host host) {
        this.host = host;
    }

    /**
     * For each scale, the condition under which a value that is not NULL has it. Nothing if that is not known.
     *
     * @param value over the outputs of scans
     */
    Optional<SortedMap<Integer, Scalar>> of(Scalar value) {
        if (value instanceof Literal literal && literal.value() instanceof BigDecimal number) {
            return always(number.scale());
        }
        if (value.type().kind() != TypeKind.NUMERIC) {
            return value.type().kind().isInteger() ? always(0) : Optional.empty();
        }
        if (!(value instanceof Call call)) {
            return value instanceof Symbol ? always(value.type().scale()) : Optional.of(new TreeMap<>());
        }
        Optional<SortedMap<Integer, Scalar>> scales = switch (call.operation()) {
            case CASE -> ofChoice(call.arguments());
            case COALESCE -> ofChoice(asCase(call.arguments()));
            default -> followsScales(call) ? ofCall(call) : Optional.empty();
        };
        return scales.filter(found -> found.size() <= MAX_SCALES)
                .flatMap(found -> found.size() == 1 ? always(found.firstKey()) : Optional.of(found));
    }

    private static Optional<SortedMap<Integer, Scalar>> always(int scale) {
        return Optional.of(new TreeMap<>(Map.of(scale, Literal.TRUE)));
    }

    private static List<Scalar> asCase(List<Scalar> candidates) {
        List<Scalar> arguments = new ArrayList<>();
        for (Scalar candidate : candidates.subList(0, candidates.size() - 1)) {
            arguments.add(Predicates.isNotNull(candidate));
            arguments.add(candidate);
        }
        return Lists.append(arguments, candidates.get(candidates.size() - 1));
    }

    /** @param arguments those of a CASE */
    private Optional<SortedMap<Integer, Scalar>> ofChoice(List<Scalar> arguments) {
        if (arguments.size() == 1) {
            return of(arguments.get(0));
        }
        return of(arguments.get(1))
                .flatMap(chosen -> ofChoice(arguments.subList(2, arguments.size()))
                        .map(otherwise -> {
                            SortedMap<Integer, Scalar> scales = new TreeMap<>();
                            for (int scale : Lists.union(chosen.keySet(), otherwise.keySet())) {
                                scales.put(
                                        scale,
                                        Scalars.when(
                                                arguments.get(0),
                                                chosen.getOrDefault(scale, Literal.FALSE),
                                                otherwise.getOrDefault(scale, Literal.FALSE)));
                            }
                            return scales;
                        }));
    }

    /** Whether the scale of the result follows from those of the arguments, whatever their values. */
    private static boolean followsScales(Call call) {
        return switch (call.operation()) {
            case ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, CONVERT, CAST -> true;
            case OTHER ->
                FUNCTIONS.contains(call.template())
                        && call.arguments().stream().skip(1).allMatch(Literal.class::isInstance);
            default -> false;
        };
    }

    /** Has H2 compute the call once for each combination of its arguments' scales. */
    private Optional<SortedMap<Integer, Scalar>> ofCall(Call call) {
        List<Example> examples = List.of(new Example(List.of(), Literal.TRUE));
        for (Scalar argument : call.arguments()) {
            SortedMap<Integer, Scalar> scales = of(argument).orElse(null);
            if (scales == null) {
                return Optional.empty();
            }
            examples = examples.stream()
                    .flatMap(example -> scales.entrySet().stream()
                            .map(scale -> example.with(argument.type(), scale.getKey(), scale.getValue())))
                    .toList();
        }
        SortedMap<Integer, Scalar> scales = new TreeMap<>();
        for (Example example : examples) {
            if (!(evaluate(call, example) instanceof BigDecimal result)) {
                return Optional.empty();
            }
            scales.merge(result.scale(), example.condition(), (first, second) -> Predicates.or(List.of(first, second)));
        }
        return Optional.of(scales);
    }

    private @Nullable Object evaluate(Call call, Example example) {
        try {
            return host.compile(call).apply(example.arguments().toArray());
        } catch (FallbackException e) {
            return null;
        }
    }

    /** Arguments that stand for all with the same scales, and the condition under which the real ones have these. */
    private record Example(List<Object> arguments, Scalar condition) {
        Example with(SqlType type, int scale, Scalar when) {
            Object smallest = type.kind().isInteger() ? (Object) 1L : BigDecimal.valueOf(1, scale);
            return new Example(Lists.append(arguments, smallest), Predicates.and(condition, when));
        }
    }
}
