package dev.millrace.executor.evaluate;

import dev.millrace.executor.kernel.LikeAutomaton;
import dev.millrace.executor.task.CancelToken;
import dev.millrace.planner.expression.BoundParameter;
import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.LargeObjectCalls;
import dev.millrace.planner.expression.Literal;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.type.TypeKind;
import java.io.IOException;
import java.io.Reader;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call on a CLOB and constants that is computed from one piece of the text at a time. */
interface StreamedCall {
    int PIECE_LENGTH = 4096;

    /** In these, the case of a letter depends on the marks around it. */
    Set<String> CONTEXTUAL_LANGUAGES = Set.of("tr", "az", "lt");

    /** Null if this text takes H2's code after all. */
    @Nullable
    Object apply(Reader text, CancelToken token) throws IOException;

    static Optional<StreamedCall> of(Call call) {
        if (!call.argument(0).type().isClob()) {
            return Optional.empty();
        }
        if (call.is(Operation.LIKE)) {
            return like(call, Optional::of);
        }
        if (LargeObjectCalls.isLeft(call)) {
            return slice(1L, constant(call.argument(1)));
        }
        if (LargeObjectCalls.isSubstring(call) && call.arguments().size() == 3) {
            return slice(constant(call.argument(1)), constant(call.argument(2)));
        }
        if (CONTEXTUAL_LANGUAGES.contains(Locale.getDefault().getLanguage())) {
            return Optional.empty();
        }
        if (LargeObjectCalls.isLikeAfter("UPPER", call)) {
            return like(call, piece -> Optional.of(piece.toUpperCase(Locale.ROOT)));
        }
        // A capital sigma has two small forms, chosen by the rest of its word.
        return LargeObjectCalls.isLikeAfter("LOWER", call)
                ? like(
                        call,
                        piece -> piece.contains("Σ") ? Optional.empty() : Optional.of(piece.toLowerCase(Locale.ROOT)))
                : Optional.empty();
    }

    private static Optional<StreamedCall> like(Call call, Function<String, Optional<String>> casing) {
        Object written = call.arguments().size() > 2 ? constant(call.argument(2)) : ConditionCompiler.DEFAULT_ESCAPE;
        if (!(constant(call.argument(1)) instanceof String pattern && written instanceof String escape)) {
            return Optional.empty();
        }
        return LikeAutomaton.of(pattern, escape).map(automaton -> (text, token) -> {
            long state = LikeAutomaton.START;
            while (!automaton.isDecided(state)) {
                token.check();
                Optional<String> piece = casing.apply(withWholeCharacters(read(text, PIECE_LENGTH), text));
                if (piece.isEmpty()) {
                    return null;
                }
                if (piece.get().isEmpty()) {
                    break;
                }
                state = automaton.advance(state, piece.get());
            }
            return automaton.matches(state);
        });
    }

    private static Optional<StreamedCall> slice(@Nullable Object from, @Nullable Object count) {
        if (!(from instanceof Long start && count instanceof Long length)
                || start < 1
                || start > Integer.MAX_VALUE - PIECE_LENGTH
                || length < 1
                || length > PIECE_LENGTH) {
            return Optional.empty();
        }
        return Optional.of((text, token) -> {
            for (long ahead = start - 1; ahead > 0; ahead -= PIECE_LENGTH) {
                token.check();
                if (read(text, (int) Math.min(ahead, PIECE_LENGTH)).isEmpty()) {
                    break;
                }
            }
            String slice = read(text, length.intValue());
            // H2's mode decides whether an empty string is NULL.
            return slice.isEmpty() ? null : slice;
        });
    }

    /** Fewer characters only at the end of the text. */
    private static String read(Reader text, int length) throws IOException {
        char[] characters = new char[length];
        int filled = 0;
        while (filled < length) {
            int count = text.read(characters, filled, length - filled);
            if (count < 0) {
                break;
            }
            filled += count;
        }
        return new String(characters, 0, filled);
    }

    private static String withWholeCharacters(String piece, Reader rest) throws IOException {
        return !piece.isEmpty() && Character.isHighSurrogate(piece.charAt(piece.length() - 1))
                ? piece + read(rest, 1)
                : piece;
    }

    private static @Nullable Object constant(Scalar argument) {
        Scalar value = argument instanceof BoundParameter parameter ? parameter.bound() : argument;
        return value instanceof Literal literal && literal.type().kind() != TypeKind.CHAR ? literal.value() : null;
    }
}
