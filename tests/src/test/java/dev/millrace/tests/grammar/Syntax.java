package dev.millrace.tests.grammar;

import java.util.List;
import java.util.stream.Stream;

/** A part of a rule. Parts are compared by identity, since coverage tells apart equal ones in different places. */
abstract sealed class Syntax {
    private final List<Syntax> parts;

    private Syntax(List<Syntax> parts) {
        this.parts = List.copyOf(parts);
    }

    List<Syntax> parts() {
        return parts;
    }

    /** This and all that is inside it, without following references. */
    Stream<Syntax> flattened() {
        return Stream.concat(Stream.of(this), parts.stream().flatMap(Syntax::flattened));
    }

    boolean contains(Syntax other) {
        return this == other || parts.stream().anyMatch(part -> part.contains(other));
    }

    /** A keyword, a symbol or a blank. */
    static final class Text extends Syntax {
        private final String text;

        Text(String text) {
            super(List.of());
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    /** The name of another rule. */
    static final class Reference extends Syntax {
        private final String name;
        private final String keyword;

        /** @param keyword the last one before it, which tells WHERE's "expression" from OFFSET's */
        Reference(String name, String keyword) {
            super(List.of());
            this.name = name;
            this.keyword = keyword;
        }

        String keyword() {
            return keyword;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    /** All of its parts. */
    static final class Sequence extends Syntax {
        Sequence(List<Syntax> parts) {
            super(parts);
        }

        @Override
        public String toString() {
            return String.join("", parts().stream().map(Syntax::toString).toList());
        }
    }

    /** One of its parts. An optional part is a choice whose first alternative is empty. */
    static final class Choice extends Syntax {
        Choice(List<Syntax> alternatives) {
            super(alternatives);
        }

        boolean isOptional() {
            return parts().get(0) instanceof Sequence first && first.parts().isEmpty();
        }

        @Override
        public String toString() {
            List<String> texts = parts().stream().map(Syntax::toString).toList();
            return isOptional()
                    ? "[" + String.join(" | ", texts.subList(1, texts.size())) + "]"
                    : "{" + String.join(" | ", texts) + "}";
        }
    }

    /** An alternative that makes the query deeper. */
    static final class Nested extends Syntax {
        Nested(Syntax content) {
            super(List.of(content));
        }

        @Override
        public String toString() {
            return "~" + parts().get(0);
        }
    }
}
