package dev.millrace.planner.property;

import static java.util.Objects.requireNonNull;

import dev.millrace.planner.expression.Equivalences;
import dev.millrace.planner.expression.Lists;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster of adjacent joins, free of the order in which they were written. Sets of vertices are bit masks.
 *
 * <p>The right input of an outer, semi, anti or mark join is a <em>dependent</em> vertex. Its conflict rule is that it
 * joins on its own, with its own condition, to a set that holds all the vertices which that condition reads. A
 * predicate on its columns is tested only after that. Within these rules every order gives the same rows.
 */
public final class JoinGraph {
    /** Larger clusters are split into several. */
    private static final int MAX_VERTICES = Long.SIZE;

    private final List<Vertex> vertices = new ArrayList<>();
    private final List<Term> terms = new ArrayList<>();
    private final Map<Symbol, Integer> owners = new HashMap<>();
    private final List<List<Symbol>> classes;
    private final long[] neighbours;
    private final JoinTree written;
    private long dependents;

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
        Map<Integer, List<Integer>> lists = IntStream.range(0, size())
                .filter(vertex -> hints.get(vertex).leadingList() != 0)
                .boxed()
                .sorted(Comparator.comparingInt(vertex -> hints.get(vertex).leadingPosition()))
                .collect(Collectors.groupingBy(
                        vertex -> hints.get(vertex).leadingList(), TreeMap::new, Collectors.toList()));
        return lists.values().stream()
                .filter(named -> named.size() > 1)
                .flatMap(named -> leftDeep(named).stream())
                .findFirst();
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
        long reached = Long.lowestOneBit(set);
        for (long next = neighbours(reached) & set; next != 0; next = neighbours(reached) & set) {
            reached |= next;
        }
        return reached == set;
    }

    /** Whether the set is a dependent vertex on its own. */
    public boolean isDependent(long set) {
        return Long.bitCount(set) == 1 && (set & dependents) != 0;
    }

    /** Whether the conflict rules allow these two sets as the left and right input of a join. */
    public boolean canJoin(long left, long right) {
        return isComplete(left) && isComplete(isDependent(right) ? left | right : right);
    }

    /** The join of two sets for which {@link #canJoin} holds, over the given plans for them. */
    public Plan join(long left, Plan leftPlan, long right, Plan rightPlan) {
        JoinNode dependent =
                isDependent(right) ? vertex(Long.numberOfTrailingZeros(right)).join() : null;
        List<Scalar> predicates = new ArrayList<>();
        for (List<Symbol> members : classes) {
            Symbol first = firstIn(members, left);
            Symbol second = firstIn(members, right);
            if (first != null && second != null) {
                predicates.add(Predicates.equal(first, second));
            }
        }
        for (Term term : terms) {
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

    private boolean isComplete(long set) {
        for (long rest = set & dependents; rest != 0; rest &= rest - 1) {
            if ((vertex(Long.numberOfTrailingZeros(rest)).required() & ~set) != 0) {
                return false;
            }
        }
        return true;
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
        long required = join.isGate() ? left.vertices() : verticesOf(join.condition());
        dependents |= 1L << size();
        Vertex vertex = new Vertex(join.right(), join, required != 0 ? required : Long.lowestOneBit(left.vertices()));
        return new JoinTree.Pair(
                left,
                addVertex(
                        vertex,
                        join.mark() != null
                                ? List.of(join.mark())
                                : join.right().outputs()));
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
