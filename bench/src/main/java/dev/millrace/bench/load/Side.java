package dev.millrace.bench.load;

import java.util.List;

/** The driver through which a statement runs. */
public enum Side {
    H2,
    MILLRACE;

    String url(String h2Url) {
        return this == H2 ? h2Url : "jdbc:millrace:" + h2Url.substring("jdbc:".length());
    }

    /** Both, in an order that changes from round to round so that neither always finds the caches warm. */
    static List<Side> inTurn(int round) {
        return round % 2 == 0 ? List.of(H2, MILLRACE) : List.of(MILLRACE, H2);
    }
}
