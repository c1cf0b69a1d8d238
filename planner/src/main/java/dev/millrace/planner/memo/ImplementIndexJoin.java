package dev.millrace.planner.memo;

import dev.millrace.planner.plan.JoinKey;
import java.util.List;

/** Looks up the rows of a table in an index of H2's, so that the table need not be loaded. */
final class ImplementIndexJoin extends LookUpRule {
    ImplementIndexJoin() {
        super(Promise.DECISIVE);
    }

    @Override
    void apply(Binding binding, Memo memo) {
        GroupExpression expression = binding.expression();
        List<JoinSides> legal = JoinSides.of(expression);
        for (JoinSides sides : legal) {
            if (isHinted(sides) && lookUp(binding, sides, memo)) {
                expression.mask(ImplementHashJoin.class);
                expression.mask(NestSubquery.class);
                return;
            }
        }
        if (memo.options().usesH2() && !isHashed(expression)) {
            for (JoinSides sides : legal) {
                lookUp(binding, sides, memo);
            }
        }
    }

    private boolean lookUp(Binding binding, JoinSides sides, Memo memo) {
        JoinKey key = isTable(sides.probe()) ? indexedKey(sides) : null;
        return key != null && offerLookUp(binding, sides, key, memo);
    }
}
