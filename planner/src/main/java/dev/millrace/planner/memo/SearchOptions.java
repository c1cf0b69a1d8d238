package dev.millrace.planner.memo;

/**
 * How far a search goes.
 *
 * @param explores whether it looks for other join orders and algorithms than those given
 * @param prunes whether it uses branch and bound; without, it is slower and finds the same cost
 * @param h2CostLimit a part is sent to H2 only if it costs less than this, such as the whole original does; 0 for never
 */
public record SearchOptions(boolean explores, boolean prunes, double h2CostLimit) {
    boolean usesH2() {
        return explores && h2CostLimit > 0;
    }
}
