package dev.millrace.driver.policy;

/**
 * Pays for tries of the side that is behind out of what the leading side has already spent, so that tries which come to
 * nothing stay a fraction of the whole. Each of them makes the next one dearer.
 *
 * @param balance below zero if a try has cost more than was saved
 * @param price the balance at which the next try is due
 * @param granted whether one try is due anyway
 */
public record Savings(double balance, double price, boolean granted) {
    static final Savings NONE = new Savings(0, 0);

    private static final int BACKOFF = 4;

    Savings(double balance, double price) {
        this(balance, price, false);
    }

    Savings grantingOneTry() {
        return new Savings(balance, price, true);
    }

    boolean afford(double leastPrice) {
        return granted || balance >= Math.max(price, leastPrice);
    }

    Savings plus(double amount) {
        return new Savings(balance + amount, price);
    }

    Savings withoutBalance() {
        return new Savings(0, price);
    }

    /** A lost try ends what was saved for it. */
    Savings afterLoss(double cost, double highestPrice) {
        return new Savings(Math.min(0, balance - cost), Math.min(highestPrice, BACKOFF * Math.max(price, cost)));
    }

    /** Goes on saving, and looks again on the way, since other queries may load the same columns meanwhile. */
    Savings savingFor(double goal, double cost) {
        return new Savings(balance - cost, Math.min(goal, BACKOFF * Math.max(balance, cost)));
    }
}
