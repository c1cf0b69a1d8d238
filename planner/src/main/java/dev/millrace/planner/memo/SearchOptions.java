package dev.millrace.planner.memo;

/**
 * How far a search goes.
 *
 * @param explores whether it looks for other join orders and algorithms than those given
 * @param prunes whether it uses branch and bound; without, it is slower and finds the same cost
 * @param originalCost that of the original text in H2, which no part that is sent to H2 may reach; 0 to use H2 for nothing
 */
public record SearchOptions(boolean explores, boolean prunes, double originalCost) {
    boolean weighsOriginal() {
        return originalCost > 0;
    }

    boolean usesH2() {
        return explores && weighsOriginal();
    }
}
