package dev.millrace.planner.property;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Call;
import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
import dev.millrace.planner.expression.Operation;
import dev.millrace.planner.expression.Predicates;
import dev.millrace.planner.expression.Scalar;
import dev.millrace.planner.expression.Scalars;
import dev.millrace.planner.expression.Symbol;
import dev.millrace.planner.plan.FilterNode;
import dev.millrace.planner.plan.JoinKind;
import dev.millrace.planner.plan.JoinNode;
import dev.millrace.planner.plan.Plan;
import dev.millrace.planner.plan.ScanHint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A cluster of adjacent joins, free of the order in which they were written. Sets of vertices are bit masks.
 *
 * <p>The right input of a left, semi, anti or mark join is a <em>dependent</em> vertex, and its conflict rule is the set
 * of vertices that its condition reads. A set that holds all which its members require is <em>complete</em>. Every
 * order gives the same rows if it keeps to these rules:
 *
 * <ul>
 *   <li>Inner joins, and all other predicates, apply to complete sets only.
 *   <li>A dependent vertex joins, as the right input and by its own condition, to any set that holds what it requires.
 *       So it changes places with inner joins and with other dependent vertices.
 *   <li>Left joins associate: {@code (a LEFT b) LEFT c} is {@code a LEFT (b LEFT c)}, if c requires only b and its
 *       condition rejects a padded b. The set of b and c then joins as b does, which is its <em>head</em>. Wrong for
 *       {@code c.x = COALESCE(b.x, 0)}, by which a row of a without any b still finds a c.
 * </ul>
 */
public final class JoinGraph {
    /** Larger clusters are split into several. */
    private static final int MAX_VERTICES = Long.SIZE;

    private final List<Vertex> vertices = new ArrayList<>();
    private final List<Term> terms = new ArrayList<>();
    private final Map<Symbol, Integer> owners = new HashMap<>();
    /** For a term, the earlier ones that equate the same expression with the same class. */
    private final Map<Integer, List<Term>> repeated = new HashMap<>();

    private final List<List<Symbol>> classes;
    private final long[] neighbours;
    private final JoinTree written;
    private long dependents;
    private long leftJoined;

    /** The left-joined vertices whose conditions reject padded rows. */
    private long nestable;

    /**
     * One input of the cluster.
     *
     * @param join for a dependent vertex, the join of which it is the right input
     * @param required the vertices that must be joined before a dependent one
     */
    public record Vertex(Plan plan, @Nullable JoinNode join, long required) {}

    /** A predicate other than an equality within a class, and the vertices that it reads. */
    public record Term(Scalar predicate, long vertices) {}

    /** @param root a plan for which {@link #isCluster} holds */
    public JoinGraph(Plan root) {
        List<Scalar> pool = new ArrayList<>();
        written = flatten(root, pool, MAX_VERTICES);
        List<Scalar> equalities = Lists.filter(pool, this::isClassEquality);
        classes = new Equivalences(equalities).classes();
        neighbours = new long[vertices.size()];
        pool.stream().filter(predicate -> !isClassEquality(predicate)).forEach(this::addTerm);
        classes.forEach(this::addClass);
        classes.forEach(this::findRepeatedTerms);
        for (int vertex = 0; vertex < size(); vertex++) {
            for (long rest = vertices.get(vertex).required(); rest != 0; rest &= rest - 1) {
                connect((1L << vertex) | Long.lowestOneBit(rest));
            }
        }
    }

    public static boolean isCluster(Plan plan) {
        return plan instanceof JoinNode || (plan instanceof FilterNode filter && filter.input() instanceof JoinNode);
    }

    public int size() {
        return vertices.size();
    }

    public long all() {
        return written.vertices();
    }

    public Vertex vertex(int index) {
        return vertices.get(index);
    }

    public List<Term> terms() {
        return terms;
    }

    /**
     * Whether a term is tested within a set and adds something there. Of {@code f(x) = a} and {@code f(x) = b}, only the first
     * does if a and b are in one class.
     */
    public boolean restricts(int term, long set) {
        return (terms.get(term).vertices() & ~set) == 0
                && !(repeated.containsKey(term)
                        && repeated.get(term).stream().anyMatch(earlier -> (earlier.vertices() & ~set) == 0));
    }

    /** The classes of equal columns. Each join tests one equality per class that spans it. */
    public List<List<Symbol>> classes() {
        return classes;
    }

    /** The columns that any join of the cluster reads. */
    public Set<Symbol> joinColumns() {
        Set<Symbol> read = Scalars.symbols(Lists.map(terms, Term::predicate));
        classes.forEach(read::addAll);
        vertices.stream()
                .map(Vertex::join)
                .filter(Objects::nonNull)
                .forEach(join -> read.addAll(Scalars.symbols(join.condition())));
        return read;
    }

    public int owner(Symbol symbol) {
        return requireNonNull(owners.get(symbol));
    }

    /** The order in which the cluster was given. */
    public JoinTree written() {
        return written;
    }

    /** The joins that a LEADING hint asks for: the innermost one that names two or more inputs in a legal order. */
    public Optional<JoinTree> leadingJoins() {
        List<ScanHint> hints = Lists.map(vertices, vertex -> ScanHint.of(vertex.plan()));
        Map<Integer, List<Integer>> lists = new TreeMap<>();
        for (int vertex = 0; vertex < size(); vertex++) {
            if (hints.get(vertex).leadingList() != 0) {
                lists.computeIfAbsent(hints.get(vertex).leadingList(), list -> new ArrayList<>())
                        .add(vertex);
            }
        }
        for (List<Integer> named : lists.values()) {
            named.sort(Comparator.comparingInt(vertex -> hints.get(vertex).leadingPosition()));
            Optional<JoinTree> joins = named.size() > 1 ? leftDeep(named) : Optional.empty();
            if (joins.isPresent()) {
                return joins;
            }
        }
        return Optional.empty();
    }

    /** The vertices outside the set that share a condition with one inside it. */
    public long neighbours(long set) {
        long found = 0;
        for (long rest = set; rest != 0; rest &= rest - 1) {
            found |= neighbours[Long.numberOfTrailingZeros(rest)];
        }
        return found & ~set;
    }

    public boolean isConnected(long set) {
        return component(set) == set;
    }

    /** The vertices of the set that its first one is connected with, without leaving the set. */
    public long component(long set) {
        long reached = 0;
        for (long next = Long.lowestOneBit(set); next != 0; next = neighbours(next) & set & ~reached) {
            reached |= next;
        }
        return reached;
    }

    /** The vertices of the set that require one outside it. A set that can be joined has at most one. */
    public long head(long set) {
        long head = 0;
        for (long rest = set & dependents; rest != 0; rest &= rest - 1) {
            head |= (vertex(Long.numberOfTrailingZeros(rest)).required() & ~set) != 0 ? Long.lowestOneBit(rest) : 0;
        }
        return head;
    }

    /** Whether the set is a dependent vertex on its own. */
    public boolean isDependent(long set) {
        return Long.bitCount(set) == 1 && (set & dependents) != 0;
    }

    /** Whether the conflict rules allow these two sets as the left and right input of a join. */
    public boolean canJoin(long left, long right) {
        long leftHead = head(left);
        long rightHead = head(right);
        if (rightHead == 0) {
            return leftHead == 0;
        }
        return isJoinable(left, leftHead)
                && isJoinable(right, rightHead)
                && (vertex(Long.numberOfTrailingZeros(rightHead)).required() & ~left) == 0
                && isJoinable(left | right, leftHead);
    }

    /** The join of two trees, in this order or else in the other; null if the conflict rules allow neither. */
    public JoinTree.@Nullable Pair pair(JoinTree first, JoinTree second) {
        if (canJoin(first.vertices(), second.vertices())) {
            return new JoinTree.Pair(first, second);
        }
        return canJoin(second.vertices(), first.vertices()) ? new JoinTree.Pair(second, first) : null;
    }

    /** The join of two sets for which {@link #canJoin} holds, over the given plans for them. */
    public Plan join(long left, Plan leftPlan, long right, Plan rightPlan) {
        long head = head(right);
        JoinNode dependent =
                head == 0 ? null : vertex(Long.numberOfTrailingZeros(head)).join();
        List<Scalar> predicates = new ArrayList<>();
        for (List<Symbol> members : classes) {
            Symbol first = firstIn(members, left);
            Symbol second = firstIn(members, right);
            if (first != null && second != null) {
                predicates.add(Predicates.equal(first, second));
            }
        }
        for (Term term : head(left) == 0 ? terms : List.<Term>of()) {
            boolean testedBelow =
                    (term.vertices() & ~left) == 0 || (dependent == null && (term.vertices() & ~right) == 0);
            if ((term.vertices() & ~(left | right)) == 0 && !testedBelow) {
                predicates.add(term.predicate());
            }
        }
        return dependent == null
                ? new JoinNode(JoinKind.INNER, leftPlan, rightPlan, Predicates.and(predicates))
                : FilterNode.of(dependent.with(leftPlan, rightPlan, dependent.condition()), predicates);
    }

    /** The cluster in the given order, with each input passed through a function. */
    public Plan build(JoinTree tree, UnaryOperator<Plan> input) {
        if (tree instanceof JoinTree.Pair pair) {
            return join(
                    pair.left().vertices(),
                    build(pair.left(), input),
                    pair.right().vertices(),
                    build(pair.right(), input));
        }
        return input.apply(vertex(((JoinTree.Leaf) tree).vertex()).plan());
    }

    private Optional<JoinTree> leftDeep(List<Integer> order) {
        JoinTree tree = new JoinTree.Leaf(order.get(0));
        for (int vertex : order.subList(1, order.size())) {
            if (!canJoin(tree.vertices(), 1L << vertex)) {
                return Optional.empty();
            }
            tree = new JoinTree.Pair(tree, new JoinTree.Leaf(vertex));
        }
        return Optional.of(tree);
    }

    /** Whether the set is complete, a dependent vertex, or left joins nested below its head. */
    private boolean isJoinable(long set, long head) {
        return head == 0
                || (Long.bitCount(head) == 1
                        && (set == head || ((head & leftJoined) != 0 && (set & ~head & ~nestable) == 0)));
    }

    private @Nullable Symbol firstIn(List<Symbol> members, long set) {
        for (Symbol member : members) {
            if ((set & (1L << owner(member))) != 0) {
                return member;
            }
        }
        return null;
    }

    /** @param room how many vertices the subtree may take */
    private JoinTree flatten(Plan plan, List<Scalar> pool, int room) {
        if (!isCluster(plan) || room < 2) {
            return addVertex(new Vertex(plan, null, 0), plan.outputs());
        }
        if (plan instanceof FilterNode filter) {
            pool.addAll(filter.conjuncts());
            return flatten(filter.input(), pool, room);
        }
        JoinNode join = (JoinNode) plan;
        JoinTree left = flatten(join.left(), pool, room - 1);
        if (join.kind() == JoinKind.INNER) {
            pool.addAll(join.conjuncts());
            return new JoinTree.Pair(left, flatten(join.right(), pool, room - Long.bitCount(left.vertices())));
        }
        return new JoinTree.Pair(left, flattenRight(join, left.vertices(), room - Long.bitCount(left.vertices())));
    }

    /** The right input of a join other than an inner one: a vertex, or several where left joins associate. */
    private JoinTree flattenRight(JoinNode join, long left, int room) {
        if (room >= 2
                && join.kind() == JoinKind.LEFT
                && join.right() instanceof JoinNode nested
                && isNestable(nested)
                && !Scalars.readsAny(join.condition(), nested.right().outputs())) {
            JoinTree head = flattenRight(join.with(join.left(), nested.left(), join.condition()), left, room - 1);
            return new JoinTree.Pair(
                    head, flattenRight(nested, head.vertices(), room - Long.bitCount(head.vertices())));
        }
        long own = 1L << size();
        dependents |= own;
        leftJoined |= join.kind() == JoinKind.LEFT ? own : 0;
        nestable |= isNestable(join) ? own : 0;
        long required = join.isGate() ? left : verticesOf(join.condition());
        return addVertex(
                new Vertex(join.right(), join, required != 0 ? required : Long.lowestOneBit(left)),
                join.mark() != null ? List.of(join.mark()) : join.right().outputs());
    }

    private static boolean isNestable(JoinNode join) {
        if (join.kind() != JoinKind.LEFT) {
            return false;
        }
        Set<Symbol> read = Scalars.symbols(join.condition());
        read.retainAll(join.left().outputs());
        return !read.isEmpty() && Predicates.rejectsNulls(join.condition(), read);
    }

    private JoinTree addVertex(Vertex vertex, List<Symbol> outputs) {
        outputs.forEach(symbol -> owners.put(symbol, size()));
        vertices.add(vertex);
        return new JoinTree.Leaf(size() - 1);
    }

    private boolean isClassEquality(Scalar predicate) {
        return Predicates.isSymbolEquality(predicate)
                && Scalars.readsOnly(predicate, owners.keySet())
                && (verticesOf(predicate) & dependents) == 0;
    }

    private void addTerm(Scalar predicate) {
        long read = verticesOf(predicate);
        if (Long.bitCount(read) <= 1 && !isDependent(read)) {
            filterVertex(read == 0 ? 0 : Long.numberOfTrailingZeros(read), predicate);
            return;
        }
        terms.add(new Term(predicate, read));
        if (Long.bitCount(read) == 2) {
            connect(read);
        }
    }

    private void findRepeatedTerms(List<Symbol> members) {
        Map<Scalar, List<Term>> byExpression = new HashMap<>();
        for (int term = 0; term < terms.size(); term++) {
            if (terms.get(term).predicate() instanceof Call test
                    && test.is(Operation.EQUAL)
                    && test.comparesDirectly()) {
                List<Scalar> others = Lists.filter(
                        test.arguments(), side -> !(side instanceof Symbol column && members.contains(column)));
                if (others.size() == 1) {
                    List<Term> earlier = byExpression.computeIfAbsent(others.get(0), added -> new ArrayList<>());
                    repeated.put(term, List.copyOf(earlier));
                    earlier.add(terms.get(term));
                }
            }
        }
    }

    private void addClass(List<Symbol> members) {
        long spanned = 0;
        for (Symbol member : members) {
            long own = 1L << owner(member);
            if ((spanned & own) != 0) {
                filterVertex(owner(member), Predicates.equal(requireNonNull(firstIn(members, own)), member));
            }
            spanned |= own;
        }
        connect(spanned);
    }

    private void filterVertex(int vertex, Scalar predicate) {
        Plan plan = vertex(vertex).plan();
        Plan filtered = plan instanceof FilterNode filter
                ? new FilterNode(filter.input(), Predicates.and(filter.predicate(), predicate))
                : new FilterNode(plan, predicate);
        vertices.set(vertex, new Vertex(filtered, null, 0));
    }

    private void connect(long clique) {
        for (long rest = clique; rest != 0; rest &= rest - 1) {
            neighbours[Long.numberOfTrailingZeros(rest)] |= clique;
        }
    }

    private long verticesOf(Scalar predicate) {
        long set = 0;
        for (Symbol symbol : Scalars.symbols(predicate)) {
            Integer owner = owners.get(symbol);
            set |= owner == null ? 0 : 1L << owner;
        }
        return set;
    }
}
